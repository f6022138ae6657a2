"""With the real local models. The notes and their questions are model-labelled."""

import pytest

from tests.support.journals import Journal
from wherewasi.engine import Engine
from wherewasi.search.embeddings import providers
from wherewasi.search.head_start import model_loading
from wherewasi.search.reindex import reindex

QUESTIONS = {
    "users keep getting logged out": "Sign-in tokens expire too early",
    "the picture looks fuzzy on mobile": "The logo is blurry on phones",
    "billing totals are off by a cent": "Invoices are rounded twice",
    "which message broker did we pick?": "Went with Kafka over RabbitMQ, for replay",
    "why is the container so big?": "The Docker image is 2 GB because it keeps the build tools",
    "dates are wrong for people abroad": "Timestamps were stored in local time instead of UTC",
}


@pytest.fixture
def filled(notes):
    notes.configure("").remember_apart(*QUESTIONS.values(), "Bump the linter", "Rename the helpers module")
    return notes


def test_a_note_is_found_at_once_with_no_word_in_common(filled):
    for question, note in QUESTIONS.items():
        results = filled.search(question)
        assert (results.hits[0].text, results.by_meaning, results.notices) == (note, True, ())


def test_the_band_follows_how_much_is_related(filled):
    assert filled.search("why are invoices rounded twice?").coverage.band == "rich"
    assert filled.search("users keep getting logged out").coverage.band == "sparse"
    for question in ("banana bread recipe", "who won the cup final?", "how do I renew my passport?"):
        assert filled.search(question).coverage.band == "gap", question
    assert filled.search("banana bread recipe").hits == ()


def test_a_reworded_question_is_no_gap_in_a_journal_of_tens_of_entries(filled):
    filled.remember_apart(*(f"Tidy up module {number}" for number in range(32)))
    for question, note in QUESTIONS.items():
        results = filled.search(question)
        assert (results.hits[0].text, results.coverage.band != "gap") == (note, True), question
    assert filled.search("how do I renew my passport?").coverage.band == "gap"


def test_a_model_that_was_given_a_head_start_is_the_one_that_answers(filled, home, repo, monkeypatch):
    reindex(filled.engine)
    with Engine(home) as engine:
        with model_loading(engine):
            pass
        monkeypatch.delattr(providers, "open_embedder")
        assert Journal(engine, repo).search("users keep getting logged out").by_meaning


def test_a_short_list_is_filled_up_with_the_next_nearest(notes):
    nearest = "Ask design about the tablet grid"
    meant = "Feed stutters since we decode full-size JPEGs in the cell"
    notes.configure("").remember_apart(nearest, meant, "Invoices are rounded twice")
    assert notes.texts("what makes scrolling janky?") == [nearest, meant]


def test_a_silent_snapshot_is_found_by_what_its_edit_means(filled, me, repo):
    repo.write(
        {"auth/check.py": "def verify(token):\n    return jwt.decode(token, key, algorithms=['RS256'])\n"}
    )
    saved = me.leave(repo).snapshot
    results = filled.search("How did I set up JWT validation?")
    assert (results.hits[0].id, results.hits[0].passage.label) == (saved.id, "auth/check.py:2")
    assert results.coverage.band != "gap"


def test_the_passage_of_a_long_memory_is_the_part_that_is_meant(notes):
    filler = "We talked about the office plants and who waters them. " * 30
    notes.configure("").remember(f"{filler}\n\nSign-in tokens expire too early.")
    assert "Sign-in tokens" in notes.search("users keep getting logged out").hits[0].passage.text


def test_the_multilingual_model_finds_a_note_in_another_language(filled, engine):
    filled.configure('[embeddings]\nmodel = "multilingual"\n')
    reindex(engine)
    assert filled.texts("das Bild ist auf dem Handy unscharf")[0] == "The logo is blurry on phones"
    assert filled.texts("发票金额被四舍五入了两次")[0] == "Invoices are rounded twice"
    assert filled.search("Rezept für Bananenbrot").coverage.band == "gap"

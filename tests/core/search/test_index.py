"""The index as a cache: in step with the journal, whoever writes and whenever."""

import random
from concurrent.futures import ThreadPoolExecutor

from tests.support.disk import sql
from tests.support.journals import Journal
from wherewasi.engine import Engine
from wherewasi.entries.forget import forget
from wherewasi.model.errors import UnavailableError
from wherewasi.search import keyword_index, postings, words
from wherewasi.search.reindex import reindex

WORDS = "cache token queue retry login invoice deploy schema".split()


def test_a_process_that_stays_up_finds_what_a_fresh_one_does(notes, home, repo, model_server, monkeypatch):
    monkeypatch.setattr(postings, "_WORTH_KEEPING", 1)
    notes.serve_from(model_server)
    chance, kept = random.Random(1), []
    with Engine(home) as other:
        writer = Journal(other, repo)
        for step in range(40):
            text, action = " ".join(chance.sample(WORDS, 3)), chance.random()
            if kept and action < 0.3:
                forget(other, kept.pop(chance.randrange(len(kept))))
            elif kept and action < 0.5:
                writer.remember(text, supersedes=chance.choice(kept))
            elif action < 0.55:
                reindex(other, rebuild=True)
            else:
                kept.append(writer.remember(text))
            warm = notes.search(query := " ".join(chance.sample(WORDS, 2)))
            with Engine(home) as fresh:
                cold = Journal(fresh, repo).search(query)
            assert [(hit.id, hit.text) for hit in warm.hits] == [(hit.id, hit.text) for hit in cold.hits], (
                step
            )
            assert warm.by_meaning


def test_threads_write_and_search_at_once(notes, model_server):
    notes.serve_from(model_server)

    def write_and_find(number):
        kept = notes.remember(f"thought n{'x' * number}")
        return kept in [hit.id for hit in notes.search(f"n{'x' * number}").hits]

    with ThreadPoolExecutor(4) as pool:
        assert all(pool.map(write_and_find, range(1, 25)))


def test_what_is_forgotten_while_it_is_being_indexed_stays_out(notes, engine, home, monkeypatch):
    kept, make_document = notes.remember("the zebrafinch merger"), keyword_index._document

    def forget_meanwhile(values, contents):
        sql(home.store_file, f"DELETE FROM revisions WHERE entry_id = '{kept}'")
        return make_document(values, contents)

    monkeypatch.setattr(keyword_index, "_document", forget_meanwhile)
    keyword_index.catch_up(engine.store)
    assert sql(home.store_file, "SELECT * FROM search_words") == []


def test_new_rules_for_words_index_everything_again(notes, home, monkeypatch):
    notes.remember("needle")
    assert notes.texts("needle") == ["needle"]
    sql(home.store_file, "DELETE FROM search_documents")
    sql(home.store_file, "DELETE FROM search_words")
    monkeypatch.setattr(words, "RULES", "another")
    with Engine(home) as later:
        assert Journal(later, notes.repo).texts("needle") == ["needle"]


def test_a_journal_that_cannot_be_written_is_still_searched(notes, engine, monkeypatch):
    notes.remember("needle one")
    notes.search("needle")
    notes.remember("needle two")

    def refuse():
        raise UnavailableError("The disk is full.", "Free some space.")

    monkeypatch.setattr(engine.store, "writing", refuse)
    results = notes.search("needle")
    assert [hit.text for hit in results.hits] == ["needle one"]
    assert results.notices == ("The newest entries were not searched. The disk is full. Free some space.",)


def test_a_rebuild_repairs_a_damaged_index(notes, engine, home):
    notes.remember("needle")
    notes.search("needle")
    sql(home.store_file, "UPDATE search_words_data SET block = x'ffffff' WHERE id > 10")
    assert reindex(engine, rebuild=True).entries == 1
    assert notes.texts("needle") == ["needle"]


def test_long_text_is_split_at_breaks_and_nothing_is_lost():
    text = "".join(f"Sentence number {number} is here. " for number in range(200)) + "字" * 2000
    pieces = list(keyword_index.split_passages(text))
    assert "".join(pieces) == text
    assert max(map(len, pieces)) <= 700
    assert all(piece.endswith(". ") for piece in pieces[:7])

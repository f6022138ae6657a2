"""Findings and drafts: they stand beneath what the user wrote, and those that repeat another are folded."""

import pytest

from wherewasi.model.findings import Baseline, Exploration, Finding
from wherewasi.model.text import DAY
from wherewasi.projects.from_folder import locate
from wherewasi.store import explorations

NOTE = "Old cookies are refused after the deploy, maybe since itsdangerous signs them with another salt now"


@pytest.fixture
def explore(engine, repo, clock):
    """Store one run's findings, each given as its title, or as its title and text."""

    def run(*found):
        clock.advance(DAY)
        place, now = locate(engine, repo.path).place, engine.now()
        with engine.store.writing() as connection:
            ids = []
            for title, text in ((each, "") if isinstance(each, str) else each for each in found):
                finding = Finding("dependencies", title, title, text, "You use it.")
                ids.append(explorations.save_finding(connection, place, finding, now).id)
            explorations.save(
                connection, place.branch.id, Exploration(now, now, Baseline(0), None, (), (), tuple(ids))
            )

    return run


@pytest.mark.parametrize("query", ["itsdangerous", "itsdangerous salt", "why are cookies refused?"])
@pytest.mark.parametrize("has_model", [False, True])
def test_a_note_leads_any_number_of_findings(notes, me, repo, explore, query, has_model):
    me.capture(repo, NOTE)
    titles = ["itsdangerous 2.2.0 was added", "itsdangerous: salt", "Cookies refused"]
    explore(*titles, *(f"itsdangerous{'!' * number} cookies{number}" for number in range(40)))
    hits = (notes.configure("") if has_model else notes).search(query).hits
    assert (hits[0].text, hits[1].kind) == (NOTE, "finding")
    assert [hit.score for hit in hits] == sorted((hit.score for hit in hits), reverse=True)


def test_a_note_leads_a_draft_that_is_shorter_and_newer(notes, me, repo, clock):
    notes.remember(NOTE)
    clock.advance(200 * DAY)
    repo.write({"salt.py": "# TODO: salt\nsalt = 1\n"})
    me.leave(repo)
    assert [hit.drafted for hit in notes.search("salt").hits] == [False, True]


def test_a_note_that_barely_bears_on_the_question_does_not_bury_the_answer(notes, explore):
    notes.remember("the header is too long")
    explore("werkzeug advisory: header injection in the debugger")
    assert [hit.kind for hit in notes.search("werkzeug header injection").hits] == ["finding", "memory"]


def test_a_draft_with_the_whole_identifier_leads_a_note_with_its_parts(notes, me, repo):
    notes.remember("the user has no id")
    repo.write({"a.py": "x = load_user_id()\n"})
    me.leave(repo)
    assert notes.search("load_user_id").hits[0].drafted


def test_a_run_of_drafts_does_not_lift_itself_above_a_better_finding(notes, me, repo, explore):
    explore("Fix pool timeout leak")
    for number in range(5):
        repo.write({"pool.py": "# TODO: leak\n" + "x = 1\n" * number})
        me.leave(repo)
    assert [hit.kind for hit in notes.search("pool leak").hits] == ["finding", "snapshot"]


def test_superseded_findings_fold_into_the_one_that_stands(notes, explore):
    explore("jinja was added", "jinja 3.0 → 3.1", "click was removed")
    explore(("Dependencies moved to uv.lock", "jinja, markupsafe and many more"))
    [hit] = notes.search("jinja").hits
    assert (hit.text, hit.similar, hit.status) == ("Dependencies moved to uv.lock", 2, None)
    [hit] = notes.search("click").hits
    assert (hit.text, "superseded" in hit.origin(0)) == ("click was removed", True)
    assert len(notes.texts("jinja", kinds=("finding",))) == 3


def test_a_flood_of_old_findings_takes_one_row_and_leaves_the_page_to_the_rest(notes, explore):
    explore(*(f"package{number} added" for number in range(150)))
    explore("An option for the timeout of the session was added upstream, with a test")
    [hit] = notes.search("added", limit=3).hits
    assert (hit.status, hit.similar) == (None, 150)


def test_like_findings_are_folded_unless_the_question_tells_them_apart(notes, explore):
    explore("flask 2.2.0 was added", "flask 2.2.0 was removed", "click 2.2.0 was added")
    assert [hit.similar for hit in notes.search("flask").hits] == [1]
    assert {text.split()[0] for text in notes.texts("flask click")} == {"flask", "click"}


def test_one_finding_on_two_branches_is_one_result(notes, repo, explore):
    explore("jinja 3.0 → 3.1")
    repo.git("switch", "--quiet", "-c", "other")
    explore("jinja 3.0 → 3.1")
    assert [(hit.branch, hit.similar) for hit in notes.search("jinja").hits] == [("other", 1)]


def test_drafts_that_differ_by_a_word_are_one_result_and_notes_never_are(notes, me, repo):
    for ending in ("twice", "again", "three times"):
        repo.write({"cart.py": f"# TODO: stop the discount from being applied {ending}\n"})
        me.leave(repo)
    repo.write({"cart.py": "# TODO: show each discount on the receipt\n"})
    me.leave(repo)
    notes.remember_apart("the discount is applied twice", "the discount is applied again")
    found = [(hit.drafted, hit.similar) for hit in notes.search("discount").hits]
    assert sorted(found) == [(False, 0), (False, 0), (True, 0), (True, 2)]

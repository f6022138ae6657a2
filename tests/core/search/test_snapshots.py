"""Snapshots in search: what of them is found, and how a result shows it."""

import pytest

from tests.support.disk import numbered_lines
from wherewasi.store import journal

BEFORE = "import jwt\n\n\ndef check_signature(token):\n    claims = None\n    return claims\n"
AFTER = BEFORE.replace("None", 'jwt.decode(token, algorithms=["RS256"])')


@pytest.fixture
def saved(me, notes, repo):
    repo.git("switch", "--quiet", "-c", "fix/session-timeout")
    repo.commit("Add the middleware", {"auth/middleware.py": BEFORE})
    repo.write({"auth/middleware.py": AFTER, "uv.lock": "name = 'leftpad'\n"})
    return me.capture(repo, "stale tokens -> log the key")


@pytest.mark.parametrize(
    ("query", "label", "matched"),
    [
        ("stale", "note", "stale"),
        ("logging", "next", "log"),
        ("timeout", "branch", "timeout"),
        ("checkSignature", "function", "check_signature"),
        ("rs256", "auth/middleware.py:5", "RS256"),
    ],
)
def test_each_part_is_found_and_shown(notes, saved, query, label, matched):
    [hit] = notes.search(query).hits
    assert (hit.id, hit.text, hit.where) == (saved.id, "stale tokens", "shop · fix/session-timeout")
    assert hit.passage.label == label
    assert [hit.passage.text[start:end] for start, end in hit.passage.matches] == [matched]


def test_it_is_found_by_a_file_and_by_the_start_of_its_commit(notes, saved):
    assert notes.texts("auth/middleware.py") == notes.texts(saved.commit[:7]) == ["stale tokens"]


def test_the_function_around_an_edit_is_found_though_it_is_no_changed_line(me, notes, repo):
    body = numbered_lines(12, "    step")
    repo.commit("Add", {"a.py": f"def settle_invoice():\n{body}", "b.py": "x = 1\n"})
    repo.write({"a.py": f"def settle_invoice():\n{body}    extra\n"})
    repo.write({"b.py": numbered_lines(40)})
    me.capture(repo, "idea")
    assert notes.texts("settle") == ["idea"]


def test_a_lockfile_is_found_by_name_and_not_by_content(notes, saved):
    assert (notes.texts("uv.lock"), notes.texts("leftpad")) == (["stale tokens"], [])


def test_a_note_typed_later_is_found(me, notes, repo):
    repo.write({"a.py": "x = 1\n"})
    left = me.leave(repo)
    assert notes.texts("rounding") == []
    me.answer(left, "rounding happens twice")
    assert notes.texts("rounding") == ["rounding happens twice"]


def test_the_end_of_a_long_note_is_found_and_shown(me, notes, repo):
    me.capture(repo, "filler " * 2000 + "the zebra is the cause")
    [hit] = notes.search("zebra").hits
    assert "the zebra is" in hit.passage.text
    assert len(hit.passage.text) < 300


def test_silent_snapshots_of_the_same_work_are_one_result(me, notes, repo):
    for number in range(5):
        repo.write({"cart.py": f"def total():\n    return discount * {number}\n"})
        last = me.leave(repo).snapshot
    me.capture(repo, "discount is applied twice")
    typed, silent = notes.search("discount").hits
    assert (typed.text, typed.drafted, typed.similar) == ("discount is applied twice", False, 0)
    assert (silent.id, silent.drafted, silent.similar) == (last.id, True, 4)


def test_a_renamed_branch_is_shown_and_filtered_by_its_new_name(me, notes, repo, saved):
    notes.search("stale")
    repo.git("branch", "--move", "fix/jwt")
    me.card(repo)
    assert [hit.branch for hit in notes.search("stale", branch="fix/jwt").hits] == ["fix/jwt"]
    assert notes.texts("stale", branch="main") == []


def test_names_that_are_not_utf8_are_searchable(me, notes, repo):
    repo.write({"caf\udce9 menu.txt": b"cr\xe8me soup\n"})
    me.capture(repo, "idea")
    assert notes.texts("menu") == notes.texts("soup") == ["idea"]


def test_a_kind_from_a_later_release_is_found_by_its_text(notes, engine):
    body = {"title": "Pin pyjwt", "steps": [{"description": "read the advisory"}], "tags": ["deps"], "n": 3}
    with engine.store.writing() as connection:
        journal.put(connection, "x" * 26, kind="sketch", project_id=None, at=1e9, body=body, now=1e9)
    [hit] = notes.search("advisory", kinds=("sketch",), tags=("deps",)).hits
    assert (hit.kind, hit.text, hit.passage.text) == ("sketch", "Pin pyjwt", "read the advisory")

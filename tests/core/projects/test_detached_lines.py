"""On a detached HEAD, a note belongs to the line of commits that it was left on."""

import pytest
from msgspec.structs import replace

from wherewasi.capture.tracker import Tracker
from wherewasi.model.ids import derived_id
from wherewasi.model.places import Branch
from wherewasi.store import branches, snapshots


def start(repo, name):
    repo.git("switch", "--quiet", "--detach", "main")
    return repo.commit(f"Start on {name}", {f"{name}.py": "x = 1\n"})


def go(repo, commit):
    repo.git("switch", "--quiet", "--detach", commit)


@pytest.fixture
def tax(me, repo):
    commit = start(repo, "tax")
    me.capture(repo, "about tax")
    return commit


def test_each_line_has_its_own_note(me, repo, tax):
    pdf = start(repo, "pdf")
    assert me.note(repo) is None
    me.capture(repo, "about pdf")
    notes = []
    for commit in (tax, pdf, "main"):
        go(repo, commit)
        notes.append(me.note(repo))
    assert notes == ["about tax", "about pdf", None]


def test_the_note_follows_commits_amendments_and_rebases(me, repo, tax):
    repo.git("commit", "--amend", "--message", "Reworded")
    assert me.note(repo) == "about tax"
    me.leave(repo)
    top = repo.commit("More", {"more.py": "x = 1\n"})
    assert me.note(repo) == "about tax"
    me.leave(repo)
    go(repo, "HEAD~1")
    assert me.note(repo) == "about tax"
    repo.git("switch", "--quiet", "main")
    repo.commit("Meanwhile", {"other.py": "x = 1\n"})
    go(repo, top)
    repo.git("rebase", "main")
    assert me.note(repo) == "about tax"


@pytest.mark.parametrize("files", [{}, {"tax.py": "x = 0\n"}])
def test_a_note_from_before_the_first_commit_goes_with_that_commit_alone(me, repo, files):
    go(repo, "main")
    repo.write(files)
    me.capture(repo, "about tax")
    repo.commit("Start on tax", {"tax.py": "x = 1\n"})
    assert me.note(repo) == "about tax"
    go(repo, "main")
    repo.commit("Other work in the same file", {"tax.py": "y = 2\n"})
    assert me.note(repo) is None


def test_a_rebase_that_has_stopped_is_of_the_line_that_it_began_on(me, repo, tax):
    start(repo, "pdf")
    me.capture(repo, "about pdf")
    repo.git("switch", "--quiet", "main")
    repo.commit("Clash", {"tax.py": "x = 2\n"})
    go(repo, tax)
    repo.git("rebase", "main", check=False)
    assert (me.card(repo).state, me.note(repo)) == ("rebase", "about tax")


def test_it_is_named_by_its_bookmark_or_commit(me, cli, repo, tax):
    card = cli.json(repo, "resume")
    assert (card["branch"], card["branch_label"]) == (None, f"detached at {tax[:7]}")
    assert f"detached at {tax[:7]}" in cli.text(repo, "projects")
    repo.git("branch", "vat")
    repo.commit("More")
    assert me.card(repo).branch_label == "detached at vat"


def test_the_tray_takes_a_move_to_another_line_for_a_switch(me, engine, repo, tax):
    pdf = start(repo, "pdf")
    go(repo, tax)
    tracker = Tracker(engine, repo.path)
    repo.commit("More on tax")
    assert tracker.catch_up(attended=True).switch is None
    go(repo, pdf)
    position = tracker.catch_up(attended=True)
    assert position.switch.left.place.branch.id != position.place.branch.id


def test_the_notes_of_an_older_journal_are_each_on_their_own_line(me, engine, repo):
    template = me.capture(repo, "on main")
    undivided = Branch(derived_id("detached", template.checkout_id), None)
    tax, more_tax, pdf = start(repo, "tax"), repo.commit("More"), start(repo, "pdf")
    old = [(tax, "about tax"), (pdf, "about pdf"), (more_tax, None), (pdf, None)]
    with engine.store.writing() as connection:
        branches.save(connection, template.project_id, undivided)
        for number, (commit, text) in enumerate(old):
            at = template.at + number
            note = text and replace(template.note, hypothesis=text, at=at)
            fields = {"at": at, "branch_id": undivided.id, "commit": commit, "note": note}
            snapshots.save(connection, replace(template, id=derived_id(str(number)), **fields), at)
    cards = []
    for commit in (more_tax, pdf, tax, "main"):
        go(repo, commit)
        cards.append((me.note(repo), me.card(repo).snapshot_count))
    assert cards == [("about tax", 2), ("about pdf", 2), ("about tax", 2), (None, 0)]

import pytest

from tests.support.disk import numbered_lines, stored_bytes
from tests.support.journals import NO_MODEL, Journal
from tests.support.machines import Machine, settle
from tests.support.repos import Repo
from tests.support.teams import FILE, edited
from wherewasi.entries import read
from wherewasi.entries.forget import forget
from wherewasi.history.move_note import bring_back_note, destinations, is_live, move_note
from wherewasi.history.timeline import edit_note
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.notes import read_note
from wherewasi.projects.from_folder import locate


@pytest.fixture
def docs(tmp_path):
    return Repo.new(tmp_path / "docs")


def move(me, snapshot, repo, branch=None):
    return move_note(me.engine, snapshot.id, locate(me.engine, repo.path, branch).place.branch.id)


def said(me, repo, branch=None):
    return me.note(repo, branch), me.card(repo, branch).next


def test_a_note_moves_with_its_next_step_and_each_snapshot_keeps_its_own_work(me, repo, docs):
    repo.write({"cart.py": "total = 1\n"})
    me.capture(repo, "tax is rounded twice -> log it")
    astray = me.capture(repo, "the guide is stale -> reread it")
    docs.write({"guide.md": "words\n"})
    me.capture(docs, "a later note")
    docs.write({"index.md": "more\n"})
    me.leave(docs)
    moved = move(me, astray, docs)
    assert said(me, repo) == ("tax is rounded twice", "log it")
    assert said(me, docs) == ("the guide is stale", "reread it")
    assert {each.path for each in me.card(docs).files} == {"guide.md", "index.md"}
    assert ("+total = 1" in me.diff(astray), "total" in me.diff(moved)) == (True, False)
    assert moved.note.at == astray.note.at


def test_moving_it_back_leaves_nothing_on_the_other_branch(me, repo, docs):
    astray = me.capture(repo, "mine")
    me.capture(docs, "theirs")
    move(me, move(me, astray, docs), repo)
    assert (me.note(repo), me.note(docs), me.card(docs).snapshot_count) == ("mine", "theirs", 1)


def test_a_long_note_moves_whole_and_is_found_and_forgotten_only_in_its_new_place(
    me, engine, home, repo, docs
):
    text = "wombat " * 2000 + "quokka"
    astray = me.capture(repo, text)
    me.capture(docs, "numbat " * 2000)
    here, there = (Journal(engine, each).configure(NO_MODEL) for each in (repo, docs))
    assert [hit.id for hit in here.search("quokka").hits] == [astray.id]
    moved = move(me, astray, docs)
    assert (read.show(engine, moved.id).long_note, read.show(engine, astray.id).long_note) == (text, None)
    assert (here.texts("quokka"), [hit.id for hit in there.search("quokka").hits]) == ([], [moved.id])
    assert forget(engine, moved.id).same_note == []
    assert b"wombat" not in stored_bytes(home)


def test_a_short_note_does_not_take_on_the_long_one_that_it_replaces(me, engine, repo, docs):
    me.capture(docs, "numbat " * 2000)
    assert read.show(engine, move(me, me.capture(repo, "short"), docs).id).long_note is None


@pytest.mark.parametrize("before", ["tax is rounded twice", None])
def test_its_copies_go_back_to_the_note_before(me, repo, docs, before):
    me.capture(docs)
    me.capture(repo, before)
    astray = me.capture(repo, "astray -> its step")
    repo.git("switch", "-c", "carried")
    assert me.leave(repo).snapshot.note.hypothesis == "astray"
    repo.git("switch", "main")
    me.capture(repo, "-> a later step")
    move(me, astray, docs)
    assert (said(me, repo), said(me, repo, "carried")) == ((before, "a later step"), (before, None))


def test_the_same_words_typed_on_another_branch_are_left_alone(me, repo, docs):
    me.capture(docs)
    repo.git("branch", "other")
    astray = me.capture(repo, "flaky test")
    repo.git("switch", "other")
    me.capture(repo, "flaky test")
    me.capture(repo, "-> rerun it")
    move(me, astray, docs)
    assert said(me, repo) == ("flaky test", "rerun it")


def test_a_note_moves_to_the_branch_that_it_came_along_to(me, repo):
    astray = me.capture(repo, "for the fix")
    repo.git("switch", "-c", "fix")
    me.leave(repo)
    move(me, astray, repo)
    assert (me.note(repo, "main"), me.note(repo)) == (None, "for the fix")


def test_a_next_step_alone_joins_the_other_hypothesis_and_follows_its_correction(me, engine, repo, docs):
    me.capture(repo, "tax is rounded twice -> log it")
    astray = me.capture(repo, "-> reread it")
    theirs = me.capture(docs, "the guide is stale")
    move(me, astray, docs)
    assert (said(me, repo), said(me, docs)) == (
        ("tax is rounded twice", "log it"),
        ("the guide is stale", "reread it"),
    )
    edit_note(engine, theirs.id, read_note("the index is stale"))
    assert said(me, docs) == ("the index is stale", "reread it")


@pytest.mark.parametrize("first_note", ["stale tokens", None])
def test_moving_marks_no_upstream_change_as_seen(team, me, docs, first_note):
    me.capture(team.mine, first_note)
    team.they_commit("Rework the token", {FILE: edited(30, "theirs")})
    me.leave(team.mine)
    unseen = team.changes("commit")
    move(me, me.capture(docs, "astray"), team.mine)
    assert team.changes("commit") == unseen != []
    assert (me.note(team.mine), team.card().coverage.band) == ("astray", "gap")


def test_moving_does_not_raise_again_what_was_explored(team, me, docs):
    team.leave().they_commit("Rework the token", {FILE: edited(30, "theirs")})
    team.explore()
    move(me, me.capture(docs, "astray"), team.mine)
    assert team.changes("commit") == []


def test_a_next_step_that_stays_behind_has_seen_no_more_than_before(team, me, docs):
    me.capture(docs)
    astray = me.capture(team.mine, "astray")
    me.capture(team.mine, "-> my step")
    team.they_commit("Rework the token", {FILE: edited(30, "theirs")})
    me.leave(team.mine)
    move(me, astray, docs)
    assert len(team.changes("commit")) == 1


@pytest.mark.parametrize("first_note", ["the guide is stale", None])
def test_work_that_no_note_covered_is_not_covered_by_a_moved_one(me, repo, docs, first_note):
    me.capture(docs, first_note)
    docs.write({"guide.md": numbered_lines(400)})
    me.leave(docs)
    move(me, me.capture(repo, "astray"), docs)
    assert (me.note(docs), me.card(docs).coverage.band) == ("astray", "sparse")


def test_a_move_that_cannot_be_made_changes_nothing(me, engine, repo, docs):
    noted, silent = me.capture(repo, "mine"), me.capture(repo)
    assert destinations(engine, noted.id) == []
    with pytest.raises(InvalidError, match="already"):
        move(me, noted, repo)
    with pytest.raises(NotFoundError, match="no snapshot"):
        move(me, noted, docs)
    me.capture(docs)
    with pytest.raises(NotFoundError, match="moved or forgotten"):
        move(me, silent, docs)
    assert (me.note(repo), me.note(docs)) == ("mine", None)


@pytest.fixture
def two_machines(sqlite_hub, tmp_path):
    """Each machine, with its clones of two repositories."""
    desk = Machine(sqlite_hub.person("desk"))
    laptop = desk.link(sqlite_hub.machine("laptop"))
    origins = [Repo.new(tmp_path / name) for name in ("store", "guide")]
    return [
        (machine, *(origin.clone(tmp_path / side / origin.path.name) for origin in origins))
        for machine, side in ((desk, "here"), (laptop, "there"))
    ]


@pytest.mark.parametrize("is_moved_first", [False, True])
@pytest.mark.parametrize("is_laptop_first", [False, True])
def test_a_move_loses_nothing_that_another_machine_revised(two_machines, is_moved_first, is_laptop_first):
    (desk, shop, docs), (laptop, _, other_docs) = two_machines
    shop.write({"cart.py": "total = 1\n"})
    astray = desk.capture(shop, "astray")
    desk.capture(docs)
    settle(desk, laptop)
    steps = [
        lambda: edit_note(laptop.engine, astray.id, read_note("reworded")),
        lambda: move(desk, astray, docs),
    ]
    for step in reversed(steps) if is_moved_first else steps:
        step()
    settle(*((laptop, desk) if is_laptop_first else (desk, laptop)))
    assert (desk.note(docs), laptop.note(other_docs)) == ("astray", "astray")
    for machine in (desk, laptop):
        notes = [each.body.get("note") or {} for each in machine.revisions() if each.entry_id == astray.id]
        assert {note.get("hypothesis") for note in notes} == {None, "reworded"}
    assert "+total = 1" in desk.diff(astray)


@pytest.mark.parametrize("on_the_laptop", [False, True])
def test_a_move_reaches_another_machine_and_costs_no_diff(two_machines, on_the_laptop):
    (desk, shop, docs), (laptop, other_shop, other_docs) = two_machines
    shop.write({"cart.py": "total = 1\n"})
    desk.capture(shop, "before")
    astray = desk.capture(shop, "astray")
    desk.capture(docs)
    settle(desk, laptop)
    moved = move(laptop, astray, other_docs) if on_the_laptop else move(desk, astray, docs)
    settle(desk, laptop)
    assert (laptop.note(other_shop), laptop.note(other_docs)) == ("before", "astray")
    assert (desk.note(shop), desk.note(docs)) == ("before", "astray")
    assert "+total = 1" in desk.diff(astray)
    assert forget(desk.engine, moved.id).same_note == ([astray.id] if on_the_laptop else [])


def test_an_earlier_note_comes_back_and_the_next_one_typed_replaces_it(me, engine, repo):
    earlier, later = me.capture(repo, "earlier -> its step"), me.capture(repo, "later")
    assert not is_live(engine, earlier)
    assert is_live(engine, bring_back_note(engine, earlier.id))
    assert said(me, repo) == ("earlier", "its step")
    bring_back_note(engine, later.id)
    assert me.note(repo) == "later"
    me.capture(repo, "latest")
    assert me.note(repo) == "latest"


def test_a_note_that_was_done_comes_back(me, engine, repo):
    noted = me.capture(repo, "not done after all")
    assert not is_live(engine, me.done(repo))
    bring_back_note(engine, noted.id)
    assert me.note(repo) == "not done after all"


def test_a_merge_from_before_does_not_retire_a_note_that_came_back_or_was_moved(me, engine, repo, docs):
    repo.git("switch", "-c", "fix")
    repo.commit("Fix the tax", {"tax.py": "rate = 2\n"})
    noted = me.capture(repo, "more to do")
    repo.git("branch", "--force", "main", "fix")
    me.leave(repo)
    assert me.note(repo) is None
    bring_back_note(engine, noted.id)
    me.leave(repo)
    assert me.note(repo) == "more to do"
    move(me, me.capture(docs, "astray"), repo)
    assert me.note(repo) == "astray"


def test_bringing_back_marks_nothing_as_seen_and_no_work_as_noted(team, me, engine):
    earlier = me.capture(team.mine, "earlier")
    team.mine.write({"big.txt": numbered_lines(400)})
    me.capture(team.mine, "later")
    bring_back_note(engine, earlier.id)
    assert team.card().coverage.band == "sparse"
    me.done(team.mine)
    team.they_commit("Rework the token", {FILE: edited(30, "theirs")})
    bring_back_note(engine, earlier.id)
    assert (len(team.changes("commit")), team.card().coverage.band) == (1, "gap")

import time

import pytest

from tests.support.repos import Repo
from wherewasi.capture import take_snapshot
from wherewasi.capture.save import CaptureRequest
from wherewasi.capture.tracker import Tracker
from wherewasi.card import load
from wherewasi.entries import read
from wherewasi.model.notes import read_note
from wherewasi.projects import watch

EDIT = {"README.md": "# Shop\nhalf a thought\n"}


@pytest.fixture
def tracker(engine, repo):
    repo.git("branch", "release")
    watch.watch(engine, repo.path)
    return Tracker(engine, repo.path)


@pytest.fixture
def logged(engine, repo):
    def logged(branch="main"):
        found = read.log(engine, repo.path, branch, all_branches=False, notes_only=False, most=50)
        return [(each.moment.trigger, read.show(engine, each.moment.id).diff) for each in found]

    return logged


def only(snapshots):
    assert len(snapshots) == 1, snapshots
    return snapshots[0]


def test_a_commit_is_snapshotted_once(tracker, repo, logged):
    repo.commit("Fix rounding", EDIT)
    tracker.catch_up(attended=True)
    tracker.catch_up(attended=True)
    assert logged() == [("commit", "")]


def test_a_pull_or_a_reset_is_no_commit(engine, repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    tracker = Tracker(engine, clone.path)
    repo.commit("Theirs", EDIT)
    for command in ("pull", "--quiet"), ("reset", "--hard", "HEAD~"):
        clone.git(*command)
        tracker.catch_up(attended=True)
    assert load.fresh_card(engine, clone.path).snapshot_count == 0


@pytest.mark.parametrize("rolls", ["never", "before the stash", "on both sides of it"])
def test_a_stashed_edit_is_filed_under_the_branch_left(tracker, repo, logged, rolls):
    repo.write(EDIT | {"scratch.txt": "untracked\n"})
    if rolls != "never":
        tracker.roll(None)
    repo.git("stash")
    if rolls == "on both sides of it":
        tracker.roll(None)
    repo.git("switch", "release")
    position = tracker.catch_up(attended=True)
    trigger, diff = only(logged())
    assert (trigger, position.place.branch.name, logged("release")) == ("branch", "release", [])
    assert "+half a thought" in diff
    assert position.switch.left.unexplained


def test_a_discarded_edit_is_kept_by_the_rolling_picture(tracker, repo, logged):
    repo.write(EDIT)
    tracker.roll(None)
    repo.git("switch", "--discard-changes", "release")
    tracker.catch_up(attended=True)
    assert "+half a thought" in only(logged())[1]


def test_a_stash_from_before_later_work_is_not_what_was_left(tracker, repo, logged):
    tracker.roll(None)
    repo.write(EDIT)
    repo.git("stash")
    repo.write({"other.py": "x = 1\n"})
    tracker.roll(None)
    repo.git("switch", "release")
    tracker.catch_up(attended=True)
    assert "half a thought" not in only(logged())[1]


def test_work_begun_on_the_new_branch_is_not_filed_under_the_old(tracker, repo, logged):
    repo.git("switch", "release")
    time.sleep(0.05)  # file times move in ticks
    repo.write(EDIT)
    tracker.catch_up(attended=True)
    assert logged() == [("branch", "")]


def test_a_commit_and_a_switch_in_one_breath_leave_the_commit_on_its_branch(engine, tracker, repo):
    repo.write(EDIT)
    tracker.roll(None)
    commit = repo.commit("Done for now")
    repo.git("switch", "release")
    left = tracker.catch_up(attended=True).switch.left.snapshot
    assert (left.branch, left.commit, left.totals.files) == ("main", commit, 0)


def test_creating_a_branch_is_not_leaving_but_going_back_to_it_is(engine, tracker, repo):
    take_snapshot.capture(engine, repo.path, read_note("stale cache"))
    repo.git("switch", "--create", "fix")
    assert tracker.catch_up(attended=True).switch.left is None
    assert load.stored_card(engine, tracker.place).hypothesis == "stale cache"
    for branch in ("main", "fix"):
        repo.git("switch", branch)
        assert tracker.catch_up(attended=True).switch.left is not None


def test_a_rename_is_no_switch(tracker, repo):
    repo.git("branch", "--move", "trunk")
    position = tracker.catch_up(attended=True)
    assert (position.switch, position.place.branch.name) == (None, "trunk")


def test_a_rebase_is_no_switch_and_its_steps_are_no_commits(tracker, repo, logged):
    repo.git("switch", "release")
    repo.commit("Theirs", {"README.md": "theirs\n"})
    repo.git("switch", "main")
    repo.commit("Mine", EDIT)
    tracker.catch_up(attended=True)
    repo.git("rebase", "release", check=False)
    position = tracker.catch_up(attended=True)
    assert (position.switch, position.state, position.place.branch.name) == (None, "rebase", "main")
    repo.git("rebase", "--abort")
    assert tracker.catch_up(attended=True).switch is None
    assert len(logged()) == 1


def test_the_end_of_a_rebase_takes_its_conflicts_off_the_card(engine, tracker, repo):
    repo.git("switch", "release")
    repo.commit("Theirs", {"README.md": "theirs\n"})
    repo.git("switch", "main")
    repo.commit("Mine", EDIT)
    repo.git("rebase", "release", check=False)
    tracker.catch_up(attended=True)
    assert tracker.snapshot(CaptureRequest("focus")).snapshot.files[0].status == "conflicted"
    repo.write(EDIT)
    repo.git("add", ".")
    repo.git("rebase", "--continue")
    tracker.catch_up(attended=True)
    card = load.stored_card(engine, tracker.place)
    assert (card.state, card.snapshots[0].trigger) == (None, "rebase")
    assert [(it.path, it.status) for it in card.files] == [("README.md", "committed")]
    assert card.snapshots[0].summary == "After a rebase: Mine"


def test_a_branch_made_after_a_stop_on_another_is_leaving(tracker, repo, logged):
    repo.write(EDIT)
    for command in ["stash"], ["switch", "release"], ["switch", "--create", "hotfix"]:
        repo.git(*command)
    assert tracker.catch_up(attended=True).switch.left.unexplained
    assert "+half a thought" in only(logged())[1]


def test_an_agents_work_is_listed_as_done_meanwhile(engine, clock, tracker, repo):
    repo.write(EDIT)
    tracker.snapshot(CaptureRequest("focus", leaving=True))
    clock.advance(3600)
    repo.commit("Agent: add tests")
    tracker.catch_up(attended=False)
    repo.git("switch", "release")
    tracker.catch_up(attended=False)
    repo.git("switch", "main")
    tracker.catch_up(attended=False)
    card = load.stored_card(engine, tracker.place)
    assert [each.summary for each in card.meanwhile] == [
        "Checked out main",
        "Checked out release",
        "Commit: Agent: add tests",
    ]
    assert card.away_seconds >= 3600
    assert [file.path for file in card.files] == ["README.md"]


def test_a_note_that_comes_along_to_a_new_branch_is_not_listed_as_done_meanwhile(
    engine, clock, me, tracker, repo
):
    me.capture(repo, "stale cache")
    clock.advance(60)
    repo.git("switch", "--create", "fix")
    tracker.catch_up(attended=False)
    card = load.stored_card(engine, tracker.place)
    assert (card.hypothesis, card.meanwhile) == ("stale cache", ())


def test_no_picture_is_taken_while_git_is_writing(tracker, repo, logged):
    repo.write(EDIT)
    tracker.roll(None)
    repo.write({"README.md": "half-way through a checkout\n", ".git/index.lock": ""})
    tracker.roll(None)
    (repo.path / ".git/index.lock").unlink()
    repo.git("switch", "--discard-changes", "release")
    tracker.catch_up(attended=True)
    assert "+half a thought" in only(logged())[1]


def test_a_merge_retires_the_note_in_the_journal(engine, tracker, repo):
    repo.git("switch", "--create", "fix")
    repo.commit("Fix", EDIT)
    place = take_snapshot.capture(engine, repo.path, read_note("stale cache")).place
    repo.git("switch", "main")
    repo.git("merge", "fix")
    tracker.retire_merged_notes()
    assert load.stored_card(engine, place).drafted


def test_a_filter_added_later_is_not_run(tracker, repo, tmp_path):
    repo.write(EDIT | {".gitattributes": "* filter=spy\n"})
    repo.git("config", "filter.spy.clean", f"touch {tmp_path}/ran; cat")
    tracker.catch_up(attended=True)
    assert tracker.snapshot(CaptureRequest("focus")).snapshot.totals.files == 2
    assert not (tmp_path / "ran").exists()


def test_the_first_commit_of_a_repository_is_seen(engine, tmp_path):
    repo = Repo.empty(tmp_path / "new")
    tracker = Tracker(engine, repo.path)
    repo.commit("First", EDIT)
    assert tracker.catch_up(attended=True).switch is None
    assert [each.trigger for each in load.fresh_card(engine, repo.path).snapshots] == ["commit"]

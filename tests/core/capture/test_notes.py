"""Typing a note, carrying it to a new branch, and retiring it."""

import pytest

from tests.support.disk import numbered_lines
from wherewasi.entries.read import show


def note_and_step(card):
    return card.hypothesis, card.next


def test_a_snapshot_without_a_note_never_blanks_the_headline(me, repo):
    me.capture(repo, "idea -> step")
    repo.write({"a.py": "x = 1\n"})
    me.leave(repo)
    assert note_and_step(me.card(repo)) == ("idea", "step")


def test_a_new_hypothesis_drops_the_old_next_step(me, repo):
    me.capture(repo, "idea -> step")
    me.capture(repo, "better idea")
    assert note_and_step(me.card(repo)) == ("better idea", None)


def test_a_next_step_alone_keeps_the_hypothesis(me, repo):
    me.capture(repo, "idea -> step")
    me.capture(repo, "-> another step")
    card = me.card(repo)
    assert note_and_step(card) == ("idea", "another step")
    assert [moment.hypothesis for moment in card.snapshots] == [None, "idea"]


def test_the_newest_note_wins_even_if_the_clock_went_back(me, clock, repo):
    me.capture(repo, "first")
    clock.advance(-3600)
    me.capture(repo, "second")
    card = me.card(repo)
    assert (card.hypothesis, card.snapshots[0].hypothesis) == ("second", "second")


def test_done_retires_the_note_and_keeps_it_in_the_history(me, repo):
    me.capture(repo, "older")
    me.capture(repo, "idea -> step")
    me.done(repo)
    card = me.card(repo)
    assert (card.drafted, card.next) == (True, None)
    assert [moment.label for moment in card.snapshots] == ["Done: idea", "older"]
    assert me.done(repo) is None


def test_a_next_step_does_not_revive_a_retired_hypothesis(me, repo):
    me.capture(repo, "idea")
    me.done(repo)
    me.capture(repo, "-> step")
    assert (me.note(repo), me.card(repo).next) == (None, "step")


class TestBranchingOff:
    def test_the_note_comes_along_and_also_stays(self, me, repo):
        me.capture(repo, "idea -> step")
        repo.git("switch", "-c", "fix")
        assert me.leave(repo).snapshot.note.carried_from == "main"
        assert note_and_step(me.card(repo)) == note_and_step(me.card(repo, "main")) == ("idea", "step")

    def test_a_next_step_typed_on_the_new_branch_joins_the_note(self, me, repo):
        me.capture(repo, "idea")
        repo.git("switch", "-c", "fix")
        me.capture(repo, "-> step")
        assert note_and_step(me.card(repo)) == ("idea", "step")

    def test_a_retired_note_stays_behind(self, me, repo):
        me.capture(repo, "idea")
        me.done(repo)
        repo.git("switch", "-c", "fix")
        me.leave(repo)
        assert me.note(repo) is None

    def test_a_branch_started_from_elsewhere_gets_no_note(self, me, repo):
        repo.git("switch", "-c", "fix")
        repo.commit("Try")
        me.capture(repo, "idea")
        repo.git("switch", "-c", "unrelated", "main")
        me.leave(repo)
        assert me.note(repo) is None

    def test_a_note_typed_later_on_the_old_branch_does_not_come_along(self, me, clock, repo):
        repo.git("switch", "-c", "fix")
        repo.git("switch", "main")
        clock.advance(60)
        me.capture(repo, "about main")
        repo.git("switch", "fix")
        me.leave(repo)
        assert me.note(repo) is None


MERGES = {
    "fast-forward": [("merge", "--ff-only", "fix")],
    "merge commit": [("merge", "--no-ff", "fix")],
    "squash": [("merge", "--squash", "fix"), ("commit", "-m", "Fix")],
    "rebase": [("commit", "--allow-empty", "-m", "Other"), ("cherry-pick", "main..fix")],
}


def merge(repo, how="merge commit"):
    repo.git("switch", "main")
    for command in MERGES[how]:
        repo.git(*command)


class TestMerging:
    @pytest.fixture
    def fix(self, me, repo):
        """On the branch `fix`, which has a note and two commits."""
        repo.commit("Add a list", {"list.txt": numbered_lines(30)})
        repo.git("switch", "-c", "fix")
        repo.commit("Try", {"list.txt": "first\n" + numbered_lines(30)})
        me.capture(repo, "idea -> step")
        repo.commit("Finish", {"b.py": "y = 1\n"})
        return repo

    @pytest.mark.parametrize("how", MERGES)
    def test_a_merge_retires_the_note_and_keeps_it_in_the_history(self, me, fix, how):
        merge(fix, how)
        card = me.card(fix, "fix")
        assert (card.drafted, card.next, card.snapshots[0].hypothesis) == (True, None, "idea")

    @pytest.mark.parametrize("how", ["squash", "rebase"])
    def test_it_counts_though_others_changed_the_same_file_first(self, me, fix, how):
        fix.git("switch", "main")
        fix.commit("Somebody else's", {"list.txt": numbered_lines(31)})
        merge(fix, how)
        assert me.note(fix, "fix") is None

    def test_other_work_on_the_same_files_is_not_a_merge(self, me, fix):
        fix.git("switch", "main")
        fix.commit("Somebody else's", {"list.txt": numbered_lines(31), "b.py": "y = 1\n"})
        assert me.note(fix, "fix") == "idea"

    def test_merging_only_some_of_the_commits_keeps_the_note(self, me, fix):
        fix.git("switch", "main")
        fix.git("merge", "fix~1")
        assert me.note(fix, "fix") == "idea"

    def test_merging_the_default_branch_in_keeps_the_note(self, me, fix):
        fix.git("switch", "main")
        fix.commit("Other", {"c.py": "z = 1\n"})
        fix.git("switch", "fix")
        fix.git("merge", "main")
        assert me.note(fix) == "idea"

    @pytest.mark.parametrize("catch_up", ["status", "merge main", "rebase main"])
    def test_a_branch_with_no_commits_of_its_own_is_not_merged(self, me, repo, catch_up):
        repo.git("switch", "-c", "fix")
        me.capture(repo, "idea")
        repo.git("switch", "main")
        repo.commit("Other", {"c.py": "z = 1\n"})
        repo.git("switch", "fix")
        repo.git(*catch_up.split())
        assert me.note(repo) == "idea"

    def test_a_note_on_the_default_branch_survives_a_push(self, me, repo, tmp_path):
        repo.git("switch", "--detach")
        clone = repo.clone(tmp_path / "clone", "--branch=main")
        me.capture(clone, "idea")
        clone.commit("Try", {"a.py": "x = 1\n"})
        clone.git("push")
        assert me.note(clone) == "idea"

    def test_the_next_snapshot_records_the_merge_for_good(self, me, engine, fix):
        noted = me.card(fix).snapshots[0].id
        merge(fix)
        fix.git("switch", "fix")
        me.leave(fix)
        assert show(engine, noted).snapshot.note.retired_by == "merge"

    def test_a_note_typed_after_the_merge_stands(self, me, fix):
        merge(fix)
        fix.git("switch", "fix")
        me.capture(fix, "follow up")
        fix.git("switch", "main")
        fix.commit("Other")
        assert me.note(fix, "fix") == "follow up"

    def test_a_note_typed_after_the_merge_stands_though_its_snapshot_is_older(self, me, fix):
        me.leave(fix)
        merge(fix)
        fix.git("switch", "fix")
        me.answer(me.leave(fix), "follow up")
        assert me.note(fix) == "follow up"

    def test_a_next_step_does_not_revive_a_merged_hypothesis(self, me, fix):
        merge(fix)
        fix.git("switch", "fix")
        me.capture(fix, "-> tell the team")
        assert (me.note(fix), me.card(fix).next) == (None, "tell the team")

    def test_a_merged_note_does_not_come_along_to_a_new_branch(self, me, fix):
        merge(fix)
        fix.git("switch", "fix")
        fix.git("switch", "-c", "sequel")
        me.leave(fix)
        assert me.note(fix) is None

    def test_a_fork_goes_by_its_upstreams_default_branch(self, me, repo, tmp_path):
        repo.git("branch", "-m", "stable")
        mine = repo.clone(tmp_path / "mine", "--origin=upstream")
        mine.git("remote", "add", "origin", "git@example.com:ada/shop.git")
        mine.git("switch", "-c", "fix")
        mine.commit("Try", {"a.py": "x = 1\n"})
        me.capture(mine, "idea")
        repo.git("pull", "--no-rebase", "--no-ff", str(mine.path), "fix")
        assert me.note(mine) == "idea"
        mine.git("fetch", "upstream")
        assert me.note(mine) is None

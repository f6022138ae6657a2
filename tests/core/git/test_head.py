"""Snapshots in the middle of one of git's operations."""

import os
import re
from pathlib import Path

import pytest

from tests.support.repos import Repo


def diverge(repo):
    """Leaves `fix` checked out, in conflict with `main`."""
    repo.git("branch", "fix")
    repo.commit("Theirs", {"README.md": "theirs\n"})
    repo.git("switch", "fix")
    repo.commit("Mine", {"README.md": "mine\n"})


@pytest.mark.parametrize("command", ["rebase", "rebase --apply", "merge", "cherry-pick"])
def test_a_conflict_is_filed_under_the_branch_being_worked_on(me, repo, command):
    diverge(repo)
    me.capture(repo, "before")
    repo.git(*command.split(), "main", check=False)
    saved, card = me.capture(repo), me.card(repo)
    assert (card.place.branch.name, card.state, card.hypothesis) == ("fix", command.split()[0], "before")
    assert [(file.path, file.status) for file in card.files] == [("README.md", "conflicted")]
    assert saved.draft == "Resolving conflicts in README.md"
    assert "+<<<<<<<" in me.diff(saved)


def test_a_note_typed_during_a_rebase_is_there_after_it(me, repo):
    diverge(repo)
    repo.git("rebase", "main", check=False)
    me.capture(repo, "keep both")
    repo.commit("Both", {"README.md": "both\n"})
    repo.git("rebase", "--continue")
    card = me.card(repo)
    assert (card.hypothesis, card.state) == ("keep both", None)


def test_a_bisect_is_filed_under_the_branch_it_began_on(me, repo):
    for number in range(4):
        repo.commit(f"Step {number}")
    repo.git("bisect", "start", "HEAD", "HEAD~4")
    saved = me.capture(repo)
    assert (saved.branch, saved.state, saved.draft) == ("main", "bisect", "Bisecting, now at: Step 1")


def test_a_rebase_in_one_worktree_is_not_the_state_of_another(me, repo, tmp_path):
    side = repo.worktree(tmp_path / "side", "side")
    diverge(side)
    side.git("rebase", "side", check=False)
    assert (me.capture(side).state, me.capture(repo).state) == ("rebase", None)


def test_a_sha256_repository_works_before_and_after_its_first_commit(me, tmp_path):
    repo = Repo.empty(tmp_path / "modern", "--object-format=sha256")
    repo.write({"a.py": "x = 1\n"})
    repo.git("add", "a.py")
    assert "+x = 1" in me.diff(me.capture(repo, "idea"))
    repo.commit("Start")
    assert me.note(repo) == "idea"


class TestReftable:
    @pytest.fixture
    def repo(self, tmp_path, monkeypatch):
        version = re.findall(r"\d+", Repo(tmp_path).git("version"))
        if (int(version[0]), int(version[1])) < (2, 45):
            if not (newer := os.getenv("WHEREWASI_TEST_NEW_GIT")):
                pytest.skip("reftable needs git 2.45; name one in WHEREWASI_TEST_NEW_GIT")
            monkeypatch.setenv("PATH", str(Path(newer).parent), prepend=os.pathsep)
        return Repo.new(tmp_path / "shop", "--ref-format=reftable")

    def test_a_note_comes_along_survives_a_rename_and_retires_on_merging(self, me, repo):
        me.capture(repo, "idea")
        repo.git("switch", "-c", "fix")
        repo.write({"a.py": "x = 1\n"})
        assert "+x = 1" in me.diff(me.capture(repo))
        repo.git("branch", "-m", "bugfix")
        repo.commit("Try")
        assert me.note(repo) == "idea"
        repo.git("switch", "main")
        repo.git("merge", "bugfix")
        assert me.note(repo, "bugfix") is None

    def test_a_reused_name_starts_clean(self, me, repo):
        repo.git("switch", "-c", "fix")
        repo.commit("Try")
        me.capture(repo, "idea")
        repo.git("switch", "main")
        repo.git("branch", "-D", "fix")
        repo.git("switch", "-c", "fix")
        assert me.card(repo).snapshot_count == 0

    @pytest.mark.parametrize("command", ["rebase", "merge", "cherry-pick"])
    def test_the_operation_under_way_is_seen(self, me, repo, command):
        diverge(repo)
        repo.git(command, "main", check=False)
        saved = me.capture(repo)
        assert (saved.branch, saved.state) == ("fix", command)

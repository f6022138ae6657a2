import os
import shutil

import pytest

from tests.support.repos import Repo
from wherewasi.entries.read import list_projects

ORIGIN = "git@example.com:acme/shop.git"


def test_a_subfolder_is_the_same_project(me, repo):
    repo.write({"auth/token.py": "x = 1\n"})
    me.capture(Repo(repo.path / "auth"), "idea")
    card = me.card(repo)
    assert (card.hypothesis, card.files[0].path) == ("idea", "auth/token.py")


def test_two_repositories_with_one_folder_name_share_nothing(me, repo, tmp_path):
    me.capture(repo, "idea")
    assert me.card(Repo.new(tmp_path / "other/shop")).snapshot_count == 0


def test_a_worktree_is_the_same_project_with_its_own_branch(me, repo, tmp_path):
    side = repo.worktree(tmp_path / "side", "side")
    me.capture(side, "on the side")
    assert me.project(side) == me.project(repo)
    assert me.card(side).place.checkout.project.name == "shop"
    assert (me.note(repo), me.note(repo, "side")) == (None, "on the side")


def test_clones_of_one_origin_share_notes_but_not_files(me, repo, tmp_path):
    one, two = repo.clone(tmp_path / "one"), repo.clone(tmp_path / "two")
    one.write({"only-here.py": "x = 1\n"})
    me.capture(one, "idea")
    assert (me.note(two), me.card(two).files) == ("idea", ())
    assert [file.path for file in me.card(one).files] == ["only-here.py"]


def test_one_origin_over_ssh_and_https_is_one_project(me, repo, tmp_path):
    other = repo.clone(tmp_path / "other")
    repo.git("remote", "add", "origin", ORIGIN)
    other.git("remote", "set-url", "origin", "https://ada@example.com/Acme/shop")
    assert me.project(repo) == me.project(other)


def test_a_fork_is_its_own_project(me, repo, tmp_path):
    fork = repo.clone(tmp_path / "fork")
    repo.git("remote", "add", "origin", ORIGIN)
    fork.git("remote", "set-url", "origin", "git@example.com:ada/shop.git")
    fork.git("remote", "add", "upstream", ORIGIN)
    me.capture(repo, "idea")
    assert me.project(fork) != me.project(repo)
    assert me.note(fork) is None


@pytest.mark.parametrize("looked_half_way", [False, True])
def test_a_clone_that_becomes_a_fork_takes_its_history_along(me, repo, tmp_path, looked_half_way):
    mine = repo.clone(tmp_path / "mine")
    me.capture(mine, "idea")
    mine.git("remote", "rename", "origin", "upstream")
    if looked_half_way:
        me.card(mine)
    mine.git("remote", "add", "origin", "git@example.com:ada/shop.git")
    assert me.note(mine) == "idea"
    assert me.project(repo.clone(tmp_path / "theirs")) != me.project(mine)


def test_history_follows_a_moved_folder(me, repo, tmp_path):
    repo.write({"a.py": "x = 1\n"})
    me.capture(repo, "idea")
    card = me.card(Repo(repo.path.rename(tmp_path / "renamed")))
    assert (card.hypothesis, [file.path for file in card.files]) == ("idea", ["a.py"])


def test_history_follows_a_move_through_an_archive_that_rounds_file_times(me, repo, tmp_path):
    repo.git("switch", "-c", "fix")
    me.capture(repo, "idea")
    repo.path.rename(tmp_path / "unpacked")
    for path in (tmp_path / "unpacked").rglob("*"):
        os.utime(path, (int(path.stat().st_mtime),) * 2)
    assert me.note(Repo(tmp_path / "unpacked")) == "idea"


def test_history_follows_a_later_move_that_loses_file_times(me, repo, tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_COMMITTER_DATE", "2024-01-01T12:00:00Z")
    repo.git("switch", "-c", "fix")
    me.capture(repo, "idea")
    moved = shutil.copytree(repo.path, tmp_path / "other-disk", copy_function=shutil.copy)
    shutil.rmtree(repo.path)
    assert me.note(Repo(moved)) == "idea"


def test_history_follows_a_move_before_the_first_commit(me, tmp_path):
    repo = Repo.empty(tmp_path / "new")
    me.capture(repo, "idea")
    assert me.note(Repo(repo.path.rename(tmp_path / "named"))) == "idea"


def test_history_follows_a_moved_worktree(me, repo, tmp_path):
    side = repo.worktree(tmp_path / "side", "side")
    side.write({"a.py": "x = 1\n"})
    me.capture(side, "idea")
    repo.git("worktree", "move", str(side.path), str(tmp_path / "moved"))
    assert [file.path for file in me.card(Repo(tmp_path / "moved")).files] == ["a.py"]


def test_a_copy_does_not_take_the_history_from_the_original(me, repo, tmp_path):
    me.capture(repo, "idea")
    me.card(Repo(shutil.copytree(repo.path, tmp_path / "copy")))
    assert me.note(repo) == "idea"


def test_history_survives_adding_a_remote_and_changing_its_address(me, repo):
    me.capture(repo, "idea")
    repo.git("remote", "add", "origin", ORIGIN)
    assert me.note(repo) == "idea"
    repo.git("remote", "set-url", "origin", "git@example.com:acme/store.git")
    card = me.card(repo)
    assert (card.hypothesis, card.place.checkout.project.name) == ("idea", "store")


def test_two_projects_found_to_have_one_origin_become_one(me, engine, repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    clone.git("remote", "set-url", "origin", ORIGIN)
    me.capture(repo, "older")
    me.capture(clone, "newer")
    repo.git("remote", "add", "origin", ORIGIN)
    assert [moment.hypothesis for moment in me.card(repo).snapshots] == ["newer", "older"]
    [project] = list_projects(engine)
    assert [(branch.name, branch.snapshot_count) for branch in project.branches] == [("main", 2)]


def test_a_new_repository_in_a_reused_folder_starts_clean(me, repo):
    me.capture(repo, "idea")
    shutil.rmtree(repo.path)
    other = Repo.empty(repo.path)
    other.commit("Something else")
    assert me.card(other).snapshot_count == 0


def test_a_moved_repository_keeps_its_history_when_another_takes_its_folder(me, repo, tmp_path):
    me.capture(repo, "about the old one")
    old = Repo(repo.path.rename(tmp_path / "shop-old"))
    new = Repo.empty(repo.path)
    new.commit("Rewrite")
    me.capture(new, "about the new one")
    assert (me.note(old), me.note(new)) == ("about the old one", "about the new one")


def test_a_fresh_clone_in_the_same_folder_keeps_the_history(me, repo, tmp_path):
    clone = repo.clone(tmp_path / "clone")
    me.capture(clone, "idea")
    shutil.rmtree(clone.path)
    assert me.note(repo.clone(clone.path)) == "idea"


def test_a_submodule_is_a_project_of_its_own(me, repo, tmp_path):
    library = Repo.new(tmp_path / "library")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "vendor/library")
    inside = Repo(repo.path / "vendor/library")
    me.capture(inside, "in the library")
    assert (me.note(inside), me.note(repo)) == ("in the library", None)
    assert me.card(inside).place.checkout.project.name == "library"


def test_a_shallow_clone_keeps_its_history_when_it_is_deepened(me, repo, tmp_path):
    repo.commit("Second")
    shallow = repo.clone(tmp_path / "shallow", "--depth=1")
    me.capture(shallow, "idea")
    shallow.git("fetch", "--unshallow")
    assert me.note(shallow) == me.note(repo.clone(tmp_path / "full")) == "idea"

import os
import shutil
import time

import pytest

from tests.support.repos import Repo
from wherewasi.git import stamps
from wherewasi.git.remembering import RememberedRepositories
from wherewasi.git.repository import Repository
from wherewasi.git.status import list_worktree
from wherewasi.model import limits


@pytest.fixture
def shop(repo, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_CONFIG_COUNT")  # which overrides core.excludesFile
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    (tmp_path / "config/git").mkdir(parents=True)
    repo.git("config", "maintenance.auto", "false")
    repo.write({"build/kept.txt": "kept\n", "src/deep/cart.py": "total = 0\n", "! src": "odd\n"})
    (repo.path / "link").symlink_to("README.md")
    repo.commit("Add a cart")
    repo.commit("Ignore the build", {".gitignore": "build/\nnode_modules/\n*.log\n"})
    repo.git("mv", "! src", "renamed")
    repo.write({"node_modules/left/pad.js": "", "logs/today.log": "", "notes.txt": "new\n"})
    repo.write({"cache/.gitignore": "*\n", "cache/data": ""})
    (repo.path / "empty/too").mkdir(parents=True)
    return repo


@pytest.fixture
def look(shop):
    repositories = RememberedRepositories(lambda: 0)
    return lambda: list_worktree(repositories.at(shop.path))


@pytest.fixture
def is_kept(look, commands, monkeypatch):
    """This file system's times are far finer than the two seconds that are allowed for."""
    monkeypatch.setattr(stamps, "_SETTLED_NS", 50_000_000)

    def after_three_looks():
        time.sleep(0.1)
        look(), look(), commands.clear(), look()
        return not commands

    return after_three_looks


def _edit_and_keep_the_time(shop):
    before = (file := shop.path / "src/deep/cart.py").stat()
    file.write_text("total = 10\n")
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))


def _point_the_link_elsewhere(shop):
    (shop.path / "link").unlink()
    (shop.path / "link").symlink_to("notes.txt")


_CHANGES = {
    "an edit of the same size": lambda shop: shop.write({"src/deep/cart.py": "total = 1\n"}),
    "an edit with its old time": _edit_and_keep_the_time,
    "an edit in an ignored folder": lambda shop: shop.write({"build/kept.txt": "changed\n"}),
    "a mode": lambda shop: (shop.path / "src/deep/cart.py").chmod(0o755),
    "a link": _point_the_link_elsewhere,
    "a deleted folder": lambda shop: shutil.rmtree(shop.path / "src/deep"),
    "a file in an empty folder": lambda shop: shop.write({"empty/too/new.py": ""}),
    "a file among ignored ones": lambda shop: shop.write({"logs/read.py": ""}),
    "staging": lambda shop: shop.git("add", "notes.txt"),
    "an ignored .gitignore": lambda shop: shop.write({"cache/.gitignore": ".gitignore\n"}),
    "the repository's excludes": lambda shop: shop.write({".git/info/exclude": "notes.txt\n"}),
    "the user's excludes": lambda shop: shop.write({"../config/git/ignore": "notes.txt\n"}),
}


@pytest.mark.parametrize("change", _CHANGES)
def test_a_change_shows_at_once(shop, look, is_kept, change):
    assert is_kept()
    before = look()
    _CHANGES[change](shop)
    assert before != look() == list_worktree(Repository.at(shop.path))


def test_excludes_that_a_setting_names_count_at_once(shop, look, is_kept, tmp_path):
    shop.git("config", "core.excludesFile", str(excludes := tmp_path / "excludes"))
    assert is_kept()
    excludes.write_text("notes.txt\n")
    assert "notes.txt" not in {each.path for each in look()}


def test_an_index_restored_in_place_counts_at_once(shop, look, is_kept):
    saved = (index := shop.path / ".git/index").read_bytes()
    before = look()
    shop.git("add", "notes.txt")
    assert is_kept()
    index.write_bytes(saved)
    assert look() == before


def test_a_folder_made_later_is_seen_into(shop, look, is_kept):
    assert is_kept()
    shop.write({"later/one.py": ""})
    is_kept()
    shop.write({"later/two.py": ""})
    assert "later/two.py" in {each.path for each in look()}


def test_ignored_files_neither_count_nor_disturb(shop, look, is_kept, commands, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_STATUS_FILES", 30)
    shop.write({f"node_modules/{number}.js": "" for number in range(30)})
    assert is_kept()
    shop.write({"node_modules/more.js": "", "logs/today.log": "a line\n"})
    look()
    assert not commands


def test_a_large_worktree_is_left_to_git(shop, is_kept, monkeypatch):
    monkeypatch.setattr(limits, "KEPT_STATUS_FILES", 30)
    shop.write({f"src/{number}.py": "" for number in range(30)})
    assert not is_kept()


def test_a_worktree_with_a_repository_inside_is_left_to_git(shop, is_kept):
    Repo.new(shop.path / "vendor/library")
    assert not is_kept()


def test_a_file_that_could_change_unseen_is_left_to_git(shop, is_kept):
    os.utime(shop.path / "notes.txt", (soon := time.time() + 3600, soon))
    assert not is_kept()


def test_a_lone_look_runs_git_status_once(look, commands, monkeypatch):
    monkeypatch.setattr(stamps, "_SETTLED_NS", 0)
    look()
    assert commands.count("status") == 1

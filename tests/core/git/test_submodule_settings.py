"""A submodule's `ignore` setting hides none of the commits that move it."""

import pytest

from wherewasi.git.new_commits import list_new_commits, touched_since_forking
from wherewasi.git.repository import Repository
from wherewasi.git.squashes import was_squashed


def _move_library(repo, digit):
    repo.git("update-index", "--add", "--cacheinfo", f"160000,{digit * 40},library")
    repo.git("commit", "--quiet", "--message", f"Move the library to {digit}")
    return repo.git("rev-parse", "HEAD").strip()


@pytest.fixture
def base(repo):
    repo.commit("Name the library", {".gitmodules": '[submodule "library"]\npath = library\nurl = ./it\n'})
    return _move_library(repo, "1")


def _ignore_library(repo):
    repo.git("config", "--file", ".gitmodules", "submodule.library.ignore", "all")


def test_a_commit_that_arrives_names_the_submodule(repo, base):
    tip = _move_library(repo, "2")
    _ignore_library(repo)
    (arrival,) = list_new_commits(Repository.at(repo.path), tip, [base])
    assert [each.path for each in arrival.touches] == ["library"]
    assert touched_since_forking(Repository.at(repo.path), base, tip) == list(arrival.touches)


def test_a_squash_that_leaves_the_submodule_behind_is_no_merge(repo, base):
    repo.commit("Add a cart", {"cart.py": "total = 0\n"})
    tip = _move_library(repo, "2")
    repo.git("reset", "--quiet", "--hard", base)
    repo.commit("Squash the cart alone", {"cart.py": "total = 0\n"})
    _ignore_library(repo)
    assert not was_squashed(Repository.at(repo.path), base, tip, base, "HEAD")
    assert was_squashed(Repository.at(repo.path), base, tip, base, _move_library(repo, "2"))

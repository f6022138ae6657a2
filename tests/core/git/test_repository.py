from pathlib import Path

import pytest

from tests.support.repos import Repo
from wherewasi.git.repository import Repository, normalise_url
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:acme/shop.git",
        "ssh://git@example.com:2222/acme/shop.git/",
        "https://example.com/Acme/Shop",
        "https://ada:p%40ss@example.com/acme/shop.git?token=abc",
        "example.com:/acme/shop",
    ],
)
def test_every_spelling_of_an_address_is_one_origin(url):
    assert normalise_url(url, Path("/")) == "example.com/acme/shop"


def test_a_local_origin_is_the_same_by_path_and_by_url(tmp_path):
    folder = tmp_path / "my shop"
    spellings = (folder.as_uri(), "../my shop/.git", str(folder))
    assert {normalise_url(url, tmp_path / "clone") for url in spellings} == {str(folder)}


def test_a_shorthand_for_a_host_is_expanded(repo):
    repo.git("config", "url.https://example.com/.insteadOf", "ex:")
    repo.git("remote", "add", "origin", "ex:acme/shop")
    assert Repository.at(repo.path).origin == "example.com/acme/shop"


def test_a_hooks_environment_does_not_lead_to_another_repository(repo, tmp_path, monkeypatch):
    other = Repo.new(tmp_path / "other")
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    assert Repository.at(repo.path).git_dir == repo.path / ".git"


def test_a_bare_repository_is_refused_but_its_worktrees_are_not(repo, tmp_path):
    bare = repo.clone(tmp_path / "bare.git", "--bare")
    with pytest.raises(InvalidError, match="bare repository"):
        Repository.at(bare.path)
    assert Repository.at(bare.worktree(tmp_path / "side", "side").path).name == "shop"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(NotFoundError, match="nowhere"):
        Repository.at(tmp_path / "nowhere")


def test_a_format_that_git_cannot_read_asks_for_a_newer_git(repo):
    repo.git("config", "core.repositoryFormatVersion", "1")
    repo.git("config", "extensions.future", "true")
    with pytest.raises(UnavailableError, match="future") as refusal:
        Repository.at(repo.path)
    assert "newer git" in refusal.value.hint


def test_a_git_that_hangs_is_stopped(repo):
    with pytest.raises(UnavailableError, match="was stopped"):
        Repository.at(repo.path).git.run("-c", "alias.hang=!exec sleep 2 >&- 2>&-", "hang", seconds=0.05)

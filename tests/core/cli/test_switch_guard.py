"""`switch` leaves an ignored file that the other branch tracks."""

import pytest

from tests.support.disk import tree
from tests.support.repos import Repo

# What the other branch tracks, and the ignored file that is here.
CLASHES = [(".env", ".env"), (".env", ".env/mine"), (".env/theirs", ".env"), (".env/local", ".env/local")]


def ignore_what_old_tracks(repo, tracked):
    repo.git("switch", "--create", "old")
    repo.commit("Track it", {tracked: "OLD=1\n"})
    repo.git("switch", "main")
    repo.commit("Ignore it", {".gitignore": ".env\n"})


@pytest.mark.parametrize(("tracked", "ignored"), CLASHES)
@pytest.mark.parametrize("name", ["old", "-"])
def test_the_file_and_the_note_are_kept(cli, repo, tracked, ignored, name):
    ignore_what_old_tracks(repo, tracked)
    repo.write({ignored: "MINE=1\n"})
    assert ".env" in cli.error(repo, "switch", name, "-m", "a note")["message"]
    assert (repo.path / ignored).read_text() == "MINE=1\n"
    card = cli.json(repo, "resume")
    assert (card["branch"], card["hypothesis"]) == ("main", "a note")


def test_a_branch_that_only_the_remote_has_is_guarded_too(cli, repo, tmp_path):
    ignore_what_old_tracks(repo, ".env")
    clone = repo.clone(tmp_path / "clone")
    clone.write({".env": "MINE=1\n"})
    cli.error(clone, "switch", "old")
    assert ((clone.path / ".env").read_text(), clone.git("branch", "--list", "old")) == ("MINE=1\n", "")
    (clone.path / ".env").unlink()
    assert cli.json(clone, "switch", "old")["branch"] == "old"


def test_a_new_branch_changes_no_file(cli, repo):
    ignore_what_old_tracks(repo, ".env")
    repo.write({".env/mine": "MINE=1\n"})
    before = tree(repo.path / ".env")
    assert cli.json(repo, "switch", "-c", "new")["branch"] == "new"
    assert tree(repo.path / ".env") == before


@pytest.mark.parametrize(("tracked", "ignored"), CLASHES)
def test_a_file_in_a_submodule_is_kept_where_git_would_recurse(cli, repo, tmp_path, tracked, ignored):
    ignore_what_old_tracks(library := Repo.new(tmp_path / "library"), tracked)
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "lib")
    repo.commit("Add the library")
    repo.git("switch", "--create", "old")
    (inner := Repo(repo.path / "lib")).git("switch", "old")
    repo.commit("Use the old library")
    repo.git("config", "submodule.recurse", "true")
    repo.git("switch", "main")
    inner.write({ignored: "MINE=1\n", "harmless.txt": "stays\n"})
    for name in "old", "-":
        assert f"submodules: lib/{ignored}." in cli.error(repo, "switch", name)["message"]
    (inner.path / ignored).rename(inner.path / "moved")
    assert cli.json(repo, "switch", "old")["branch"] == "old"
    assert (inner.path / tracked).read_text() == "OLD=1\n"

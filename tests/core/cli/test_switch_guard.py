"""`switch` leaves an ignored file that the other branch tracks."""

import pytest

from tests.support.disk import tree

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

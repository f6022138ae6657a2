"""What the user is promised about their repository, their secrets and their data."""

import os
import socket
import stat

import pytest

from tests.support.disk import stored_bytes, tree
from tests.support.repos import Repo
from wherewasi.model.masking.mask import MASK

TOKEN = "gh" + "p_" + "a1B2c3D4e5F6" * 3


def look_in_every_way(cli, repo):
    saved = cli.json(repo, "capture", "idea")
    for command in "watch", "capture", "resume", "log", "projects", "doctor", "done", "unwatch":
        cli.text(repo, command)
    cli.text(repo, "show", saved["id"])


def make_index_stale(repo):
    """git would like to refresh the index now, and must read the file to see that it has not changed."""
    os.utime(repo.path / "README.md", (1000, 1000))


@pytest.mark.parametrize("setting", ["core.untrackedCache", "core.splitIndex"])
def test_not_a_byte_of_the_repository_changes(cli, repo, setting):
    repo.git("config", setting, "true")
    repo.git("switch", "-c", "fix")
    repo.commit("Add", {"a.py": "x = 1\n"})
    repo.write({"a.py": "x = 2\n", "loose.py": "y = 1\n"})
    make_index_stale(repo)
    before, folder_changed = tree(repo.path), (repo.path / ".git").stat().st_mtime_ns
    look_in_every_way(cli, repo)
    assert tree(repo.path) == before
    # A lock file that came and went would show here.
    assert (repo.path / ".git").stat().st_mtime_ns == folder_changed


def test_no_program_named_in_the_repositorys_config_is_run(cli, repo, tmp_path):
    library = Repo.new(tmp_path / "library")
    repo.git("-c", "protocol.file.allow=always", "submodule", "add", str(library.path), "library")
    attributes = "*.md filter=one diff=one\n*.txt filter=a.b=c\n*.py diff=one\n"
    repo.git("switch", "-c", "fix")
    repo.commit("Add", {".gitattributes": attributes, "a.txt": "a\n", "a.py": "a\n"})
    cli.json(repo, "capture", "earlier")
    repo.commit("More", {"a.py": "b\n"})
    witness, program = tmp_path / "ran", tmp_path / "hooks/post-index-change"
    program.parent.mkdir()
    program.write_text(f"#!/bin/sh\necho \"$@\" >> '{witness}'\n")
    program.chmod(0o755)
    for each in (repo, Repo(repo.path / "library")):
        for key in (
            "core.fsmonitor core.pager pager.status diff.external diff.one.command diff.one.textconv "
            "filter.one.clean filter.one.smudge filter.a.b=c.process gpg.program"
        ).split():
            each.git("config", key, f"{program} {key}")
        each.git("config", "core.hooksPath", str(program.parent))
        make_index_stale(each)
    repo.write({"a.txt": "b\n", "a.py": "c\n"})
    cli.json(repo, "resume")
    look_in_every_way(cli, repo)
    assert not witness.exists(), witness.read_text()
    repo.git("status", check=False)
    assert witness.exists()


def test_a_partial_clone_fetches_nothing(cli, repo, tmp_path):
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = repo.clone(tmp_path / "partial", "--filter=blob:none", "--no-checkout")
    before = tree(clone.path)
    cli.json(clone, "capture", "idea")
    assert cli.json(clone, "resume")["hypothesis"] == "idea"
    assert tree(clone.path) == before


def test_no_network_connection_is_opened(cli, repo, monkeypatch):
    families = set()

    class Recorded(socket.socket):
        def __init__(self, family=socket.AF_INET, *rest, **options):
            families.add(family)
            super().__init__(family, *rest, **options)

    monkeypatch.setattr(socket, "socket", Recorded)
    look_in_every_way(cli, repo)
    assert families <= {socket.AF_UNIX}


def test_a_secret_never_reaches_the_disk_wherever_it_was(cli, home, repo):
    repo.git("remote", "add", "origin", f"https://ada:{TOKEN}@example.com/acme/shop.git")
    repo.commit(f"Use {TOKEN}", {"a.py": f'old = "{TOKEN}"\nkept = "{TOKEN}"\n'})
    repo.write({"a.py": f'kept = "{TOKEN}"\nretries = 3\n', "b.py": f"# TODO: rotate {TOKEN}\n"})
    cli.json(repo, "capture")
    cli.json(repo, "capture", "x " * 990 + TOKEN + " y" * 100)
    saved = cli.json(repo, "capture", f"fails with {TOKEN}", "--next", f"revoke {TOKEN}")
    shown = cli.json(repo, "show", saved["id"])
    assert (shown["hypothesis"], "+retries = 3" in shown["diff"]) == (f"fails with {MASK}", True)
    assert TOKEN[:12].encode() not in stored_bytes(home)


def test_a_secret_is_not_half_kept_where_a_draft_is_cut_short(cli, home, repo):
    repo.commit("word " * 22 + TOKEN)
    cli.json(repo, "capture")
    assert TOKEN[:12].encode() not in stored_bytes(home)


def test_a_secret_in_coloured_output_is_masked_in_a_note_and_in_a_file(cli, home, repo):
    output = f"got \x1b[1;31m{TOKEN}\x1b[0m"
    repo.write({"output.txt": output})
    cli.json(repo, "capture", output)
    assert TOKEN[:12].encode() not in stored_bytes(home)


def test_secret_looking_and_ignored_files_are_never_read_in(cli, home, repo):
    repo.commit("Add", {".gitignore": "local/\n", ".env": "first words\n", "deploy.pem": "moved words\n"})
    repo.git("mv", "deploy.pem", "deploy.txt")
    repo.write({".env": "second words\n", "keys/id_rsa": "third words\n", "local/a.txt": "ignored words\n"})
    cli.json(repo, "capture")
    listed = {file["path"]: file["left_out"] for file in cli.json(repo, "resume")["files"]}
    assert listed == {".env": "secret", "keys/id_rsa": "secret", "deploy.txt": "secret"}
    assert b" words" not in stored_bytes(home)


def test_a_file_that_git_encrypts_is_never_read_in(cli, home, repo):
    repo.git("config", "filter.crypt.clean", "tr a-z n-za-m")
    repo.commit("Add", {".gitattributes": "vault/* filter=crypt\n", "vault/a": "first words\n"})
    repo.write({"vault/a": "second words\n", "vault/b": "third words\n"})
    cli.json(repo, "capture")
    assert b" words" not in stored_bytes(home)


def test_the_data_folder_and_its_files_are_owner_only(me, home, repo):
    home.data_dir.mkdir(mode=0o755)
    me.capture(repo, "idea")
    assert stat.S_IMODE(home.data_dir.stat().st_mode) == 0o700
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.data_dir.iterdir()} == {0o600}

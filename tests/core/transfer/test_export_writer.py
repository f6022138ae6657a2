import errno
import json
import os
import stat

import pytest

from tests.support.commands import spawn
from tests.support.repos import Repo
from wherewasi.store import read_all
from wherewasi.transfer.export import export_file


def test_an_export_needs_no_repository_and_is_its_owners_alone(cli, repo, tmp_path):
    cli.text(repo, "capture", "one\u2028line")
    assert cli.json(tmp_path, "export", "all.jsonl") == {"count": 1}
    lines = [json.loads(line) for line in (tmp_path / "all.jsonl").read_text().splitlines()]
    assert (lines[0], lines[-1]) == ({"wherewasi_export": 1}, {"record": "end", "records": len(lines) - 2})
    assert stat.S_IMODE((tmp_path / "all.jsonl").stat().st_mode) == 0o600


def test_the_same_journal_gives_the_same_bytes_to_a_file_and_a_pipe(me, repo):
    me.capture(repo, "Größe")
    assert me.export() == me.export() == spawn(repo.path, "export", "-").out.encode()


def test_one_project_takes_nothing_of_another(me, other, repo, tmp_path):
    blog = Repo.new(tmp_path / "blog")
    for each in (repo, blog):
        each.write({"README.md": f"edit in {each.path.name}\n"})
        me.capture(each, f"note in {each.path.name}")
    me.remember(None, "a global one")
    exported = me.export(only=repo)
    assert b"edit in shop" in exported
    assert b"blog" not in exported
    assert other.take(exported).count == 1


def test_what_is_written_meanwhile_is_not_half_in_it(me, other, repo, monkeypatch):
    me.capture(repo, "before")
    every_revision = read_all.every_revision

    def interrupted(*arguments):
        repo.write({"README.md": "later\n"})
        me.capture(repo, "meanwhile")
        return every_revision(*arguments)

    monkeypatch.setattr(read_all, "every_revision", interrupted)
    assert other.take(me.export()).count == 1


def test_a_failed_export_leaves_the_last_one(cli, tmp_path, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    (folder := tmp_path / "backups").mkdir()
    (folder / "all.jsonl").write_text("the last one")
    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in cli.error(folder, "export", "all.jsonl", "--force")["message"]
    assert [file.read_text() for file in folder.iterdir()] == ["the last one"]


def test_a_link_is_followed(engine, tmp_path):
    (tmp_path / "link").symlink_to("target")
    export_file(engine, tmp_path / "link")
    assert (tmp_path / "link").is_symlink()
    assert (tmp_path / "target").read_text().startswith('{"wherewasi_export"')


@pytest.mark.parametrize("name", ["home/journal.db", "home/journal.db-wal", "link"])
def test_the_journal_is_never_overwritten(cli, repo, home, tmp_path, name):
    cli.text(repo, "capture", "precious")
    (tmp_path / "link").symlink_to(home.store_file)
    assert "the journal itself" in cli.error(tmp_path, "export", name)["message"]
    assert cli.json(repo, "resume")["hypothesis"] == "precious"


def test_a_place_that_cannot_be_written_is_named(cli, tmp_path):
    assert cli.error(tmp_path, "export", "no/such.jsonl")["code"] == "not_found"
    assert "--markdown" in cli.error(tmp_path, "export", ".")["hint"]


@pytest.mark.parametrize("arguments", [(), ("-",), ("a", "--markdown", "b"), ("--markdown", "-")])
def test_wrong_usage(cli, tmp_path, arguments):
    cli.error(tmp_path, "export", *arguments, status=2)

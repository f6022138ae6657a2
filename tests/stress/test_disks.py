"""With no room, or no right to write, each command gives a remedy and nothing is lost."""

import json

import pytest

from tests.stress.disks import read_only, small_disk
from tests.support.commands import Cli
from tests.support.disk import sql
from tests.support.hubs import quiet_home
from wherewasi.system.home import HOME_VARIABLE, Home


@pytest.fixture
def cli(capsys):
    return Cli(capsys)


@pytest.fixture
def leaving(tmp_path):
    with small_disk(tmp_path / "disk") as leaving:
        yield leaving


@pytest.fixture
def home(leaving, tmp_path, monkeypatch):
    monkeypatch.setenv(HOME_VARIABLE, str(folder := tmp_path / "disk/home"))
    return quiet_home(Home.at(folder))


@pytest.fixture
def lines(tmp_path):
    rows = (json.dumps({"text": f"memory {number} {'pad ' * 200}"}) for number in range(100))
    (file := tmp_path / "lines.jsonl").write_text("\n".join(rows))
    return file


def revisions(home):
    assert sql(home.store_file, "PRAGMA integrity_check") == [("ok",)]
    return sql(home.store_file, "SELECT * FROM revisions")


@pytest.mark.parametrize("trouble", ["space", "may write"])
def test_every_write_is_refused_with_a_remedy_and_works_later(cli, repo, home, leaving, lines, trouble):
    saved, before = cli.json(repo, "capture", "idea")["id"], revisions(home)
    writes = [("capture", "later"), ("remember", "a fact"), ("import", lines), ("reindex",), ("repair",)]
    writes.append(("forget", saved, "--yes"))
    with leaving(0) if trouble == "space" else read_only(home.data_dir):
        errors = [cli.error(repo, *command) for command in writes]
        checks = cli.json(repo, "doctor")["checks"]
    for error in errors:
        assert str(home.data_dir) in error["message"]
        assert trouble in error["hint"]
        assert "name another" not in error["hint"].lower()
    assert [(each["ok"], trouble in each["detail"]) for each in checks if each["name"] == "journal"] == [
        (False, True)
    ]
    assert revisions(home) == before
    for command in writes:
        cli.json(repo, *command)


def test_an_import_that_runs_out_of_room_half_way_adds_nothing(cli, repo, home, leaving, lines):
    cli.json(repo, "capture", "idea")
    before = revisions(home)
    with leaving(80_000):
        assert "space" in cli.error(repo, "import", lines)["hint"]
    assert revisions(home) == before
    assert cli.json(repo, "import", lines)["count"] == 100


@pytest.mark.parametrize("command", ["backup", "export"])
def test_a_copy_that_does_not_fit_leaves_the_last_one_whole(cli, repo, home, leaving, lines, command):
    cli.json(repo, "capture", "idea")
    (folder := home.data_dir.with_name("copies")).mkdir()
    cli.json(repo, command, copy := folder / "copy")
    before = copy.read_bytes()
    cli.json(repo, "import", lines)
    with leaving(70_000):
        error = cli.error(repo, command, copy)
    assert (str(copy) in error["message"], "space" in error["hint"]) == (True, True)
    assert {each: each.read_bytes() for each in folder.iterdir()} == {copy: before}

"""How every command starts and fails."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import PROGRAM, spawn
from tests.support.disk import numbered_lines
from wherewasi import __version__
from wherewasi.cli.main import run, wherewasi

IN_A_REPOSITORY = ["capture idea", "resume", "log", "done", "switch main", "hooks install"]


@pytest.mark.parametrize("name", ["wherewasi", "wwi"])
def test_both_names_print_the_version(name):
    printed = subprocess.check_output([Path(PROGRAM).with_name(name), "--version"], text=True)
    assert printed == f"wherewasi {__version__}\n"


def test_help_fits_one_screen_and_leads_to_every_command(cli, tmp_path):
    lines = cli.text(tmp_path, "--help").splitlines()
    assert len(lines) <= 24
    assert max(map(len, lines)) <= 80
    assert "--help-all" in lines[-1]
    listed = {line.split()[0] for line in cli.text(tmp_path, "--help-all").splitlines() if line}
    assert {name for name, each in wherewasi.every_command().items() if not each.hidden} <= listed


def test_every_command_has_help_and_all_but_the_servers_take_json(cli, tmp_path):
    commands = [[name] for name in wherewasi.every_command() if name != "hooks"]
    for command in [*commands, ["hooks", "install"], ["hooks", "uninstall"]]:
        assert ("--json" in cli.text(tmp_path, *command, "--help")) == (command not in (["tray"], ["mcp"]))


@pytest.mark.parametrize("command", IN_A_REPOSITORY)
def test_outside_a_repository_the_error_is_not_found(cli, tmp_path, command):
    error = cli.error(tmp_path, *command.split())
    assert (error["code"], error["message"]) == ("not_found", f"{tmp_path} is not in a git repository.")


def test_without_json_the_cause_and_remedy_go_to_standard_error(tmp_path):
    outcome = spawn(tmp_path, "capture", "idea")
    cause, remedy = outcome.err.splitlines()
    assert (outcome.status, outcome.out) == (1, "")
    assert ("not in a git repository" in cause, "git init" in remedy) == (True, True)


@pytest.mark.parametrize(
    "command", ["captrue", "capture --nope", "show", "log -n 0", "hooks", "completion csh"]
)
def test_wrong_usage_exits_2(cli, repo, command):
    error = cli.error(repo, *command.split(), status=2)
    assert (error["code"], "--help" in error["hint"]) == ("invalid", True)


def test_a_command_acts_on_the_current_folder_unless_told_otherwise(cli, repo, monkeypatch):
    monkeypatch.chdir(repo.path)
    assert run(["capture", "idea"]) == 0
    cli.output.readouterr()
    monkeypatch.chdir(repo.path.parent)
    assert cli.json(Path("shop"))["hypothesis"] == "idea"


def test_a_deleted_current_folder_is_explained_and_another_can_be_named(cli, repo, tmp_path, monkeypatch):
    (gone := tmp_path / "gone").mkdir()
    monkeypatch.chdir(gone)
    gone.rmdir()
    assert "deleted" in cli.error(Path(), "resume")["message"]
    assert cli.json(repo, "resume")["branch"] == "main"


def test_a_folder_whose_name_starts_with_a_tilde_is_only_a_folder(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli.error(Path("~no-such-user"), "resume")["code"] == "not_found"
    assert cli.error(tmp_path, "watch", "~no-such-user")["code"] == "not_found"


def test_two_homes_are_two_users(cli, repo, tmp_path, monkeypatch):
    cli.json(repo, "capture", "idea")
    monkeypatch.setenv("WHEREWASI_HOME", str(tmp_path / "another 100% home?"))
    assert cli.json(repo, "resume")["hypothesis"] is None


@pytest.mark.skipif(sys.platform != "linux", reason="the XDG folders are Linux's")
def test_with_no_home_named_the_platforms_folders_are_used(cli, repo, tmp_path, monkeypatch):
    monkeypatch.delenv("WHEREWASI_HOME")
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    cli.json(repo, "capture")
    assert (tmp_path / "data/wherewasi/journal.db").exists()


def test_a_missing_git_is_explained(repo, tmp_path):
    outcome = spawn(repo.path, "capture", "--json", env=os.environ | {"PATH": str(tmp_path)})
    assert (json.loads(outcome.out)["error"]["message"], outcome.err) == ("git is not on the PATH.", "")


def test_a_reader_that_stops_early_causes_no_complaint(cli, repo):
    repo.write({"a.txt": numbered_lines(20_000)})
    script = f'"$0" show {cli.json(repo, "capture")["id"]} | head -1'
    done = subprocess.run(["sh", "-c", script, PROGRAM], capture_output=True, text=True)
    assert (done.stdout.split()[0], done.stderr) == ("snapshot", "")


def test_a_terminal_that_knows_only_ascii_still_gets_the_card(cli, repo):
    cli.json(repo, "capture", "café idea")
    outcome = spawn(repo.path, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert (outcome.status, "caf? idea" in outcome.out, outcome.out.isascii()) == (0, True, True)


def test_capturing_loads_neither_qt_nor_the_migrations(cli, repo):
    cli.json(repo, "capture")
    imported = spawn(repo.path, "capture", env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}).err
    assert "sqlalchemy" in imported
    assert not any(name in imported for name in ("PySide6", "alembic"))

import io
from pathlib import Path

import pytest

from wherewasi.cli.invocation import Invocation
from wherewasi.sync import known_hubs, machines


@pytest.fixture
def here(tmp_path, cli, sqlite_hub) -> Path:
    assert "as ana" in cli.text(tmp_path, "hub", "join", sqlite_hub.first_invite, "--name", "ana")
    return tmp_path


def test_without_a_hub_each_command_says_how_to_join_one(cli, tmp_path):
    assert "hub join" in cli.text(tmp_path, "hub")
    assert all("hub join" in cli.error(tmp_path, *it)["hint"] for it in (["sync"], ["hub", "link"]))


def test_linking_syncing_and_unlinking(cli, here, sqlite_hub):
    assert "does not sync" in cli.text(here, "sync")
    cli.text(here, "remember", "one thing", "--global")
    sqlite_hub.person("laptop", code=cli.json(here, "hub", "link")["code"])
    assert "Sent 1;" in cli.text(here, "sync")
    assert "last synced" in cli.text(here, "hub")
    (other,) = (each for each in cli.json(here, "hub", "machines")["machines"] if not each["is_this"])
    assert "wwi1." in cli.text(here, "hub", "unlink", other["id"])
    assert cli.text(here, "hub", "machines").endswith("(this one)\n")
    assert cli.json(here, "hub", "recovery")["recovery_code"].startswith("wwi1.")


def test_a_code_can_be_piped(cli, tmp_path, sqlite_hub, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(f"{sqlite_hub.invite()}\r\n".encode())))
    assert cli.json(tmp_path, "hub", "join", "-", "--name", "ana")["name"] == "ana"


def test_renaming(cli, here):
    assert cli.json(here, "hub", "name", "bea") == {"name": "bea", "was": "ana"}
    assert cli.json(here, "hub")["hubs"][0]["name"] == "bea"


def test_a_move_is_kept_only_if_the_hub_answers_there(cli, here, sqlite_hub, home):
    old = sqlite_hub.url
    sqlite_hub.stop()
    sqlite_hub.port = 0
    sqlite_hub.start()
    cli.text(here, "hub", "move", sqlite_hub.url)
    assert cli.error(here, "hub", "move", old)["code"] == "unavailable"
    assert [each.url for each in known_hubs.every(home)] == [sqlite_hub.url]


def test_leaving_needs_a_yes(cli, here):
    assert "--yes" in cli.error(here, "hub", "leave")["hint"]
    cli.text(here, "hub", "leave", "--yes")
    assert cli.json(here, "hub") == {"hubs": []}


@pytest.fixture
def says_no(monkeypatch):
    monkeypatch.setattr(Invocation, "may_ask", True)
    monkeypatch.setattr("click.termui.visible_prompt_func", lambda _: "n")


def test_a_link_code_does_not_pass_for_an_invite(cli, tmp_path, sqlite_hub, home, says_no):
    code = machines.link_code(sqlite_hub.person("stranger")).code
    assert "whole journal" in cli.error(tmp_path, "team", "join", code)["message"]
    assert (cli.run(tmp_path, "hub", "join", code).status != 0, known_hubs.every(home)) == (True, [])
    cli.text(tmp_path, "hub", "join", code, "-y")
    assert known_hubs.personal(home)


def test_an_invite_asks_nothing(cli, tmp_path, sqlite_hub, says_no):
    assert "as ana" in cli.text(tmp_path, "team", "join", sqlite_hub.invite(), "--name", "ana")


def test_a_terminal_is_asked_before_access_ends(cli, here, sqlite_hub, says_no):
    cli.text(here, "hub", "link")
    revoke = ["revoke", "ana", "--database", sqlite_hub.database]
    for words in ["unlink"], ["leave"], ["leave", "--force"], revoke:
        assert cli.run(here, "hub", *words).status != 0
    assert cli.text(here, "hub", "machines").endswith("(this one)\n")
    assert "Unlinked" in cli.text(here, "hub", "unlink", "-y")


def test_doctor_asks_the_hub(cli, here, sqlite_hub):
    def check():
        return next(each for each in cli.json(here, "doctor")["checks"] if each["name"] == "hub")

    assert check()["ok"]
    sqlite_hub.stop()
    assert (check()["ok"], "Cannot reach the hub" in check()["detail"]) == (False, True)

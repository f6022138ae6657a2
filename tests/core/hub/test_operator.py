"""The operator's invites, the list of accounts, revoking, and naming the database."""

import json
import socket
from contextlib import closing

import pytest
from sqlalchemy import inspect

from tests.support import hub_users as users
from wherewasi.hub.database import Database, HubDatabase
from wherewasi.model.errors import ForbiddenError
from wherewasi.model.text import DAY
from wherewasi.sync import all_hubs, machines
from wherewasi.teams import checkpoints, create

_OPENING = (["invite"], ["accounts"], ["revoke", "ana"], ["backup", "hub.backup"])


@pytest.fixture
def operate(cli, hub, tmp_path):
    return lambda *words, how=cli.json: how(tmp_path, "hub", *words, "--database", hub.database)


def teams_by_name(operate):
    found = operate("accounts")["accounts"]
    return {it["name"]: {team["name"]: team["role"] for team in it["teams"]} for it in found}


def test_an_invite_has_its_uses_and_its_days(operate, hub):
    twice, brief = operate("invite", "--uses", "2")["code"], operate("invite", "--days", "1")["code"]
    hub.clock.advance(2 * DAY)
    hub.person("ana", code=twice), hub.person("bo", code=twice)
    for name, code in ("cy", twice), ("di", brief):
        with pytest.raises(ForbiddenError, match="used, has expired"):
            hub.person(name, code=code)
    assert list(teams_by_name(operate)) == ["ana", "bo"]


def test_rotating_withdraws_the_operators_invites_only(operate, hub):
    create.create(ana := hub.person("ana"), "shop")
    old, to_team = operate("invite")["code"], users.invite(ana)
    new = operate("invite", "--rotate")
    assert new["withdrawn"] == 1
    with pytest.raises(ForbiddenError, match="withdrawn"):
        hub.person("bo", code=old)
    hub.person("cy", code=new["code"]), hub.person("di", code=to_team)
    assert teams_by_name(operate) == {"ana": {"shop": "owner"}, "cy": {}, "di": {"shop": "editor"}}


def test_accounts_show_machines_and_what_is_stored(operate, hub, cli):
    assert "No accounts" in operate("accounts", how=cli.text)
    users.second_machine(hub, ana := hub.person("ana"), "desk"), hub.person("bo")
    users.remember(ana, "Round the total last")
    first, second = operate("accounts")["accounts"]
    assert (first["machines"], second["machines"], second["journal_bytes"]) == (2, 1, 0)
    assert first["journal_bytes"] > 0
    assert f"{first['id']}  ana: 2 machines, " in operate("accounts", how=cli.text)


def test_revoking_ends_every_token_and_code_and_keeps_what_was_published(operate, hub):
    create.create(ana := hub.person("ana"), "shop")
    code = users.invite(ana, uses=2)
    users.publish(bo := hub.person("bo", code=code), "Use cents")
    codes = machines.link_code(bo)
    desk = hub.person("desk", code=codes.code)
    assert [each["name"] for each in operate("revoke", "BO")["teams"]] == ["shop"]
    for machine in bo, desk:
        with pytest.raises(ForbiddenError, match="has ended"):
            all_hubs.sync(machine)
    for name, known in ("new", codes.recovery_code), ("again", code):
        with pytest.raises(ForbiddenError, match="withdrawn"):
            hub.person(name, code=known)
    assert users.timeline(ana) == ["Use cents"]
    lines = [(it["actor"], it["action"], it["target"]) for it in checkpoints.audit(ana, users.team_of(ana))]
    assert ("the hub's operator", "remove", "bo") in lines


def test_a_last_owner_needs_a_successor_unless_alone(operate, hub, cli):
    create.create(ana := hub.person("ana"), "solo"), create.create(ana, "shop")
    bo, _ = hub.person("bo", code=users.invite(ana, "viewer", "shop")), hub.person("cy")
    before = teams_by_name(operate)
    for options in (), ("--successor", "cy"), ("--successor", "ana"):
        error = operate("revoke", "ana", *options, how=cli.error)
        assert "last owner of shop" in error["message"]
        assert error["hint"].endswith("members: bo.")
    assert teams_by_name(operate) == before
    said = operate("revoke", "ana", "--successor", "cy", "--successor", "bo", how=cli.text)
    assert "left shop, which bo now owns." in said
    assert teams_by_name(operate) == {"ana": {}, "bo": {"shop": "owner"}, "cy": {}}
    users.publish(bo, "Carry on")


def test_a_closed_account_goes_by_its_id_and_can_be_erased_later(operate, hub, cli):
    machines.link_code(ana := hub.person("ana"))
    users.remember(ana, "Round the total last")
    hub.person(closed := operate("accounts")["accounts"][0]["id"])  # a name that is her id changes nothing
    assert operate("revoke", "ana")["id"] == closed
    assert operate("revoke", "ana", how=cli.error)["code"] == "not_found"
    before = operate("accounts")["accounts"][0]
    operate("revoke", closed, "--erase")
    after, namesake = operate("accounts")["accounts"]
    assert before["journal_bytes"] > after["journal_bytes"] == 0
    assert (after["closed_at"], namesake["closed_at"]) == (before["closed_at"], None)


@pytest.mark.parametrize("words", _OPENING, ids=lambda words: words[0])
def test_a_mistyped_database_makes_no_hub(words, cli, tmp_path, postgres):
    (folder := tmp_path / "here").mkdir()
    for options in (), ("--database", "hbu.db"), ("--database", empty := postgres.new_database()):
        assert "There is no hub in" in cli.error(folder, "hub", *words, *options)["message"]
    assert not [*folder.iterdir(), *tmp_path.rglob("*.db")]
    with closing(Database(empty)) as database, database.reading() as connection:
        assert inspect(connection).get_table_names() == []


def test_an_empty_database_option_is_not_the_default(cli, tmp_path):
    assert "is empty" in cli.error(tmp_path, "hub", "serve", "--database", "", status=2)["message"]


def test_an_invite_needs_the_address_of_a_hub_that_has_served(cli, tmp_path):
    HubDatabase(tmp_path / "hub.db").close()
    assert "never been served" in cli.error(tmp_path, "hub", "invite", "--database", "hub.db")["message"]


@pytest.mark.parametrize(
    "address",
    [
        "postgresql://hub:sesame42@127.0.0.1:{closed}/hub",
        "postgresql://hub:sesame42@127.0.0.1:{open}/missing",
        "postgresql://hub:sesame42@127.0.0.1:{open}/postgres",
        "postgresql://hub@127.0.0.1:{open}/missing?password=sesame42",
        "postgresql://hub:open@sesame42@127.0.0.1:{open}/hub",
        "postgresql://hub:sesame42/hub",
        "postgresql:/hub:sesame42@127.0.0.1:{open}/hub",
        "mysql://hub:sesame42@127.0.0.1:{closed}/hub",
        "hub:sesame42@127.0.0.1:{open}/hub",
        "host=127.0.0.1 password=sesame42",
    ],
)
def test_no_message_holds_the_password(address, cli, tmp_path, postgres):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = address.format(open=postgres.port, closed=unused.getsockname()[1])
        assert "sesame42" not in json.dumps(cli.error(tmp_path, "hub", "accounts", "--database", address))


@pytest.mark.parametrize("command", ["accounts", "backup", "restore"])
def test_nor_does_one_about_an_address_in_the_wrong_place(command, cli, tmp_path):
    error = cli.error(tmp_path, "hub", command, "postgresql://hub:sesame42@127.0.0.1/hub", status=2)
    assert "sesame42" not in json.dumps(error)

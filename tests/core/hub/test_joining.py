from concurrent.futures import ThreadPoolExecutor

import pytest
from msgspec.structs import replace
from sqlalchemy import select

from tests.support.hub_clients import some_id
from wherewasi.hub import schema
from wherewasi.model import limits
from wherewasi.model.errors import ForbiddenError, InvalidError
from wherewasi.model.hub_protocol import PROTOCOL_HEADER, Code
from wherewasi.model.text import DAY
from wherewasi.sync import join_hub


@pytest.fixture
def owner(raw_client):
    return raw_client("ana")


@pytest.fixture
def team_id(owner):
    return owner.create_team("shop")


def knock(client, secret, name="ben", **more):
    return client.post("join", secret=secret, machine_id=client.machine_id, name=name, **more)


def test_the_first_invite_is_offered_only_while_there_is_no_account(hub):
    earlier = hub.first_invite
    hub.stop()
    hub.person("ana", code=hub.start().first_invite)
    with pytest.raises(ForbiddenError):
        hub.person("ben", code=earlier)
    hub.stop()
    assert hub.start().first_invite is None


def test_the_database_holds_no_token_and_no_code(hub, owner, team_id):
    secret = owner.invite(team_id, "editor")
    with hub.hub_database.reading() as connection:
        held = repr([connection.execute(select(each)).all() for each in schema.metadata.sorted_tables])
    assert [each in held for each in (owner.account_id, owner.token, secret)] == [True, False, False]


def test_an_invite_expires(hub, raw_client, owner, team_id):
    secret = owner.invite(team_id, "editor", days=2, uses=5)
    hub.clock.advance(DAY)
    assert knock(raw_client(), secret).status_code == 200
    hub.clock.advance(DAY + 1)
    assert knock(raw_client(), secret, "cy").status_code == 403


def test_rotating_ends_the_other_invites(raw_client, owner, team_id):
    old, new = owner.invite(team_id, "editor"), owner.invite(team_id, "editor", rotate=True)
    assert [knock(raw_client(), each).status_code for each in (old, new)] == [403, 200]


def test_of_those_who_come_at_once_for_one_use_only_one_gets_in(raw_client, owner, team_id):
    secret = owner.invite(team_id, "editor")
    with ThreadPoolExecutor(6) as pool:
        replies = pool.map(lambda number: knock(raw_client(), secret, f"p{number}"), range(6))
        assert sorted(each.status_code for each in replies) == [200] + [403] * 5


def test_a_join_whose_reply_was_lost_can_be_repeated(raw_client, owner, team_id):
    secret, client = owner.invite(team_id, "editor"), raw_client()
    first, again = (knock(client, secret).json() for _ in range(2))
    assert (first["team_id"], again) == (team_id, first)


def test_a_taken_name_does_not_use_the_invite_up(raw_client, owner, team_id):
    secret, client = owner.invite(team_id, "editor"), raw_client()
    assert knock(client, secret, "A\u200bNA").json()["error"]["reason"] == "NAME_TAKEN"
    assert knock(client, secret).status_code == 200


def test_a_removed_member_cannot_come_back_by_the_code_that_they_came_by(raw_client, owner, team_id):
    secret = owner.invite(team_id, "editor", uses=5)
    member = raw_client("ben", secret)
    owner.in_team(team_id, "remove_member", account_id=member.account_id)
    knock(member, secret)
    assert member.call("sync")["teams"] == {}
    assert knock(raw_client(), secret, "ben again").status_code == 403


def test_guessing_is_stopped_whatever_address_the_guesser_claims(hub, raw_client):
    guesser, good = raw_client(), Code.read(hub.invite()).secret
    statuses = [
        knock(guesser, some_id(), headers={"X-Forwarded-For": f"192.0.2.{number}"}).status_code
        for number in range(limits.GUESSES + 1)
    ]
    assert (statuses, knock(guesser, good).status_code) == ([403] * limits.GUESSES + [429], 429)
    hub.clock.advance(limits.GUESS_SECONDS + 1)
    assert knock(guesser, good).status_code == 200


def test_a_forged_receipt_lets_nobody_in(raw_client, owner):
    forger = raw_client()
    receipt = {"account_id": owner.account_id, "name": "ana", "machine_id": some_id(), "seal": some_id()}
    assert [forger.post("readmit", **receipt).status_code, forger.post("sync").status_code] == [401, 401]


def test_a_newer_client_is_told_that_the_hub_needs_an_upgrade(owner, team_id):
    sent = {"team_id": team_id, "request_id": some_id(), "summary": "hello"}
    replies = [
        owner.post("publish", headers={PROTOCOL_HEADER: "2"}, **sent),
        owner.post("publish", mood="glad", **sent),
        owner.post("publish_video", **sent),
    ]
    assert [each.status_code for each in replies] == [426, 400, 404]
    assert all("upgrade" in each.json()["error"]["hint"] for each in replies)
    assert "hello" not in owner.post("sync").text


def test_plain_http_to_another_machine_is_refused_before_anything_is_sent(sqlite_hub, engine):
    code = replace(Code.read(sqlite_hub.invite()), url="http://hub.invalid:8003")
    with pytest.raises(ForbiddenError, match="plain HTTP") as refusal:
        join_hub.join(engine, code.text(), "ana")
    assert "--allow-http" in refusal.value.hint


@pytest.mark.parametrize("pasted", ["`{}`", " “{}”.\r\n", "<{}>", "\ufeff{}"])
def test_a_code_is_read_as_a_chat_app_hands_it_over(pasted):
    code = Code("team", "https://hub.invalid", "abc", some_id())
    wrapped = f"{code.text()[:30]}\n  {code.text()[30:].upper()}"
    assert Code.read(pasted.format(wrapped)) == code


def test_a_code_that_is_cut_short_says_so():
    with pytest.raises(InvalidError, match="not a whole code"):
        Code.read(Code("team", "https://hub.invalid", "abc", some_id()).text()[:-3])

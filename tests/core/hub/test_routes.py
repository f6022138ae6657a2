"""Every route, with every role and as each kind of outsider."""

from dataclasses import dataclass

import pytest

from tests.support.hub_clients import some_id
from wherewasi.hub.dispatch import ACTIONS
from wherewasi.model.hub_protocol import ACTIONS_PATH, hashed

PRIVATE = "quokka"
ROLES = ("viewer", "editor", "owner")
TICKET = {"ticket": "PAY-1"}

# Each action's least role, and a request that is good for one who has it. The content is all the founder's.
IN_A_TEAM = {
    "leave_team": ("viewer", lambda team: {}),
    "note_reading": ("viewer", lambda team: {}),
    "read_audit": ("viewer", lambda team: {}),
    "publish": ("editor", lambda team: {"summary": "news", "supersedes": team.checkpoint}),
    "attach_ticket": ("editor", lambda team: TICKET | {"title": "Pay"}),
    "remember_on_ticket": ("editor", lambda team: TICKET | {"body": "news"}),
    "correct_on_ticket": ("editor", lambda team: TICKET | {"body": "news", "source_ref": "ref"}),
    "delete_on_ticket": ("editor", lambda team: TICKET | {"source_ref": "ref"}),
    "restore_on_ticket": ("editor", lambda team: TICKET | {"source_ref": "ref", "revision": 1}),
    "retract": ("owner", lambda team: {"checkpoint_id": team.checkpoint}),
    "erase_on_ticket": ("owner", lambda team: TICKET | {"source_ref": "ref", "force": True}),
    "set_instructions": ("owner", lambda team: {"instructions": "Be brief."}),
    "invite": ("owner", lambda team: {"hash": hashed(some_id()), "role": "viewer"}),
    "set_role": ("owner", lambda team: {"account_id": team.founder.account_id, "role": "viewer"}),
    "remove_member": ("owner", lambda team: {"account_id": team.founder.account_id}),
    "approve_review": ("owner", lambda team: {"pending_id": team.review}),
    "reject_review": ("owner", lambda team: {"pending_id": team.review}),
}
KEYS = {"replaces": None, "key_id": "k1", "card": ""}
# These act on the caller's own account, and name nobody else's. The last ends it.
ON_MY_ACCOUNT = {
    "set_name": lambda me: {"name": some_id()},
    "create_team": lambda me: {"name": some_id(), "request_id": some_id()},
    "rekey": lambda me: KEYS | {"keyring": {"ring": "", "grants": {me.machine_id: ""}}},
    "offer_link": lambda me: {"key_id": "k1", "hash": hashed(some_id())},
    "list_machines": lambda me: {},
    "close_account": lambda me: {},
}
READING_A_TEAM = ("sync", "wait", "hand_back")
OPEN = ("join", "readmit")
"""test_joining.py has those."""


@dataclass
class Team:
    id: str
    founder: object
    checkpoint: str
    review: str

    def records(self):
        return self.founder.call("sync")["teams"][self.id]["records"]


@pytest.fixture
def people(raw_client):
    names = (*ROLES, "founder", "asker", "removed", "outsider")
    return {name: raw_client(name) for name in names} | {"stranger": raw_client()}


@pytest.fixture
def new_team(people):
    def make():
        founder, asker = people["founder"], people["asker"]
        team_id = founder.create_team(some_id())
        for name, role in (*zip(ROLES, ROLES, strict=True), ("asker", "editor"), ("removed", "owner")):
            people[name].join(name, founder.invite(team_id, role))
        founder.in_team(team_id, "remove_member", account_id=people["removed"].account_id)
        checkpoint = founder.in_team(team_id, "publish", summary=PRIVATE)["id"]
        on_ref = TICKET | {"source_ref": "ref"}
        founder.in_team(team_id, "remember_on_ticket", body=PRIVATE, **on_ref)
        asked = asker.in_team(team_id, "correct_on_ticket", body="better", review=True, **on_ref)
        return Team(team_id, founder, checkpoint, asked["pending_id"])

    return make


def attempt(client, team_id, action, fields):
    return client.post(action, team_id=team_id, request_id=some_id(), **fields)


def test_these_are_all_the_routes():
    assert sorted([*IN_A_TEAM, *ON_MY_ACCOUNT, *READING_A_TEAM, *OPEN]) == sorted(ACTIONS)


def test_whoever_lacks_the_role_is_refused_learns_nothing_and_changes_nothing(people, new_team):
    team = new_team()
    before, wrong = team.records(), []
    for action, (least, fields) in IN_A_TEAM.items():
        refused = dict.fromkeys(ROLES[: ROLES.index(least)], 403)
        for name, status in (refused | {"removed": 404, "outsider": 404, "stranger": 401}).items():
            reply = attempt(people[name], team.id, action, fields(team))
            if reply.status_code != status or PRIVATE in reply.text:
                wrong.append((action, name, reply.status_code))
    assert (wrong, team.records()) == ([], before)


def test_whoever_has_the_role_is_served(people, new_team):
    statuses = {
        (action, role): attempt(people[role], team.id, action, fields(team)).status_code
        for action, (least, fields) in IN_A_TEAM.items()
        for team in [new_team()]
        for role in ROLES[ROLES.index(least) :]
    }
    assert set(statuses.values()) == {200}, statuses


def test_a_team_that_exists_answers_an_outsider_as_one_that_does_not(people, new_team):
    team, outsider = new_team(), people["outsider"]
    real, unreal = (attempt(outsider, each, "read_audit", {}).text for each in (team.id, some_id()))
    assert real == unreal


def test_an_id_from_another_team_is_not_found_even_by_an_owner_of_both(people, new_team):
    team, own = new_team(), people["owner"].create_team("mine")
    before = team.records()
    for action in ("publish", "retract", "set_role", "remove_member", "approve_review", "reject_review"):
        assert attempt(people["owner"], own, action, IN_A_TEAM[action][1](team)).status_code == 404, action
    assert team.records() == before


def test_only_members_read_a_team(people, new_team):
    team = new_team()
    payloads = [each["payload"] for each in team.records()]
    cursor = team.founder.call("sync")["teams"][team.id]["cursor"]
    for name in (*ROLES, "removed", "outsider", "stranger"):
        client, is_member = people[name], name in ROLES
        assert (PRIVATE in client.post("sync", teams={team.id: {}}).text) == is_member
        # An outsider is told to sync whatever the cursor, so it cannot watch the team's head.
        assert (client.post("wait", cursors={team.id: cursor}).json().get("news") is False) == is_member
        # The records from when they were in it do not let a removed member back.
        assert client.post("hand_back", team_id=team.id, payloads=payloads[:6]).is_success == is_member


def test_nobody_can_hand_back_what_the_hub_did_not_write(people, new_team):
    team, viewer = new_team(), people["viewer"]
    before = team.records()
    promoted = next(it["payload"] for it in before if '"viewer"' in it["payload"]).replace("viewer", "owner")
    assert viewer.post("hand_back", team_id=team.id, payloads=[promoted]).status_code == 400
    elsewhere = viewer.create_team("mine")
    assert viewer.post("hand_back", team_id=elsewhere, payloads=[before[-1]["payload"]]).status_code == 400
    assert team.records() == before


def test_the_author_is_the_token_s(people, new_team):
    team, editor = new_team(), people["editor"]
    assert attempt(editor, team.id, "publish", {"summary": "mine", "actor": "founder"}).status_code == 400
    editor.in_team(team.id, "publish", summary="mine")
    assert '"author": "editor"' in team.records()[-1]["payload"]


def test_an_account_s_routes_need_its_token_and_touch_no_other(people, new_team):
    new_team()
    founder, record = people["founder"], {"id": "a", "entry": "a", "stamp": 1, "payload": PRIVATE}
    founder.call("rekey", **ON_MY_ACCOUNT["rekey"](founder))
    founder.call("sync", personal={"key_id": "k1", "records": [record]})
    before = founder.call("list_machines")
    for name in (*ROLES, "removed", "outsider", "stranger"):
        client, status = people[name], 401 if name == "stranger" else 200
        for action, fields in ON_MY_ACCOUNT.items():
            assert PRIVATE not in str(client.post("sync", personal={"key_id": "k1"}).json().get("personal"))
            if action == "close_account" and name != "stranger":
                (own,) = client.call("sync")["teams"].keys() - founder.call("sync")["teams"].keys()
                founder.join("founder", client.invite(own, "owner"))
            assert client.post(action, **fields(client)).status_code == status, (name, action)
        assert client.post("sync").status_code == 401
    assert founder.call("list_machines") == before
    assert PRIVATE in str(founder.call("sync", personal={"key_id": "k1"})["personal"])


def test_no_route_fails_on_a_bad_body_or_answers_without_a_token(hub, raw_client):
    client = raw_client("ana")
    headers = {"Authorization": f"Bearer {client.token}", "Content-Type": "application/json"}
    for action in ACTIONS:
        url = f"{hub.url}{ACTIONS_PATH}/{action}"
        assert client.http.post(url, json={}).status_code == 401
        for body in (b"", b"[]", b"null", b"{", b"\xff", b"[" * 9_000, b'{"name": "\\ud800\\u0000"}'):
            assert client.http.post(url, content=body, headers=headers).status_code == 400, (action, body)

"""What one hub or code says must not reach into what this machine keeps for another."""

import json

import pytest
from msgspec.structs import replace

from tests.support.crews import refusal
from tests.support.hubs import hub_in
from wherewasi.model.errors import UnavailableError
from wherewasi.model.hub_protocol import LINK, OK, REMOVED, REWOUND, Code
from wherewasi.sync import all_hubs, join_hub
from wherewasi.sync.http_transport import HttpTransport
from wherewasi.teams.client import known_teams


@pytest.fixture
def other(tmp_path):
    (tmp_path / "other").mkdir()
    with hub_in(tmp_path / "other") as running:
        yield running


@pytest.mark.parametrize("state", [REWOUND, REMOVED])
def test_a_hub_that_names_another_hubs_team_gets_none_of_it(crew, other, requests, monkeypatch, state):
    ana, send = crew.ana, HttpTransport.send
    team_id, states = ana.team.id, iter([OK, state])
    ana.publish("zebrafinch")
    other.person("ana", ana.engine)

    def claiming(self, action, fields):
        answer = send(self, action, fields)
        if action == "sync" and self._url == other.url and (said := next(states, None)):
            answer["teams"][team_id] = {"state": said, "records": [], "cursor": "", "more": False}
        return answer

    monkeypatch.setattr(HttpTransport, "send", claiming)
    requests.clear()
    faults = [all_hubs.sync_each(ana.engine)[1] for _ in range(2)]
    assert not any(b"zebrafinch" in content for _, content in requests)
    assert "another hub" in faults[0][other.url].message
    assert [each.hub.url for each in known_teams(ana.engine)] == [crew.hub.url]
    crew.hub.stop()
    assert ana.statuses() == {"zebrafinch": "published"}


def test_a_hub_whose_id_ends_like_anothers_gets_a_key_of_its_own(crew, other):
    code = Code.read(other.invite())
    join_hub.join(crew.ana.engine, replace(code, hub_id=f"0{crew.hub.hub_database.id}").text(), "ana")
    assert crew.ana.roles() == {"ana": "owner"}


def test_a_code_that_failed_leaves_nothing_in_the_way_of_the_right_one(sqlite_hub, engine, monkeypatch):
    monkeypatch.setattr("wherewasi.hub.server.is_loopback", lambda _: False)
    sqlite_hub.stop()
    sqlite_hub.start()
    right = Code.read(sqlite_hub.invite())
    assert (
        refusal(join_hub.join, engine, replace(right, fingerprint="0" * 64).text(), "ana")[0] == "forbidden"
    )
    assert join_hub.join(engine, right.text(), "ana").name == "ana"


@pytest.mark.parametrize("key", ["", "abc", "A" * 100])
def test_a_link_code_without_a_whole_key_is_refused(sqlite_hub, engine, key):
    code = replace(Code.read(sqlite_hub.invite()), kind=LINK, key=key)
    assert refusal(join_hub.join, engine, code.text(), "ana")[0] == "invalid"


@pytest.mark.parametrize(
    "damage", [{"name": None}, {"url": 1}, {"teams": []}, {"teams": {"a": None}}, {"receipt": {"seal": "a"}}]
)
def test_a_damaged_list_of_hubs_is_named(crew, home, damage):
    file = home.data_dir / "hubs.json"
    file.write_text(json.dumps({name: it | damage for name, it in json.loads(file.read_text()).items()}))
    with pytest.raises(UnavailableError, match=r"hubs\.json is damaged"):
        known_teams(crew.ana.engine)

"""Writers that commit at once, and a reader who must miss none of them."""

import json
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.hub_clients import some_id
from wherewasi.hub import log
from wherewasi.hub.dispatch import perform


@pytest.fixture
def owner(raw_client):
    return raw_client("ana")


@pytest.fixture
def team_id(owner):
    return owner.create_team("shop")


class Reader:
    def __init__(self, client, team_id):
        self.client, self.team_id, self.cursor, self.summaries = client, team_id, "", []

    def pull(self):
        page = self.client.call("sync", teams={self.team_id: {"cursor": self.cursor}})["teams"][self.team_id]
        bodies = [json.loads(each["payload"])["body"] for each in page["records"]]
        self.summaries += [each["summary"] for each in bodies if "summary" in each]
        self.cursor = page["cursor"]
        return self.summaries


def test_a_reader_among_many_writers_gets_each_write_once(owner, team_id):
    reader, summaries = Reader(owner, team_id), [f"note {number}" for number in range(60)]
    with ThreadPoolExecutor(8) as pool:
        writes = [pool.submit(owner.in_team, team_id, "publish", summary=each) for each in summaries]
        while not all(each.done() for each in writes):
            reader.pull()
    assert sorted(reader.pull()) == sorted(summaries)


def test_a_slow_commit_is_not_passed_by_a_later_one(hub, owner, team_id, monkeypatch):
    numbered, may_commit, append = threading.Event(), threading.Event(), log.append

    def stalled(connection, space_id, head, offered):
        done = append(connection, space_id, head, offered)
        if "slow" in offered[0].payload:
            numbered.set()
            may_commit.wait(60)
        return done

    def publish(summary):
        sent = {"team_id": team_id, "request_id": some_id(), "summary": summary}
        return perform(hub.hub_database, owner.token, "publish", sent)

    monkeypatch.setattr(log, "append", stalled)
    reader = Reader(owner, team_id)
    with ThreadPoolExecutor(2) as pool:
        pool.submit(publish, "slow")
        assert numbered.wait(60)
        later = pool.submit(publish, "later")
        with pytest.raises(TimeoutError):
            later.result(0.3)
        meanwhile = list(reader.pull())
        may_commit.set()
    assert (meanwhile, reader.pull()) == ([], ["slow", "later"])


def test_a_request_that_is_repeated_even_at_once_is_carried_out_once(owner, team_id):
    request = {"request_id": some_id(), "summary": "once"}
    with ThreadPoolExecutor(4) as pool:
        ids = {
            each["id"] for each in pool.map(lambda _: owner.in_team(team_id, "publish", **request), range(4))
        }
    assert (len(ids), Reader(owner, team_id).pull()) == (1, ["once"])


def test_a_long_poll_ends_with_a_teammate_s_write(owner, team_id):
    (reader := Reader(owner, team_id)).pull()
    asking = {"cursors": {team_id: reader.cursor}}
    assert owner.call("wait", seconds=0.2, **asking) == {"news": False}
    with ThreadPoolExecutor(1) as pool:
        waiting = pool.submit(owner.call, "wait", seconds=25, **asking)
        owner.in_team(team_id, "publish", summary="news")
        assert waiting.result() == {"news": True}

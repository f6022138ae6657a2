"""Teammates' checkpoints are news by when they arrive, and a blocker stays until it is dealt with."""

import sqlite3
from contextlib import closing

import pytest

from tests.support.crews import Mate, refusal
from wherewasi.model import limits
from wherewasi.sync import all_hubs, team_copy
from wherewasi.sync.hub_client import HubClient
from wherewasi.teams import checkpoints, create
from wherewasi.teams.acknowledge import acknowledge
from wherewasi.teams.card_checkpoints import TeamNews, read_team_news

BRANCH = "PAY-7-cache"
HERE = {"repository": "git.example/acme/shop", "branch": BRANCH}


@pytest.fixture
def shop(repo):
    repo.git("remote", "add", "origin", "git@git.example:acme/shop.git")
    repo.git("switch", "--quiet", "-c", BRANCH)
    return repo


@pytest.fixture
def ben(crew):
    return crew.add("ben")


def read(me, repo):
    card = me.card(repo)
    news = read_team_news(me.engine, card.place, card.left_at)
    assert news.checkpoints == card.team_checkpoints
    return news


def said(found):
    return [each.said.summary for each in found]


def synced(me, repo):
    all_hubs.sync(me.engine)
    return said(read(me, repo).checkpoints)


def copy_of(me, mate):
    return me.engine.home.data_dir / f"team-{mate.team.id}.db"


def test_what_syncs_after_my_snapshot_is_news_until_the_next(ben, me, shop):
    ben.publish("Use Kafka", **HERE)
    me.capture(shop, "stale cache")
    assert synced(me, shop) == ["Use Kafka"]
    me.capture(shop, "not the cache")
    assert synced(me, shop) == []


def test_reading_the_team_again_does_not_make_old_checkpoints_new(crew, ben, me, shop):
    ben.publish("Use Kafka", **HERE)
    all_hubs.sync(me.engine)
    me.capture(shop, "stale cache")
    with closing(sqlite3.connect(copy_of(me, crew.ana))) as copy, copy:
        assert copy.execute("DELETE FROM meta WHERE key = 'team_bookmark'").rowcount == 1
    assert synced(me, shop) == []


def test_a_copy_with_no_times_of_arrival_goes_by_when_they_were_written(crew, ben, me, shop):
    ben.publish("an old blocker", "blocker", **HERE)
    ben.publish("old", **HERE)
    me.capture(shop, "stale cache")
    ben.publish("new", **HERE)
    all_hubs.sync(me.engine)
    with closing(sqlite3.connect(copy_of(me, crew.ana))) as copy, copy:
        assert copy.execute("DELETE FROM meta WHERE key LIKE 'arrived %'").rowcount == 3
    assert synced(me, shop) == ["an old blocker", "new"]


def test_a_blocker_leads_and_outlasts_notes_and_later_checkpoints(crew, ben, me, shop, monkeypatch):
    monkeypatch.setattr(limits, "CARD_CHECKPOINTS", 3)
    ben.publish("on the ticket", "blocker", ticket="PAY-7")
    ben.publish("on the branch", "blocker", **HERE)
    ben.publish("elsewhere", "blocker", repository="git.example/acme/blog", branch=BRANCH)
    crew.ana.publish("my own", "blocker", **HERE)
    me.engine.now.advance(90 * 86_400)
    me.capture(shop, "stale cache")
    for number in range(4):
        ben.publish(f"step {number}", **HERE)
    assert synced(me, shop) == ["on the branch", "on the ticket", "step 3"]
    assert said(read(me, shop).blockers) == ["on the branch", "on the ticket"]
    monkeypatch.setattr(limits, "CARD_CHECKPOINTS", 1)
    assert synced(me, shop) == ["on the branch", "on the ticket"]


def test_a_blocker_goes_when_superseded_from_anywhere_or_retracted(ben, me, shop):
    blocker = ben.publish("Stop", "blocker", **HERE)
    middle = ben.publish("Fixed", branch="main", supersedes=blocker)
    last = ben.publish("Released", branch="main", supersedes=middle)
    ben.do(checkpoints.retract, middle)
    assert synced(me, shop) == []
    ben.do(checkpoints.retract, last)
    assert synced(me, shop) == ["Stop"]
    ben.do(checkpoints.retract, blocker)
    assert synced(me, shop) == []


def test_acknowledging_asks_no_hub_and_outlasts_the_copy(crew, ben, me, shop, monkeypatch):
    blocker = ben.publish("Stop", "blocker", **HERE)
    assert synced(me, shop) == ["Stop"]
    with monkeypatch.context() as offline:
        offline.delattr(HubClient, "call")
        for part in (blocker[:-2].upper(), blocker[-8:]):
            assert acknowledge(me.engine, part) == {"id": blocker, "team": "crew"}
    assert read(me, shop) == TeamNews((), (), ())
    team_copy.discard(me.engine.home, crew.ana.team.id)
    assert synced(me, shop) == []
    assert ben.statuses() == {"Stop": "published"}
    ben.publish("Still stop", "blocker", supersedes=blocker, **HERE)
    assert synced(me, shop) == ["Still stop"]


def test_an_id_must_name_one_checkpoint(crew, me, monkeypatch):
    monkeypatch.setattr("wherewasi.teams.checkpoints.SHORTEST_ID", 2)
    first = crew.ana.publish("one")
    crew.ana.publish("two")
    assert refusal(acknowledge, me.engine, first[:2])[0] == "invalid"
    for wrong in ("", "%", "z" * 26, crew.ana.team.id):
        assert refusal(acknowledge, me.engine, wrong) == ("not_found", "CHECKPOINT_NOT_FOUND")


def test_a_team_that_cannot_be_read_is_named_and_hides_no_other(ben, me, shop):
    other = Mate(me.engine, create.create(me.engine, "other").name)
    blocker = ben.publish("Stop", "blocker", **HERE)
    all_hubs.sync(me.engine)
    copy_of(me, other).write_bytes(b"rubbish" * 1_000)
    news = read(me, shop)
    assert (said(news.blockers), news.unread) == (
        ["Stop"],
        ("Your copy of the team other could not be read.",),
    )
    assert acknowledge(me.engine, blocker)["id"] == blocker
    copy_of(me, other).unlink()
    assert read(me, shop).unread == ("The team other has not been synced to this machine yet.",)
    (me.engine.home.data_dir / "hubs.json").write_text("rubbish")
    assert read(me, shop).unread == ("The list of your teams could not be read.",)


def test_no_team_or_a_new_one_leaves_nothing_unread(me, shop):
    assert read(me, shop) == TeamNews((), (), ())
    create.create(me.engine, "alone")
    assert read(me, shop) == TeamNews((), (), ())


def test_a_team_just_joined_is_read_whole(crew, ben, me, shop):
    assert read_team_news(ben.engine, me.card(shop).place, None).unread == ()


def test_a_briefing_has_the_blocker_only_as_a_teammates_words(me, cli, shop, ben):
    ben.publish("Staging is down", type="blocker", **HERE)
    all_hubs.sync(me.engine)
    briefing = cli.text(shop, "briefing")
    assert (briefing.count("Staging is down"), "team acknowledge" in briefing) == (1, False)
    assert "A blocker from your team stands" in briefing

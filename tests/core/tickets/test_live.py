"""Live mode: its states, its hint, and its long polls."""

import threading
from contextlib import closing

import pytest

from tests.support.commands import PATIENCE_SECONDS
from tests.support.crews import Mate, refusal
from tests.support.tickets import KEY, Worker, workers
from wherewasi.model import limits
from wherewasi.model.ticket_memories import TICKET_MEMORY
from wherewasi.teams import create, members
from wherewasi.teams.client import Team, opened
from wherewasi.tickets import live_mode, long_poll
from wherewasi.tickets.live_mode import AGENT, TERMINAL
from wherewasi.tickets.live_rules import Live, compliance


def session(worker):
    return worker.mate.do(live_mode.status, worker.key)["sessions"][0]


def bodies(updates):
    return [each["body"] for each in updates["memories"]]


@pytest.fixture
def polling(monkeypatch):
    """Released as each long poll begins."""
    begun, wait = threading.Semaphore(0), Team.wait
    monkeypatch.setattr(Team, "wait", lambda *given: begun.release() or wait(*given))
    return begun


def test_it_warns_sleeps_wakes_and_stops(crew, clock):
    (ana,) = workers(crew)
    assert (session(ana)["mode"], "team_start" in ana.recall()["agent_action"]) == ("none", True)
    for operation in (live_mode.touch, live_mode.wake):
        assert refusal(ana.do, operation, AGENT) == ("not_found", "NOT_LIVE")
    started = ana.do(live_mode.start, AGENT, 1, 0.5)
    assert (started["compliance"]["research_ok"], "team_remember" in started["agent_action"]) == (True, True)
    for activity in (lambda: ana.remember("found"), ana.recall, lambda: ana.do(live_mode.touch, AGENT)):
        clock.advance(1_600)
        assert "sleep_warning_at" in session(ana)
        activity()
        assert "sleep_warning_at" not in session(ana)
    assert session(ana)["compliance"]["agent_action"] is None
    clock.advance(1_600)
    ana.do(long_poll.next_updates, AGENT, 0)
    clock.advance(201)
    hint = ana.recall()["compliance"]
    assert (hint["mode"], hint["research_ok"], "Ask the user" in hint["agent_action"]) == (
        "sleep",
        False,
        True,
    )
    assert ana.do(live_mode.touch, AGENT)["session"]["mode"] == "active"
    Worker(ana.mate, "PAY-2").do(live_mode.start, AGENT)
    assert [it["mode"] for it in ana.mate.do(live_mode.stop, None)["sessions"]] == ["stopped"] * 2
    assert refusal(ana.do, live_mode.touch, AGENT) == ("not_found", "NOT_LIVE")
    woken = ana.do(live_mode.wake, AGENT)["session"]
    kept = ("mode", "poll_interval_sec", "idle_timeout_sec", "initial_memory_count")
    assert [woken[name] for name in kept] == ["active", 2, 1_800, 1]
    for times in ((0, 1), (5, -1), (float("nan"), 1), (5, float("inf"))):
        assert refusal(ana.do, live_mode.start, AGENT, *times)[0] == "invalid"


def test_research_is_not_in_order_before_a_recall():
    hint = compliance(KEY, Live(1, 1, 5, 60), 2)
    assert (hint["research_ok"], "team_recall" in hint["agent_action"]) == (False, True)


def test_each_reader_is_told_once_of_each_write_by_a_teammate(crew, monkeypatch):
    ana, bo = workers(crew, "bo")
    bo.remember("before", "old")
    ana.do(live_mode.start, AGENT)
    for body in ("one", "two", "three"):
        bo.remember(body)
    ana.remember("my own")
    Worker(bo.mate, "PAY-2").remember("elsewhere")
    monkeypatch.setattr(limits, "TICKET_LISTED", 2)
    told = [bodies(ana.do(live_mode.touch, AGENT)) for _ in range(3)]
    assert told == [["one", "two"], ["three"], []]
    polls = ana.do(long_poll.follow, TERMINAL, 0)
    assert [body for updates in polls for body in bodies(updates)] == ["one", "two", "three"]
    bo.delete("old")
    assert [it["deleted"] for it in ana.do(live_mode.touch, AGENT)["memories"]] == [True]


def test_a_listener_brings_a_write_by_long_poll_and_ends_at_sleep(crew, clock, polling):
    ana, bo = workers(crew, "bo")
    ana.do(live_mode.start, AGENT, limits.LONG_POLL_SECONDS)
    assert not session(ana)["listening"]
    thread = ana.do(long_poll.listen)
    assert (ana.do(long_poll.listen), session(ana)["listening"]) == (thread, True)
    assert polling.acquire(timeout=PATIENCE_SECONDS)
    bo.remember("news", "r")
    assert polling.acquire(timeout=PATIENCE_SECONDS)
    with opened(ana.engine, ana.mate.team) as team:
        assert [each.body["text"] for each in team.replica.listed(TICKET_MEMORY)] == ["news"]
    clock.advance(limits.LIVE_IDLE_SECONDS)
    bo.delete("r")
    thread.join(PATIENCE_SECONDS)
    assert not ana.do(live_mode.touch, AGENT)["session"]["listening"]


def test_following_outlasts_the_hub_but_not_the_membership(crew):
    ana, bo = workers(crew, "bo")
    bo.do(live_mode.start, TERMINAL)
    impatient = threading.Event()
    impatient.wait = lambda _: False
    with closing(bo.do(long_poll.follow, TERMINAL, stop=impatient)) as polls:
        assert not next(polls)["stale"]
        crew.hub.stop()
        assert [next(polls)["stale"] for _ in range(2)] == [True, True]
        crew.hub.start()
        ana.remember("meanwhile")
        assert bodies(next(polls)) == ["meanwhile"]
        ana.mate.do(members.remove, "bo")
        assert refusal(next, polls) == ("not_found", "PROJECT_NOT_FOUND")


def test_with_no_hub_a_wait_does_not_spin(engine, notes, polling):
    create.create(engine, "crew")
    me = Worker(Mate(engine))
    me.do(live_mode.start, TERMINAL)
    assert bodies(me.do(long_poll.next_updates, TERMINAL, 0.3)) == []
    assert sum(polling.acquire(blocking=False) for _ in range(3)) < 3

"""Starting, waking, touching and stopping live mode. Its state is shared by this machine's processes."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

from msgspec.structs import asdict, replace

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError
from wherewasi.model.text import HOUR
from wherewasi.model.ticket_memories import TICKET_MEMORY, living
from wherewasi.system.files import lock
from wherewasi.teams.client import KnownTeam, Team, opened
from wherewasi.tickets import local_state, read, replies
from wherewasi.tickets.live_rules import Live, begun, session_shape
from wherewasi.tickets.local_state import LIVE, changing, live_in, live_of
from wherewasi.tickets.open_ticket import Ticket, entries, freshness, memory_shapes, reading

TERMINAL, AGENT = "terminal", "agent"
"""Readers. Each is told of a write once, so that neither takes the other's news."""
IDLE_HOURS = limits.LIVE_IDLE_SECONDS / HOUR


def start(
    engine: Engine,
    ticket: Ticket,
    reader: str,
    poll_seconds: float = limits.LIVE_POLL_SECONDS,
    idle_hours: float = IDLE_HOURS,
) -> replies.Started:
    """It counts as a recall, and writes nothing to the team."""
    live = begun(engine.now(), poll_seconds, idle_hours)
    with reading(engine, ticket.team) as (team, source):
        everything = entries(team, TICKET_MEMORY, ticket.key)
        memories = living(everything)
        with changing(team, LIVE) as table:
            table[ticket.key] = asdict(replace(live, initial_memory_count=len(memories)))
        # The other reader keeps its place, if it has one.
        for each in (TERMINAL, AGENT):
            with changing(team, _seen(each, ticket.key)) as seen:
                if each == reader or "revisions" not in seen:
                    seen["revisions"] = {it.entry_id: it.id for it in everything}
        recalled = read.recalled(team, ticket.key, source, memories)
        return {**recalled, "session": session(team, ticket.key)}


def wake(engine: Engine, ticket: Ticket, reader: str) -> replies.Started:
    """Starts again, with the times that it had."""
    with opened(engine, ticket.team) as team:
        live = started(live_of(team, ticket.key), ticket.key)
    return start(engine, ticket, reader, live.poll_seconds, live.idle_seconds / HOUR)


def touch(engine: Engine, ticket: Ticket, reader: str) -> replies.News:
    """Also wakes one that sleeps."""
    with opened(engine, ticket.team) as team:
        with changing(team, LIVE) as table:
            if (live := started(live_in(table, ticket.key), ticket.key)).stopped_at is not None:
                hint = f"`wherewasi ticket wake {ticket.key}` starts it again, as does team_wake."
                raise NotFoundError(f"Live mode is stopped for {ticket.key}.", hint).because("NOT_LIVE")
            table[ticket.key] = asdict(replace(live, last_activity_at=engine.now()))
        return updates(team, ticket.key, reader, freshness(team, team.refresh()))


def keep_up(engine: Engine, ticket: Ticket, reader: str) -> None:
    """Makes it active from any mode. One that was active or asleep keeps its news."""
    with opened(engine, ticket.team) as team, changing(team, LIVE) as table:
        if (live := live_in(table, ticket.key)) and live.stopped_at is None:
            table[ticket.key] = asdict(replace(live, last_activity_at=engine.now()))
            return
    (wake if live else start)(engine, ticket, reader)


def stop(engine: Engine, known: KnownTeam, key: str | None) -> replies.Sessions:
    """With no key, every one in the team."""
    with opened(engine, known) as team, changing(team, LIVE) as table:
        for each in (it for name, it in table.items() if key in (None, name)):
            each["stopped_at"] = each["stopped_at"] or engine.now()
    return status(engine, known, key)


def status(engine: Engine, known: KnownTeam, key: str | None) -> replies.Sessions:
    with opened(engine, known) as team:
        keys = [key] if key else sorted(local_state.read(team, LIVE))
        return {"team": known.name, "sessions": [session(team, each) for each in keys]}


def session(team: Team, key: str) -> replies.Session:
    live, replica = live_of(team, key), team.replica
    is_heard = live is not None and _is_heard(team, key)
    return session_shape(key, live, replica.engine.now(), replica.synced_at, is_heard)


def updates(team: Team, key: str, reader: str, source: replies.FromTeam) -> replies.News:
    """What teammates wrote or deleted that this reader has not had, the oldest first."""
    known = local_state.read(team, _seen(reader, key)).get("revisions", {})
    theirs = (it for it in entries(team, TICKET_MEMORY, key) if it.body["actor_id"] != team.hub.account_id)
    unseen = [each for each in theirs if known.get(each.entry_id) != each.id][::-1]
    if shown := unseen[: limits.TICKET_LISTED]:
        with changing(team, _seen(reader, key)) as seen:
            seen["revisions"] = seen.get("revisions", {}) | {each.entry_id: each.id for each in shown}
    memories, omitted = memory_shapes(team, shown), len(unseen) - len(shown)
    return {**source, "session": session(team, key), "memories": memories, "omitted": omitted}


def started(live: Live | None, key: str) -> Live:
    if live is None:
        hint = f"`wherewasi ticket start {key}` starts it, as does team_start."
        raise NotFoundError(f"Live mode was never started for {key}.", hint).because("NOT_LIVE")
    return live


@contextmanager
def listening(team: Team, key: str) -> Iterator[None]:
    """Shows other processes that this one listens, until it ends in whatever way."""
    with _lock_file(team, key) as descriptor:
        lock(descriptor, shared=True, wait=True)
        yield


def _is_heard(team: Team, key: str) -> bool:
    with _lock_file(team, key) as descriptor:
        return not lock(descriptor)


@contextmanager
def _lock_file(team: Team, key: str) -> Iterator[int]:
    store = team.replica.engine.store.path
    descriptor = os.open(store.with_name(f"{store.stem}-{key}.lock"), os.O_RDWR | os.O_CREAT, 0o600)
    try:
        yield descriptor
    finally:
        os.close(descriptor)


def _seen(reader: str, key: str) -> str:
    return f"ticket_seen {reader} {key}"

"""Long polls for a live ticket. They run in the client that wants them, and end with it."""

import logging
import math
import threading
import time
from collections.abc import Generator, Iterator
from contextlib import ExitStack, closing

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError, UnavailableError, WherewasiError
from wherewasi.system.home import Home
from wherewasi.teams.client import Team, opened
from wherewasi.tickets import live_mode, replies
from wherewasi.tickets.live_rules import ACTIVE, mode_of
from wherewasi.tickets.local_state import live_of
from wherewasi.tickets.open_ticket import Ticket, freshness

_LOCAL_POLL_SECONDS = 0.5
_listeners: dict[tuple[Home, str, str], threading.Thread] = {}
_listeners_lock = threading.Lock()
_log = logging.getLogger(__name__)


def follow(
    engine: Engine,
    ticket: Ticket,
    reader: str,
    seconds: float = math.inf,
    stop: threading.Event | None = None,
) -> Generator[replies.News, None, None]:
    """Yields at once and after each poll, often with nothing new, until it sleeps or is stopped."""
    if not seconds >= 0:
        raise InvalidError("The time to wait is out of range.", "Give 0 seconds or more.")
    stop, shown = stop or threading.Event(), None
    with opened(engine, ticket.team) as team:
        live_mode.started(live_of(team, ticket.key), ticket.key)
        with live_mode.listening(team, ticket.key):
            for failure in _polls(team, ticket.key, time.monotonic() + seconds, stop):
                source, cursor = freshness(team, failure), team.replica.bookmark.cursor
                # What is read counts as told, and nobody hears the answer to a cancelled call.
                if cursor == shown or stop.is_set():
                    session = live_mode.session(team, ticket.key)
                    yield {**source, "session": session, "memories": [], "omitted": 0}
                else:
                    yield (updates := live_mode.updates(team, ticket.key, reader, source))
                    while updates["omitted"]:
                        yield (updates := live_mode.updates(team, ticket.key, reader, source))
                shown = cursor


def next_updates(
    engine: Engine, ticket: Ticket, reader: str, seconds: float, stop: threading.Event | None = None
) -> replies.News:
    """As soon as there is any, and with none once the time is up."""
    with closing(follow(engine, ticket, reader, seconds, stop)) as polls:
        for updates in polls:
            if updates["memories"]:
                break
    return updates


def listen(engine: Engine, ticket: Ticket) -> threading.Thread:
    """Keeps this machine's copy current from a thread, for as long as the ticket is live."""
    name = (engine.home, ticket.team.id, ticket.key)
    with _listeners_lock, ExitStack() as stack:
        if name not in _listeners:
            team = stack.enter_context(opened(engine, ticket.team))
            stack.enter_context(live_mode.listening(team, ticket.key))
            work = (name, team, stack.pop_all())
            _listeners[name] = threading.Thread(target=_listen, args=work, name="ticket", daemon=True)
            _listeners[name].start()
        return _listeners[name]


def _listen(name: tuple[Home, str, str], team: Team, stack: ExitStack) -> None:
    key = name[-1]
    with stack:
        try:
            while True:
                for _ in _polls(team, key, math.inf, threading.Event()):
                    pass
                with _listeners_lock:  # a wake that came just now has counted on this thread
                    if not _is_active(team, key):
                        del _listeners[name]
                        return
        except Exception as error:
            _log.warning(
                "Stopped listening to %s: %s", key, error, exc_info=not isinstance(error, WherewasiError)
            )
            with _listeners_lock:
                del _listeners[name]


def _polls(team: Team, key: str, deadline: float, stop: threading.Event) -> Iterator[UnavailableError | None]:
    """Yields why the hub could not be reached, if so, and goes on trying."""
    yield (failure := team.refresh())
    while _is_active(team, key) and not stop.is_set() and (left := deadline - time.monotonic()) > 0:
        seconds = min(live_mode.started(live_of(team, key), key).poll_seconds, left)
        if failure:
            stop.wait(seconds)
        if failure or _awaits_news(
            team, seconds if team.hub.url else min(seconds, _LOCAL_POLL_SECONDS), stop
        ):
            failure = team.refresh()
        yield failure


def _awaits_news(team: Team, seconds: float, stop: threading.Event) -> bool:
    """A failure counts as news, for the sync that follows will tell what is wrong."""
    until = time.monotonic() + seconds
    try:
        if team.wait(seconds):
            return True
        failed = False
    except UnavailableError:
        failed = True
    # A team on this machine answers at once, and so does a hub that is stopping.
    stop.wait(until - time.monotonic())
    return failed


def _is_active(team: Team, key: str) -> bool:
    return mode_of(live_of(team, key), team.replica.engine.now()) == ACTIVE

"""The process that a hook leaves behind. It stores one event, and takes a snapshot at each end of a turn."""

import json
import sys
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.agents.hooks import events
from wherewasi.agents.hooks.commits import commits_made_by
from wherewasi.agents.hooks.events import Event
from wherewasi.agents.hooks.known_repository import (
    is_in_unwatched_repository,
    known_repository,
    working_folder,
)
from wherewasi.agents.hooks.run_update import after_event, new_session, session_after
from wherewasi.capture.take_snapshot import capture_turn
from wherewasi.editors.agent_windows import window_of_prompt
from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.agent_runs import AgentRun
from wherewasi.model.ids import derived_id
from wherewasi.model.sessions import Item, Session
from wherewasi.model.text import DAY
from wherewasi.projects.from_folder import CheckoutContext, locate_in
from wherewasi.store import agent_runs, repositories, sessions
from wherewasi.system import locales
from wherewasi.system.garbage import collecting_seldom
from wherewasi.system.home import Home
from wherewasi.system.tray_client import AGENTS, tell_tray

_ENDS_OF_A_TURN = (events.PROMPTED, events.STOPPED, events.INTERRUPTED)
_RUNS_KEPT_SECONDS = 30 * DAY


def record(engine: Engine, event: Event, process: tuple[int, str] | None = None) -> None:
    """Store an event of a watched repository. `process` is the agent's id and start."""
    settings = engine.settings
    # A mistake in the settings may have hidden the line that turns this off.
    if not settings.record_agents or any(each.may_concern("agents.") for each in settings.problems):
        return
    session_id = derived_id("agent session", event.client, event.session)
    folder = working_folder(engine, event.folders)
    if (found := _locate(engine, session_id, folder)) is None:
        return
    if event.kind == events.COMMITTED:
        _add_commits(engine, found, session_id, event)
        return
    # An agent that came from a watched repository keeps its status, but what is said here is not kept.
    if is_in_unwatched_repository(engine, folder):
        event = event._replace(text="")
    window = window_of_prompt(engine.home, process, event.at) if event.kind == events.PROMPTED else None
    with engine.store.writing() as connection:
        before = agent_runs.load(connection, session_id)
        if before is None and event.kind == events.ENDED:
            return
        if before is None:
            agent_runs.drop_older(connection, event.at - _RUNS_KEPT_SECONDS)
            before = AgentRun(
                session_id=session_id,
                client=event.client,
                clients_id=event.session,
                checkout_id=found.place.checkout.id,
                branch_id=found.place.branch.id,
            )
        run = after_event(before, event, found.place, process, window)
        agent_runs.save(connection, run)
        stored = sessions.with_id(connection, session_id)
        _save_if_changed(connection, stored, session_after(stored, before, event, found.place), engine.now())
    tell_tray(engine.home, AGENTS)
    if event.kind in _ENDS_OF_A_TURN:
        capture_turn(engine, found)
        tell_tray(engine.home, AGENTS)


def _locate(engine: Engine, session_id: str, folder: str) -> CheckoutContext | None:
    """Find where the agent works. One that has only stepped out of its repository is still in it."""
    with engine.store.reading() as connection:
        run = agent_runs.load(connection, session_id)
        last = repositories.checkout_with_id(connection, run.checkout_id if run else None)
    repository = known_repository(engine, folder, must_be_watched=True)
    found = locate_in(engine, repository, None) if repository else None
    if last is None or (found and found.place.checkout.repository_id == last.repository_id):
        return found
    repository = known_repository(engine, str(last.path), must_be_watched=True)
    return locate_in(engine, repository, None) if repository else found


def _add_commits(engine: Engine, found: CheckoutContext, session_id: str, event: Event) -> None:
    """Credit the agent with the commits that one of its commands made."""
    if not found.reflog or not (made := commits_made_by(event, found.repository, found.reflog)):
        return
    with engine.store.writing() as connection:
        stored = sessions.with_id(connection, session_id)
        session = stored or new_session(session_id, event, found.place)
        commits = dict.fromkeys((*session.commits, *(Item(each.subject, each.at) for each in made)))
        session = replace(session, commits=tuple(commits)[-limits.SESSION_ITEMS :])
        _save_if_changed(connection, stored, session, engine.now())
    tell_tray(engine.home, AGENTS)


def _save_if_changed(connection: Connection, stored: Session | None, session: Session, now: float) -> None:
    if session.is_from_hooks and session != stored:
        sessions.save(connection, session, now)


if __name__ == "__main__":
    locales.use_utf8_names()
    message = json.loads(sys.stdin.buffer.read())
    with collecting_seldom(), Engine(Home(*map(Path, sys.argv[1:]))) as engine:
        record(engine, Event(*message["event"]), message["process"])

"""What an event changes in an agent's state, and in its session. Events may come in any order."""

from msgspec.structs import replace

from wherewasi.agents.hooks import events
from wherewasi.agents.hooks.events import Event
from wherewasi.agents.hooks.prompts import task_in
from wherewasi.model import limits
from wherewasi.model.agent_runs import DONE, ENDED, NAMES, WAITING, WORKING, AgentRun, request_for
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.places import Place
from wherewasi.model.sessions import Session
from wherewasi.model.text import printable, shorten

_STATUSES = {
    events.PROMPTED: WORKING,
    events.USED_TOOL: WORKING,
    events.MOVED: WORKING,
    events.ASKED: WAITING,
    events.STOPPED: DONE,
    events.INTERRUPTED: DONE,
    events.ENDED: ENDED,
}


def after_event(
    run: AgentRun, event: Event, place: Place, process: tuple[int, str] | None, window: int | None
) -> AgentRun:
    if _new_task(run, event):
        run = replace(run, task_at=event.at)
    if _new_reply(run, event):
        run = replace(run, said_at=event.at)
    if event.kind == events.PROMPTED and event.at > run.prompted_at:
        is_same_process = process is not None and (run.pid, run.start_mark) == tuple(process)
        run = replace(run, prompted_at=event.at, window=window or (run.window if is_same_process else None))
    if event.kind == events.INTERRUPTED:  # by the user, who has therefore seen it
        run = replace(run, seen_at=max(run.seen_at, event.at))
    status = _STATUSES.get(event.kind)
    # Closing a client between turns does not prolong the last one.
    if status == DONE or (status == ENDED and run.status in (WORKING, WAITING)):
        run = replace(run, stopped_at=max(run.stopped_at, event.at))
    if status == DONE and run.status == ENDED and event.at < run.stopped_at:
        run = replace(run, stopped_at=event.at)
    if status is None or event.at < run.status_at:
        return run
    # A reminder of the same wait may not name the tool.
    is_reminder = status == run.status == WAITING and not event.text
    pid, start_mark = process or (None, "")
    return replace(
        run,
        status=status,
        status_at=event.at,
        request=run.request if is_reminder else request_for(event.text) if status == WAITING else "",
        checkout_id=place.checkout.id,
        branch_id=run.branch_id if _stays_behind(run, event) else place.branch.id,
        pid=pid,
        start_mark=start_mark,
    )


def new_session(session_id: str, event: Event, place: Place) -> Session:
    return Session(session_id, place.checkout.project.id, event.at, event.at, agent=NAMES[event.client])


def session_after(stored: Session | None, run: AgentRun, event: Event, place: Place) -> Session:
    """Return the session with the event's words. `run` is as it was before the event."""
    session = stored or new_session(run.session_id, event, place)
    if task := _new_task(run, event):
        is_answered = run.said_at > event.at
        session = replace(session, task=_kept(task), said=session.said if is_answered else None)
    if reply := _new_reply(run, event):
        session = replace(session, said=_kept(reply))
    if stored and (event.kind in (events.ASKED, events.USED_TOOL) or event.at < run.status_at):
        return session
    session = replace(session, ended_at=event.at if event.kind == events.ENDED else None, auto_closed=False)
    if stored and _stays_behind(run, event):
        return session
    return replace(
        session,
        updated_at=max(session.updated_at, event.at),
        branch=place.branch.name,
        branch_id=place.branch.id,
        worktree=str(place.checkout.path),
    )


def _stays_behind(run: AgentRun, event: Event) -> bool:
    """Say whether the client was only closed, perhaps long after the user had switched branch."""
    return event.kind == events.ENDED and run.status not in (WORKING, WAITING)


def _new_task(run: AgentRun, event: Event) -> str | None:
    return task_in(event.text) if event.kind == events.PROMPTED and event.at > run.task_at else None


def _new_reply(run: AgentRun, event: Event) -> str | None:
    is_reply = event.kind in (events.REPLIED, events.STOPPED)
    return event.text if is_reply and event.at > max(run.said_at, run.task_at) else None


def _kept(text: str) -> str:
    """Mask first: a cut through a secret would leave a part that no rule knows."""
    return shorten(mask_secrets(printable(text)).strip(), limits.AGENT_WORDS_CHARS)

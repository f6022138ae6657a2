"""Starting, amending and ending an agent's session, and reading past ones."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.agents import earlier_sessions, session_update
from wherewasi.agents.plans import Plan
from wherewasi.agents.session_update import Amendment
from wherewasi.engine import Engine
from wherewasi.model import limits, session_digest
from wherewasi.model.errors import ForbiddenError, InvalidError, NotFoundError, WherewasiError
from wherewasi.model.ids import derived_id, new_id
from wherewasi.model.memories import MEMORY, Memory, checked
from wherewasi.model.places import Place
from wherewasi.model.session_replies import Delta, delta_shape
from wherewasi.model.sessions import PENDING, SESSION, Session, Step, same_words
from wherewasi.model.text import DAY, one_line, shorten
from wherewasi.model.times import read_moment
from wherewasi.projects.from_folder import locate
from wherewasi.projects.from_name import ResolvedProject, place_of
from wherewasi.store import journal, sessions

_ACTIVE_SECONDS = 7 * DAY
_MOST_ACTIVE = 200
_IN_A_DELTA = 50
_CLOSED_AT_ONCE = 200
_INSIGHT_SUMMARY_CHARS = 240
_LIST_THEM = "`get_session_history` lists a project's sessions, and `start_agent_session` begins one."


class Amended(Struct, frozen=True):
    session: Session
    unmatched: tuple[str, ...] = ()
    """Given as resolved, but never open."""
    insights: int = 0
    unknown_decisions: tuple[str, ...] = ()
    """Given as superseded, but never made."""


def start(engine: Engine, resolved: ResolvedProject, scope: Sequence[str], agent: str | None) -> Session:
    now, change = engine.now(), session_update.checked(Amendment({"scope": scope}))
    name = session_update.cleaned(shorten(one_line(agent or ""), 60), "agent") or None
    session = _at(Session(new_id(now), resolved.project.id, now, now, agent=name), place_of(engine, resolved))
    session = session_update.amended(session, change, now)
    with engine.store.writing() as connection:
        sessions.save(connection, session, now)
    return session


def update(engine: Engine, session_id: str, resolved: ResolvedProject | None, change: Amendment) -> Amended:
    """Amend a session. One that was closed for its silence is open again."""

    def reopened(session: Session, _: float) -> Session:
        return replace(session, ended_at=None, auto_closed=False) if session.auto_closed else session

    return _amend(engine, session_id, resolved, change, reopened)


def end(
    engine: Engine,
    session_id: str,
    resolved: ResolvedProject | None,
    change: Amendment,
    insights: Sequence[str] = (),
) -> Amended:
    """End a session. Ending it again does not put off the close of its amend window."""

    def ended(session: Session, now: float) -> Session:
        is_over = session.ended_at is not None and not session.auto_closed
        return session if is_over else replace(session, ended_at=now, auto_closed=False)

    return _amend(engine, session_id, resolved, change, ended, insights)


def attach_plan(engine: Engine, session_id: str, resolved: ResolvedProject | None, plan: Plan) -> Session:
    """A step that is there already keeps its status, wherever it now stands in the plan."""
    known = find(engine, session_id, resolved).plan_steps
    there, keys = Counter(same_words(step.description) for step in known), {step.key for step in known}
    steps = []
    for step in plan_steps(plan):
        there[same_words(step.description)] -= 1
        if there[same_words(step.description)] < 0:
            while step.key in keys:
                step = replace(step, key=f"{step.key}+")
            steps.append(step)
    return update(engine, session_id, resolved, Amendment(steps=steps)).session


def plan_steps(plan: Plan) -> list[Step]:
    """Their ids name the plan, so that they do not replace the agent's own steps 1, 2 and 3."""
    name = shorten(Path(plan.filename).stem, 60)
    return [Step(f"{name}-{number}", text, PENDING, 0) for number, text in enumerate(plan.steps, 1)]


def find(engine: Engine, session_id: str, resolved: ResolvedProject | None) -> Session:
    with engine.store.reading() as connection:
        return _find(connection, session_id, resolved)


def newest(engine: Engine, resolved: ResolvedProject, most: int) -> list[Session]:
    with engine.store.reading() as connection:
        return sessions.newest(connection, resolved.project.id, most)


def active(engine: Engine, resolved: ResolvedProject) -> Session:
    """Return the session for a call that names none: the last that an agent wrote in its worktree."""
    now = engine.now()
    with engine.store.reading() as connection:
        recent = sessions.updated_after(connection, resolved.project.id, now - _ACTIVE_SECONDS, _MOST_ACTIVE)
    candidates = [it for it in recent if session_update.is_amendable(it, now) and not it.is_from_hooks]
    if resolved.is_exact and (place := place_of(engine, resolved)):
        candidates = [each for each in candidates if _is_at(each, place, now)]
    elif len({each.worktree for each in candidates}) > 1:
        raise InvalidError(
            f"{resolved.project.name} has sessions in more than one worktree.",
            "Pass `session_id`, or your worktree's absolute path as `project`.",
        )
    if not candidates:
        raise NotFoundError(f"{resolved.project.name} has no session here that can be added to.", _LIST_THEM)
    return candidates[0]


def moment_of(engine: Engine, resolved: ResolvedProject, since: str) -> float:
    """Read `since` as a time, or as a session's id for when that started."""
    try:
        return find(engine, since, resolved).started_at
    except NotFoundError:
        with suppress(ValueError):
            return read_moment(since)
    raise InvalidError(
        f"“{shorten(one_line(since), 80)}” is neither a time nor a session's id.",
        "Give one like 2025-03-01T09:00:00Z, or an id from `get_session_history`.",
    )


def delta(engine: Engine, resolved: ResolvedProject, since: str, scope: str | None) -> Delta:
    moment = moment_of(engine, resolved, since)
    with engine.store.reading() as connection:
        touched = sessions.updated_after(connection, resolved.project.id, moment, _IN_A_DELTA)
    return delta_shape(
        resolved.project.id,
        [it for it in touched if session_digest.mentions(it, scope)],
        moment,
        engine.now(),
    )


def close_abandoned(engine: Engine, resolved: ResolvedProject) -> int:
    """Close the sessions that have gone silent, and return how many. What they saved stays."""
    now = engine.now()
    silent = (resolved.project.id, now - session_update.ABANDONED_SECONDS, _CLOSED_AT_ONCE)
    with engine.store.reading() as connection:
        if not sessions.left_open(connection, *silent):
            return 0
    with engine.store.writing() as connection:
        for session in (abandoned := sessions.left_open(connection, *silent)):
            sessions.save(connection, replace(session, ended_at=now, auto_closed=True), now)
    return len(abandoned)


def _amend(
    engine: Engine,
    session_id: str,
    resolved: ResolvedProject | None,
    given: Amendment,
    finish: Callable[[Session, float], Session],
    insights: Sequence[str] = (),
) -> Amended:
    """Read and written under one lock, so that two agents at once both keep their changes."""
    change, lessons = session_update.checked(given), _checked_insights(insights)
    place = _place_now(engine, find(engine, session_id, resolved))
    with engine.store.writing() as connection:
        before, now = _find(connection, session_id, resolved), engine.now()
        if not session_update.is_amendable(before, now):
            raise ForbiddenError(
                "The session ended over 24 hours ago, and can no longer be changed.",
                "Start another with `start_agent_session`, and send this to it.",
            )
        session = _at(before, place if before.ended_at is None else None)
        change = earlier_sessions.with_steps_described(connection, session, change)
        change, unknown_decisions = earlier_sessions.supersede_decisions(connection, session, change, now)
        session = replace(finish(session_update.amended(session, change, now), now), updated_at=now)
        session, unmatched = earlier_sessions.resolve_items(connection, session, change.resolved, now)
        sessions.save(connection, session, now)
        saved = sum(_save_insight(connection, session, lesson, now) for lesson in lessons)
    return Amended(session, unmatched, saved, unknown_decisions)


def _find(connection: Connection, session_id: str, resolved: ResolvedProject | None) -> Session:
    wanted = session_id.strip().lower()
    if not (session := sessions.with_id(connection, wanted) if wanted.isascii() else None):
        raise NotFoundError(
            f"There is no session with the id “{shorten(one_line(session_id), 80)}”.", _LIST_THEM
        )
    if resolved and session.project_id != resolved.project.id:
        raise ForbiddenError(f"That session is of another project than {resolved.project.name}.", _LIST_THEM)
    return session


def _place_now(engine: Engine, session: Session) -> Place | None:
    """An agent often makes its branch after it has started. Its words are saved even if git fails."""
    with suppress(WherewasiError):
        place = locate(engine, Path(session.worktree)).place if session.worktree else None
        return place if place and place.checkout.project.id == session.project_id else None
    return None


def _at(session: Session, place: Place | None) -> Session:
    if place is None:
        return session
    return replace(
        session, branch=place.branch.name, branch_id=place.branch.id, worktree=str(place.checkout.path)
    )


def _is_at(session: Session, place: Place, now: float) -> bool:
    """A session that is under way follows its agent to a new branch. Any other stays on its own."""
    is_under_way = session.ended_at is None and now - session.updated_at < session_update.ABANDONED_SECONDS
    is_on_branch = is_under_way or session.branch_id in (None, place.branch.id)
    return is_on_branch and session.worktree in (None, str(place.checkout.path))


def _checked_insights(texts: Sequence[str]) -> list[Memory]:
    if len(texts) > limits.LABELS:
        raise InvalidError(
            f"`related_insights` has over {limits.LABELS} items.", "Send fewer. Nothing was saved."
        )
    return [checked(Memory(text.strip(), "learning", source=SESSION)) for text in texts if text.strip()]


def _save_insight(connection: Connection, session: Session, lesson: Memory, now: float) -> bool:
    """Its id comes from its words, so that a call which is sent again adds nothing."""
    entry_id = derived_id(session.id, same_words(lesson.text))
    if journal.history(connection, entry_id):
        return False
    tags = (SESSION, f"{SESSION}:{session.id}")
    memory = replace(
        lesson, tags=tags, author=session.agent, branch=session.branch, branch_id=session.branch_id
    )
    extras = {"summary": shorten(one_line(lesson.text), _INSIGHT_SUMMARY_CHARS), "session_id": session.id}
    journal.put(
        connection,
        entry_id,
        kind=MEMORY,
        project_id=session.project_id,
        at=now,
        body=memory.body() | extras,
        now=now,
    )
    return True

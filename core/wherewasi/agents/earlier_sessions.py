"""What an update takes from earlier sessions and changes in them: steps, decisions and open items."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.agents import session_update
from wherewasi.agents.session_update import NOT_SAVED, Amendment, Replacement, StepStatus
from wherewasi.model.errors import InvalidError
from wherewasi.model.sessions import STEP_WEIGHTS, Session, Step, latest_steps
from wherewasi.model.text import shorten
from wherewasi.store import sessions

_QUOTED_CHARS = 80
_QUOTED_STEPS = 5


def with_steps_described(connection: Connection, session: Session, change: Amendment) -> Amendment:
    """Make each bare status a whole step: the session's own with that id, or else one left on its branch."""
    known = {step.key: step for step in (*session.plan_steps, *change.steps)}
    needs_earlier = any(status.key not in known for status in change.statuses)
    earlier = latest_steps([session, *sessions.beside(connection, session)]) if needs_earlier else []
    steps = list(change.steps)
    for status in change.statuses:
        step = known.get(status.key) or _taken_over(status, earlier)
        notes = step.notes if status.notes is None else status.notes
        steps.append(replace(step, status=status.status, notes=notes))
    return replace(change, steps=steps, statuses=())


def supersede_decisions(
    connection: Connection, session: Session, change: Amendment, now: float
) -> tuple[Amendment, tuple[str, ...]]:
    """Mark the replaced decisions in other sessions, on any branch.

    Returns the change with each named in full, and those that no session is known to have made.
    """
    if not change.replacements:
        return change, ()
    others = {
        each.id: each for each in (*sessions.beside(connection, session), *_in_project(connection, session))
    }
    known = [item.text for each in (session, *others.values()) for item in each.all_decisions]
    known += [*change.lists.get("decisions_made", ()), *(each.new for each in change.replacements)]
    replacements, unknown = [], []
    for given in change.replacements:
        old = session_update.in_full(given.old, known)
        replacements.append(Replacement(old or given.old, given.new))
        if old is None:
            unknown.append(given.old)
    for other in others.values():
        marked = other
        for replacement in replacements:
            marked = session_update.superseding(marked, replacement.old, now)
        if marked != other:
            sessions.save(connection, marked, now)
    return replace(change, replacements=replacements), tuple(unknown)


def resolve_items(
    connection: Connection, session: Session, given: Sequence[str], now: float
) -> tuple[Session, tuple[str, ...]]:
    """Close open items, each of which the session notes as its own doing. Also returns those never open.

    Another branch's item is closed only if this branch has none that reads alike.
    """
    if not given:
        return session, ()
    here, unmatched = _resolve_among(connection, session, sessions.beside(connection, session), given, now)
    elsewhere: list[str] = []
    if unmatched:
        elsewhere, unmatched = _resolve_among(
            connection, session, _in_project(connection, session), unmatched, now
        )
    texts = [*here, *elsewhere]
    return session_update.amended(session, Amendment({"open_items": texts}, resolved=texts), now), tuple(
        unmatched
    )


def _taken_over(status: StepStatus, earlier: Iterable[tuple[Step, Session]]) -> Step:
    unfinished = [
        (step, of) for step, of in earlier if step.key == status.key and step.status in STEP_WEIGHTS
    ]
    name = shorten(status.key, _QUOTED_CHARS)
    if not unfinished:
        raise InvalidError(
            f"Neither this session nor the unfinished work on its branch has a step “{name}”.",
            f"Give a new step its `description`. {NOT_SAVED}",
        )
    if len(unfinished) > 1:
        wordings = "; ".join(
            shorten(step.description, _QUOTED_CHARS) for step, _ in unfinished[:_QUOTED_STEPS]
        )
        raise InvalidError(
            f"More than one session left a step “{name}”: {wordings}.",
            f"Give the `description` of the one that you mean. {NOT_SAVED}",
        )
    [(step, planner)] = unfinished
    return replace(step, taken_from=planner.id)


def _resolve_among(
    connection: Connection, session: Session, others: Sequence[Session], given: Sequence[str], now: float
) -> tuple[list[str], list[str]]:
    """Close the items in `others`. Returns them in full, and the texts that fit none."""
    known = [item.text for each in (session, *others) for item in (*each.open_items, *each.all_open)]
    meant = {text: session_update.in_full(text, known) for text in given}
    texts = [text for text in meant.values() if text]
    for other in others:
        if (resolved := session_update.resolving(other, texts, now)) != other:
            sessions.save(connection, resolved, now)
    return texts, [text for text, found in meant.items() if not found]


def _in_project(connection: Connection, session: Session) -> list[Session]:
    return [
        each for each in sessions.in_project(connection, session.project_id or "") if each.id != session.id
    ]

"""What still matters in a run of sessions: steps to take, decisions, open items and files."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from wherewasi.model.sessions import LISTS, STEP_WEIGHTS, Item, Session, Step, latest_steps, same_words
from wherewasi.model.text import DAY

_FADING_SECONDS = 30 * DAY
_OUT_OF_SCOPE = 0.6


@dataclass(frozen=True)
class Actionable:
    step: Step
    session: Session
    score: float


@dataclass(frozen=True)
class Concern:
    text: str
    reports: int
    is_step: bool


def mentions(session: Session, scope: str | None) -> bool:
    items = (*session.scope, *session.decisions_made, *session.open_items)
    texts = (*(item.text for item in items), *(step.description for step in session.plan_steps))
    return not scope or any(scope.casefold() in text.casefold() for text in texts)


def only_after(session: Session, moment: float) -> Session:
    """With just what was recorded from then on."""
    parts = {
        name: tuple(each for each in getattr(session, name) if each.at >= moment)
        for name in (*LISTS, "plan_steps", "links")
    }
    return replace(session, **parts)  # type: ignore[arg-type]


def actionable(sessions: Sequence[Session], scope: str | None, now: float) -> list[Actionable]:
    best: dict[tuple[str, str], Actionable] = {}
    for step, session in latest_steps(sessions):
        if weight := STEP_WEIGHTS.get(step.status):
            fading = math.exp(-max(now - session.started_at, 0) / _FADING_SECONDS)
            score = round(weight * fading * (1 if mentions(session, scope) else _OUT_OF_SCOPE), 3)
            best.setdefault((same_words(step.description), step.status), Actionable(step, session, score))
    return sorted(best.values(), key=lambda each: -each.score)


def decisions(sessions: Sequence[Session]) -> list[tuple[Item, Session]]:
    """The newest first, as the sessions are."""
    found: dict[str, tuple[Item, Session]] = {}
    for session in sessions:
        for item in sorted(
            [*session.decisions_made, *session.linked_as("decision")], key=lambda each: each.at
        )[::-1]:
            found.setdefault(same_words(item.text), (item, session))
    return list(found.values())


def concerns(sessions: Sequence[Session], open_steps: Iterable[Actionable]) -> list[Concern]:
    """Open items, the most often repeated first, then what is left of the newest plan."""
    texts = [
        item.text for session in sessions for item in (*session.still_open, *session.linked_as("open_item"))
    ]
    wording = {same_words(text): text for text in reversed(texts)}
    items = [
        Concern(wording[key], count, False) for key, count in Counter(map(same_words, texts)).most_common()
    ]
    planner = next((session.id for session in sessions if session.plan_steps), None)
    steps = (each.step for each in open_steps if each.session.id == planner)
    return [*items, *(Concern(f"[{step.status}] {step.description}", 1, True) for step in steps)]


def edited_files(sessions: Iterable[Session]) -> list[tuple[str, int]]:
    return Counter(item.text for session in sessions for item in session.files_edited).most_common()


def whole_text(session: Session) -> str:
    """What an agent would have to read if there were no briefing."""
    steps = (
        " ".join(filter(None, (it.key, it.description, it.status, it.notes))) for it in session.plan_steps
    )
    items = (item.text for name in LISTS for item in getattr(session, name))
    return "\n".join(filter(None, (session.summary, *items, *steps)))

"""What still matters in a run of sessions: steps to take, decisions, open items and files."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model.sessions import LISTS, STEP_WEIGHTS, Item, Session, Step, latest_steps, same_words
from wherewasi.model.text import DAY

_FADING_SECONDS = 30 * DAY
_OUT_OF_SCOPE = 0.6


class Actionable(Struct, frozen=True):
    step: Step
    session: Session
    score: float


class Concern(Struct, frozen=True):
    item: Item
    session: Session
    reports: int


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
    return replace(session, **parts)


def actionable(sessions: Sequence[Session], scope: str | None, now: float) -> list[Actionable]:
    best: dict[tuple[str, str], Actionable] = {}
    for step, session in latest_steps(sessions):
        if weight := STEP_WEIGHTS.get(step.status):
            fading = math.exp(-max(now - session.started_at, 0) / _FADING_SECONDS)
            score = round(weight * fading * (1 if mentions(session, scope) else _OUT_OF_SCOPE), 3)
            best.setdefault((same_words(step.description), step.status), Actionable(step, session, score))
    return sorted(best.values(), key=lambda each: -each.score)


def decisions(sessions: Iterable[Session]) -> list[tuple[Item, Session]]:
    """Return each decision once, the newest first. One that a later one says it supersedes is left out."""
    # Of those made in one call, the last in its list is the latest.
    made = [(item, session) for session in sessions for item in reversed(session.all_decisions)]
    passed, found = set[str](), []
    for item, session in sorted(made, key=lambda each: -each[0].at):
        if same_words(item.text) not in passed:
            found.append((item, session))
        passed.add(same_words(item.text))
        if item.supersedes:
            passed.add(same_words(item.supersedes))
    return found


def concerns(sessions: Sequence[Session]) -> list[Concern]:
    """Return the open items, the most often repeated first, and then the newest."""
    newest: dict[str, tuple[Item, Session]] = {}
    reports = Counter[str]()
    for session in sessions:
        for item in session.all_open:
            newest.setdefault(same_words(item.text), (item, session))
            reports[same_words(item.text)] += 1
    return [Concern(*newest[words], count) for words, count in reports.most_common()]


def last_session(sessions: Sequence[Session]) -> Session | None:
    """Return the latest of `sessions`, which has the last updated first.

    An agent that hooks record and that also calls the tools has two at once. What it wrote says more.
    """
    if not sessions or not sessions[0].is_from_hooks:
        return next(iter(sessions), None)
    recorded = sessions[0]
    written = (it for it in sessions if not it.is_from_hooks and it.updated_at >= recorded.started_at)
    return next(written, recorded)


def edited_files(sessions: Iterable[Session]) -> list[tuple[str, int]]:
    return Counter(item.text for session in sessions for item in session.files_edited).most_common()


def whole_text(session: Session) -> str:
    """What an agent would have to read if there were no briefing."""
    steps = (
        " ".join(filter(None, (it.key, it.description, it.status, it.notes))) for it in session.plan_steps
    )
    items = (item.text for name in LISTS for item in getattr(session, name))
    return "\n".join(filter(None, (session.task, session.said, session.summary, *items, *steps)))

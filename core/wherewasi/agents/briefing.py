"""What an agent is told as it starts: the developer's card, and what earlier agents left."""

from collections.abc import Sequence
from dataclasses import dataclass

from wherewasi.agents import memories, sessions
from wherewasi.agents.briefing_budget import Material, compose
from wherewasi.agents.briefing_replies import BriefingReply, Insight
from wherewasi.card.load import fresh_card
from wherewasi.code_index import read_summaries
from wherewasi.engine import Engine
from wherewasi.model import limits, session_digest
from wherewasi.model.cards import Card
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.session_replies import given
from wherewasi.model.sessions import Session
from wherewasi.model.text import shorten, well_formed
from wherewasi.projects.from_name import ResolvedProject

_SESSIONS = 15
_MOST = 5
_LEAST_SIMILARITY = 0.3


@dataclass(frozen=True)
class BriefingRequest:
    scope: str | None = None
    since: str | None = None
    """A time, or a session's id."""
    max_tokens: int = limits.BRIEFING_TOKENS


def brief(
    engine: Engine, resolved: ResolvedProject, request: BriefingRequest, closes: bool = True
) -> BriefingReply:
    """Compose the briefing. With `closes`, also close the sessions that have been silent for an hour."""
    if request.max_tokens < limits.LEAST_BRIEFING_TOKENS:
        raise InvalidError(
            f"A briefing does not fit in {request.max_tokens} tokens.",
            f"Give {limits.LEAST_BRIEFING_TOKENS} or more.",
        )
    scope = shorten(mask_secrets(well_formed(request.scope or "")).strip(), limits.LABEL_CHARS) or None
    since = sessions.moment_of(engine, resolved, request.since) if request.since else None
    closed = sessions.close_abandoned(engine, resolved) if closes else 0
    recent = sessions.for_briefing(engine, resolved, _SESSIONS)
    card, card_warning = _card(engine, resolved)
    insights, warning = _insights(engine, resolved, _subject(recent, scope, card, engine.now()))
    notes = [given(**vars(note)) for note in read_summaries.notes_for(engine, resolved, scope, _MOST)]
    material = Material(
        project=resolved.project.name,
        now=engine.now(),
        scope=scope,
        sessions=recent,
        since=since,
        card=card,
        code_notes=notes,
        insights=insights,
        closed=closed,
        embedding_warning=warning,
        card_warning=card_warning,
    )
    return compose(material, request.max_tokens)


def _card(engine: Engine, resolved: ResolvedProject) -> tuple[Card | None, str | None]:
    try:
        return fresh_card(engine, resolved.root), None
    except WherewasiError as error:
        return None, f"The developer's card could not be read. {error.message} {error.hint}"


def _subject(recent: Sequence[Session], scope: str | None, card: Card | None, now: float) -> str:
    """What the work is about now, as one question."""
    steps = (each.step for each in session_digest.actionable(recent, scope, now)[:_MOST])
    texts = [
        scope,
        card.hypothesis if card and not card.drafted else None,
        *(text for step in steps for text in (step.description, step.notes)),
        *(text for each in recent[:3] for text in (*(it.text for it in each.still_open[:3]), each.summary)),
    ]
    return "\n".join(filter(None, texts))[: limits.QUERY_CHARS]


def _insights(engine: Engine, resolved: ResolvedProject, subject: str) -> tuple[list[Insight], str | None]:
    if not subject or not memories.recent(engine, resolved, 1):
        return [], memories.last_failure(engine)
    found = memories.search(engine, resolved, subject, 2 * _MOST, may_download=False)
    # Several sessions may have ended on the same lesson.
    distinct = {each["content"]: each for each in found.memories}
    insights: list[Insight] = [
        given(memoryId=each["id"], **{name: each.get(name) for name in _INSIGHT_FIELDS})
        for each in distinct.values()
        if each.get("similarity", 1) >= _LEAST_SIMILARITY
    ]
    return insights[:_MOST], found.warning


_INSIGHT_FIELDS = ("summary", "tags", "createdAt", "similarity", "source", "sessionId")

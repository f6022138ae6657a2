"""What an agent is told as it starts: the developer's card, and what earlier agents left."""

from collections.abc import Collection, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct
from msgspec.structs import asdict

from wherewasi.agents import memories, sessions
from wherewasi.agents.briefing_budget import compose
from wherewasi.agents.briefing_material import Material
from wherewasi.agents.briefing_replies import BriefingReply, Insight
from wherewasi.agents.briefing_sessions import read_sessions
from wherewasi.agents.uncommitted_files import list_uncommitted
from wherewasi.card.build import build_with_git
from wherewasi.code_index import read_summaries
from wherewasi.engine import Engine
from wherewasi.model import limits, session_digest
from wherewasi.model.cards import Card
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.session_replies import given
from wherewasi.model.sessions import Session
from wherewasi.model.text import shorten, well_formed
from wherewasi.projects.from_folder import CheckoutContext, locate
from wherewasi.projects.from_name import ResolvedProject
from wherewasi.search.head_start import model_loading
from wherewasi.teams.knowledge import read_knowledge, refresh_teams

_MOST = 5
_PREFERENCES = 100
_LEAST_SIMILARITY = 0.3


class BriefingRequest(Struct, frozen=True):
    scope: str | None = None
    since: str | None = None
    """A time, or a session's id."""
    max_tokens: int = limits.BRIEFING_TOKENS
    asks_hub: bool = True
    """False reads the teams' copies as they are."""


class _Worktree(Struct, frozen=True):
    """What git says of the folder. Each part may be missing."""

    found: CheckoutContext | None = None
    card: Card | None = None
    uncommitted: list[str] | None = None
    warning: str | None = None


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
    project_id = resolved.project.id
    has_memories = bool(memories.recent(engine, resolved, 1))
    with model_loading(engine, is_needed=has_memories):
        # Before the card, which reads teammates' blockers from the same copies.
        unreachable = refresh_teams(engine, project_id, resolved.folder) if request.asks_hub else {}
        worktree = _read_worktree(engine, resolved)
        branch = worktree.found.place.branch.name if worktree.found else None
        teams, team_warnings = read_knowledge(engine, project_id, resolved.folder, branch, unreachable)
        briefed = read_sessions(engine, project_id, worktree.found)
        preferences = memories.preferences(engine, resolved, _PREFERENCES)
        subject = _subject(briefed.own, scope, worktree.card, engine.now()) if has_memories else ""
        insights, warning = _insights(engine, resolved, subject, {each["content"] for each in preferences})
    notes = [given(**asdict(note)) for note in read_summaries.notes_for(engine, resolved, scope, _MOST)]
    material = Material(
        project=resolved.project.name,
        now=engine.now(),
        scope=scope,
        sessions=briefed,
        since=since,
        card=worktree.card,
        uncommitted=worktree.uncommitted,
        code_notes=notes,
        insights=insights,
        preferences=preferences,
        teams=teams,
        closed=closed,
        embedding_warning=warning,
        card_warning=worktree.warning,
        team_warning=" ".join(team_warnings) or None,
    )
    return compose(material, request.max_tokens)


def _read_worktree(engine: Engine, resolved: ResolvedProject) -> _Worktree:
    found = None
    try:
        found = locate(engine, resolved.root)
        # Most of the time goes on waiting for git, so the two run side by side.
        with ThreadPoolExecutor(1) as pool:
            uncommitted = pool.submit(list_uncommitted, found)
            card = build_with_git(engine, found)
    except WherewasiError as error:
        return _Worktree(
            found, warning=f"The developer's card could not be read. {error.message} {error.hint}"
        )
    try:
        return _Worktree(found, card, uncommitted.result())
    except WherewasiError as error:
        return _Worktree(found, card, warning=f"The uncommitted files could not be listed. {error.message}")


def _subject(recent: Sequence[Session], scope: str | None, card: Card | None, now: float) -> str:
    """What the work is about now, as one question."""
    steps = (each.step for each in session_digest.actionable(recent, scope, now)[:_MOST])
    written = [each for each in recent if each.summary or each.still_open]
    texts = [
        scope,
        card.hypothesis if card and not card.drafted else None,
        *(text for step in steps for text in (step.description, step.notes)),
        next((each.task for each in recent if each.task), None),
        *(text for each in written[:3] for text in (*(it.text for it in each.still_open[:3]), each.summary)),
    ]
    return "\n".join(filter(None, texts))[: limits.QUERY_CHARS]


def _insights(
    engine: Engine, resolved: ResolvedProject, subject: str, told: Collection[str]
) -> tuple[list[Insight], str | None]:
    """Return the memories that bear on the work, but for those whose text the briefing has `told` already."""
    if not subject:
        return [], memories.last_failure(engine)
    found = memories.search(engine, resolved, subject, 2 * _MOST, may_download=False)
    # Several sessions may have ended on the same lesson.
    distinct = {each["content"]: each for each in found.memories if each["content"] not in told}
    insights: list[Insight] = [
        given(memoryId=each["id"], **{name: each.get(name) for name in _INSIGHT_FIELDS})
        for each in distinct.values()
        if each.get("similarity", 1) >= _LEAST_SIMILARITY
    ]
    return insights[:_MOST], found.warning


_INSIGHT_FIELDS = ("summary", "tags", "createdAt", "plannedFor", "similarity", "source", "sessionId")

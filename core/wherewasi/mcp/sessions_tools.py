"""Tools with which one agent hands its work to the next, and to the developer."""

from contextlib import suppress
from typing import TYPE_CHECKING, Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import BaseModel, ConfigDict, Field

from wherewasi.agents.briefing_replies import BriefingReply, TokenSavings
from wherewasi.mcp.tools import Call, Effect, ProjectName, Tool
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.model.session_replies import (
    CompactSession,
    Delta,
    LinkShape,
    SessionShape,
    StepShape,
    compact_shape,
    given,
    link_shape,
    session_shape,
    step_shape,
    utc_time,
)
from wherewasi.model.sessions import LISTS, Step

if TYPE_CHECKING:
    from wherewasi.agents.session_update import Amendment
    from wherewasi.agents.sessions import Amended

_Texts = list[str] | None
_Resolved = Annotated[
    _Texts, Field(description="Open items of any session, by their text, that are dealt with.")
]
_Since = Field(description="An ISO 8601 time, or a session's id for when it started.")
_MOST_COMPACT, _MOST_VERBOSE = 50, 10


class PlanStep(BaseModel):
    model_config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
    id: str
    description: Annotated[str | None, Field(description="Only a new step needs one.")] = None
    status: Literal["pending", "in_progress", "completed", "blocked"]
    notes: str | None = None


class SupersededDecision(BaseModel):
    model_config = ConfigDict(extra="forbid")
    old: Annotated[str, Field(description="An earlier decision of any session, by its text.")]
    new: Annotated[str, Field(description="The decision that reverses or replaces it.")]


class Ended(SessionShape):
    relatedInsightsSaved: int
    tokenSavings: NotRequired[TokenSavings]
    tokenSavingsNote: NotRequired[str]
    embeddingProviderWarning: NotRequired[str]


class History(TypedDict, total=False):
    sessions: list[CompactSession | SessionShape]
    count: int
    mode: str
    hint: str
    limitCappedFrom: int
    limitApplied: int


class Linked(TypedDict):
    sessionId: str
    externalRefs: list[LinkShape]


class ListedPlan(TypedDict):
    filename: str
    title: str
    lastModified: str
    sizeBytes: int


class Plans(TypedDict, total=False):
    plans: list[ListedPlan]
    hint: str
    title: str
    filename: str
    steps: list[StepShape]
    totalSteps: int
    attachedToSession: str


def get_agent_briefing(
    call: Call,
    project: ProjectName = None,
    scope: Annotated[str | None, Field(description="The area that you will work on.")] = None,
    since: Annotated[str | None, _Since] = None,
    max_tokens: Annotated[int, Field(ge=limits.LEAST_BRIEFING_TOKENS)] = limits.BRIEFING_TOKENS,
) -> BriefingReply:
    """Call this first, with your worktree's path. It gives the developer's last hypothesis and next step,
    their preferences, what changed while they were away, what agents left open on this branch, decisions,
    insights, and what their team knows. It closes sessions that have been silent for an hour.
    """
    from wherewasi.agents.briefing import BriefingRequest, brief

    return brief(call.engine, call.resolve(project), BriefingRequest(scope, since, max_tokens))


def start_agent_session(
    call: Call,
    scope: Annotated[_Texts, Field(description="The areas of work, such as auth.")] = None,
    project: ProjectName = None,
) -> SessionShape:
    """Begin a record of real work. Keep its `sessionId` for the updates."""
    from wherewasi.agents import sessions

    return session_shape(sessions.start(call.engine, call.resolve(project), scope or (), call.client))


def update_agent_session(
    call: Call,
    session_id: str,
    scope: _Texts = None,
    files_edited: _Texts = None,
    decisions_made: Annotated[_Texts, Field(description="Each with its reason.")] = None,
    superseded_decisions: list[SupersededDecision] | None = None,
    open_items: _Texts = None,
    resolved_items: _Resolved = None,
    issues_referenced: _Texts = None,
    tools_used: _Texts = None,
    plan_steps: list[PlanStep] | None = None,
    summary: Annotated[str | None, Field(description="A line or two. The developer sees it.")] = None,
    project: ProjectName = None,
) -> SessionShape:
    """Save progress, at the end of each turn. Lists are added to, steps merge by id, and the summary is
    replaced. It also works for 24 hours after the session's end.
    """
    change = _amendment(locals())
    from wherewasi.agents import sessions

    return _amended_shape(sessions.update(call.engine, session_id, call.named(project), change))


def end_agent_session(
    call: Call,
    session_id: str,
    files_edited: _Texts = None,
    decisions_made: _Texts = None,
    superseded_decisions: list[SupersededDecision] | None = None,
    open_items: _Texts = None,
    resolved_items: _Resolved = None,
    issues_referenced: _Texts = None,
    tools_used: _Texts = None,
    plan_steps: list[PlanStep] | None = None,
    summary: str | None = None,
    related_insights: Annotated[_Texts, Field(description="Lessons. Each becomes a memory.")] = None,
    project: ProjectName = None,
) -> Ended:
    """End a session, with any last changes. What was saved before is kept."""
    change = _amendment(locals())
    from wherewasi.agents import briefing, sessions
    from wherewasi.agents.briefing_budget import savings_note
    from wherewasi.projects import from_name

    done = sessions.end(call.engine, session_id, call.named(project), change, related_insights or ())
    reply: Ended = given(_amended_shape(done), relatedInsightsSaved=done.insights)
    with suppress(WherewasiError):  # it has ended, whatever becomes of the figures
        resolved = from_name.resolve_name(call.engine, done.session.worktree or done.session.project_id or "")
        request = briefing.BriefingRequest(asks_hub=False)
        following = briefing.brief(call.engine, resolved, request, closes=False)
        reply = given(
            reply,
            tokenSavings=following["tokenSavings"],
            tokenSavingsNote=savings_note(following["tokenSavings"]),
            embeddingProviderWarning=following.get("embeddingProviderWarning"),
        )
    return reply


def get_session_history(
    call: Call,
    limit: int = 5,
    session_id: str | None = None,
    project: ProjectName = None,
    verbose: bool = False,
) -> History | SessionShape:
    """List recent sessions, briefly unless `verbose`; or give one whole, by `session_id`."""
    from wherewasi.agents import sessions

    if session_id:
        return session_shape(sessions.find(call.engine, session_id, call.named(project)))
    applied = min(max(limit, 1), _MOST_VERBOSE if verbose else _MOST_COMPACT)
    found = sessions.newest(call.engine, call.resolve(project), applied)
    reply: History = given(
        sessions=[session_shape(each) if verbose else compact_shape(each) for each in found],
        count=len(found),
        mode="verbose" if verbose else "compact",
        hint=None if verbose else "Pass `session_id` for one session in full.",
    )
    return reply if applied == limit else reply | {"limitCappedFrom": limit, "limitApplied": applied}


def get_session_delta(
    call: Call, since: Annotated[str, _Since], scope: str | None = None, project: ProjectName = None
) -> Delta:
    """Give only what agents have recorded since a moment. Cheaper than a briefing after a short break."""
    from wherewasi.agents import sessions

    return sessions.delta(call.engine, call.resolve(project), since, scope)


def link_external_event(
    call: Call,
    source: Literal["slack", "notion", "github", "linear", "file", "discord", "other"],
    url: str,
    text: Annotated[str, Field(description="Why it matters.")],
    kind: Literal["decision", "open_item", "reference"] = "reference",
    session_id: Annotated[str | None, Field(description="By default the last one in this worktree.")] = None,
    project: ProjectName = None,
    channel: str | None = None,
    ts: str | None = None,
    page_id: str | None = None,
    repo: str | None = None,
    number: int | None = None,
    identifier: str | None = None,
    path: str | None = None,
    sha: str | None = None,
    guild_id: str | None = None,
    thread_id: str | None = None,
) -> Linked:
    """Point a session at a thread, page, pull request, ticket or file. The address is never opened."""
    details = dict(locals())
    from wherewasi.agents import sessions
    from wherewasi.agents.links import make_link
    from wherewasi.agents.session_update import Amendment

    change = Amendment(links=[make_link(source, kind, url, text, call.engine.now(), details)])
    wanted = session_id or sessions.active(call.engine, call.resolve(project)).id
    session = sessions.update(call.engine, wanted, call.named(project), change).session
    return {"sessionId": session.id, "externalRefs": [link_shape(link) for link in session.links]}


def import_claude_plans(
    call: Call, session_id: str | None = None, plan_file: str | None = None, project: ProjectName = None
) -> Plans:
    """List Claude Code's saved plans; or read `plan_file` as steps, and add them to `session_id` if given."""
    from wherewasi.agents import plans, sessions

    if not plan_file:
        if session_id:
            sessions.find(call.engine, session_id, call.named(project))
        listed = [
            ListedPlan(
                filename=it.filename, title=it.title, lastModified=utc_time(it.modified_at), sizeBytes=it.size
            )
            for it in plans.list_plans()
        ]
        return {"plans": listed, "hint": "Call this again with one's filename as `plan_file`."}
    plan = plans.read_plan(plan_file)
    if not plan.steps:
        raise InvalidError(
            "The plan has no ## or ### headings, and no numbered list, to take as steps.",
            "Pass `plan_steps` instead.",
        )
    attached = (
        sessions.attach_plan(call.engine, session_id, call.named(project), plan).id if session_id else None
    )
    steps = [step_shape(step) for step in sessions.plan_steps(plan)]
    reply: Plans = {"title": plan.title, "filename": plan.filename, "steps": steps, "totalSteps": len(steps)}
    return reply | {"attachedToSession": attached} if attached else reply


def _amendment(arguments: dict[str, Any]) -> "Amendment":
    from wherewasi.agents.session_update import Amendment, Replacement, StepStatus

    steps: list[PlanStep] = arguments["plan_steps"] or []
    return Amendment(
        lists={name: arguments[name] for name in LISTS if arguments.get(name)},
        steps=[
            Step(it.id, it.description, it.status, 0, it.notes) for it in steps if it.description is not None
        ],
        statuses=[StepStatus(it.id, it.status, it.notes) for it in steps if it.description is None],
        summary=arguments["summary"],
        resolved=arguments["resolved_items"] or (),
        replacements=[Replacement(each.old, each.new) for each in arguments["superseded_decisions"] or ()],
    )


def _amended_shape(done: "Amended") -> SessionShape:
    shape, warnings = session_shape(done.session), []
    if done.unknown_decisions:
        warnings.append(f"No earlier decision reads: {'; '.join(done.unknown_decisions)}.")
    if done.unmatched:
        hint = "A step is closed through `plan_steps`."
        warnings.append(f"{hint} No open item reads: {'; '.join(done.unmatched)}")
    if warnings:
        shape["warning"] = " ".join(["The rest is saved.", *warnings])
    return shape


TOOLS = (
    Tool(get_agent_briefing, Effect.ADDS, uses_network=True),
    Tool(get_session_history, Effect.READS),
    Tool(get_session_delta, Effect.READS),
    Tool(start_agent_session, Effect.ADDS),
    Tool(update_agent_session, Effect.ADDS),
    Tool(end_agent_session, Effect.ADDS),
    Tool(link_external_event, Effect.ADDS),
    Tool(import_claude_plans, Effect.ADDS),
)

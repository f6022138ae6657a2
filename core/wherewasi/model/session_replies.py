"""Sessions as the JSON that agents read. Fields are only ever added, and unset ones are left out."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any, NotRequired, TypedDict

from wherewasi.model import session_digest
from wherewasi.model.sessions import (
    BLOCKED,
    COMPLETED,
    IN_PROGRESS,
    LISTS,
    PENDING,
    Item,
    Link,
    Session,
    Step,
    latest_steps,
)
from wherewasi.model.text import shorten

_COMPACT_SUMMARY_CHARS = 280
_PREVIEWED_ITEMS = 5
_DELTA_SCOPES, _DELTA_ITEMS = 25, 20


class StepShape(TypedDict):
    id: str
    description: str
    status: str
    notes: NotRequired[str]


class LinkShape(TypedDict):
    kind: str
    role: str
    url: str
    text: str
    addedAt: str
    channel: NotRequired[str]
    ts: NotRequired[str]
    pageId: NotRequired[str]
    repo: NotRequired[str]
    number: NotRequired[int]
    identifier: NotRequired[str]
    path: NotRequired[str]
    sha: NotRequired[str]
    guildId: NotRequired[str]
    channelId: NotRequired[str]
    threadId: NotRequired[str]


class SessionHead(TypedDict):
    sessionId: str
    projectId: str
    startedAt: str
    endedAt: NotRequired[str]
    autoClosed: NotRequired[bool]
    agent: NotRequired[str]
    branch: NotRequired[str]
    worktree: NotRequired[str]
    task: NotRequired[str]
    scope: list[str]
    summary: NotRequired[str]


class SessionShape(SessionHead):
    filesEdited: list[str]
    decisionsMade: list[str]
    supersededDecisions: NotRequired[list[str]]
    commits: NotRequired[list[str]]
    openItems: list[str]
    issuesReferenced: list[str]
    toolsUsed: list[str]
    planSteps: NotRequired[list[StepShape]]
    externalRefs: NotRequired[list[LinkShape]]
    warning: NotRequired[str]


class CompactSession(SessionHead):
    durationMs: NotRequired[int]
    summaryTruncated: bool
    counts: dict[str, int]
    openItemsPreview: list[str]
    planStepsStatus: dict[str, int]


class DeltaStep(StepShape):
    sessionId: str
    branch: NotRequired[str]


class Delta(TypedDict):
    projectId: str
    since: str
    now: str
    changedSessions: int
    newScope: list[str]
    newDecisions: list[str]
    supersededDecisions: NotRequired[list[str]]
    newOpenItems: list[str]
    resolvedItems: list[str]
    completedPlanSteps: list[DeltaStep]
    pendingPlanSteps: list[DeltaStep]
    newExternalRefs: list[LinkShape]
    sessionIds: list[str]


def utc_time(moment: float) -> str:
    return datetime.fromtimestamp(moment, UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def given(always: Mapping[str, object] | None = None, /, **fields: object) -> Any:
    """With those of `fields` that are set."""
    return {**(always or {}), **{name: value for name, value in fields.items() if value is not None}}


def step_shape(step: Step) -> StepShape:
    shape: StepShape = {"id": step.key, "description": step.description, "status": step.status}
    return shape | {"notes": step.notes} if step.notes else shape


def link_shape(link: Link) -> LinkShape:
    shape: LinkShape = given(**link.extras) | given(
        kind=link.kind, role=link.role, url=link.url, text=link.text
    )
    return shape | {"addedAt": utc_time(link.at)}


def session_shape(session: Session) -> SessionShape:
    shape: SessionShape = _head(session) | given(
        filesEdited=_texts(session.files_edited),
        decisionsMade=_texts(session.decisions_made),
        supersededDecisions=_texts(item for item in session.decisions_made if item.resolved_at) or None,
        commits=[commit.text for commit in session.commits] or None,
        openItems=_texts(session.still_open),
        issuesReferenced=_texts(session.issues_referenced),
        toolsUsed=_texts(session.tools_used),
        planSteps=[step_shape(step) for step in session.plan_steps] or None,
        externalRefs=[link_shape(link) for link in session.links] or None,
    )
    return shape


def compact_shape(session: Session) -> CompactSession:
    summary, statuses = session.told_summary or "", Counter(step.status for step in session.plan_steps)
    is_cut = len(summary) > _COMPACT_SUMMARY_CHARS
    counts = {_camel(name): len(getattr(session, name)) for name in (*LISTS[1:], "plan_steps")}
    shape: CompactSession = _head(session) | given(
        summary=f"{summary[:_COMPACT_SUMMARY_CHARS]}…" if is_cut else None,
        task=session.task and shorten(session.task, _COMPACT_SUMMARY_CHARS),
        summaryTruncated=is_cut,
        durationMs=session.ended_at and round((session.ended_at - session.started_at) * 1000),
        counts=counts | {"openItems": len(session.still_open)},
        openItemsPreview=[
            shorten(it.text, _COMPACT_SUMMARY_CHARS) for it in session.still_open[:_PREVIEWED_ITEMS]
        ],
        planStepsStatus={status: statuses[status] for status in (PENDING, IN_PROGRESS, COMPLETED, BLOCKED)},
    )
    return shape


def delta_shape(project_id: str, touched: Sequence[Session], since: float, now: float) -> Delta:
    new = [session_digest.only_after(session, since) for session in touched]
    steps = _steps_of_each_branch(new)
    superseded = [item.supersedes for each in new for item in each.decisions_made if item.supersedes]
    resolved = (it for each in touched for it in each.open_items if (it.resolved_at or -1) >= since)
    delta: Delta = {
        "projectId": project_id,
        "since": utc_time(since),
        "now": utc_time(now),
        "changedSessions": len(touched),
        "newScope": _texts(item for each in new for item in each.scope)[:_DELTA_SCOPES],
        "newDecisions": _texts(item for item, _ in session_digest.decisions(new))[:_DELTA_ITEMS],
        "newOpenItems": _texts(item for each in new for item in each.still_open)[:_DELTA_ITEMS],
        "resolvedItems": _texts(resolved)[:_DELTA_ITEMS],
        "completedPlanSteps": [step for step in steps if step["status"] == COMPLETED][:_DELTA_ITEMS],
        "pendingPlanSteps": [step for step in steps if step["status"] != COMPLETED][:_DELTA_ITEMS],
        "newExternalRefs": [link_shape(link) for each in new for link in each.links][:_DELTA_ITEMS],
        "sessionIds": [session.id for session in touched],
    }
    return delta | {"supersededDecisions": superseded[:_DELTA_ITEMS]} if superseded else delta


def _steps_of_each_branch(sessions: Iterable[Session]) -> list[DeltaStep]:
    """A step of one branch says nothing of a step on another that reads alike."""
    by_branch: dict[str | None, list[Session]] = {}
    for session in sessions:
        by_branch.setdefault(session.branch_id, []).append(session)
    return [
        given(step_shape(step), sessionId=session.id, branch=session.branch)
        for on_branch in by_branch.values()
        for step, session in latest_steps(on_branch)
    ]


def _head(session: Session) -> Any:
    return given(
        sessionId=session.id,
        projectId=session.project_id or "",
        startedAt=utc_time(session.started_at),
        endedAt=session.ended_at and utc_time(session.ended_at),
        autoClosed=session.auto_closed or None,
        agent=session.agent,
        branch=session.branch,
        worktree=session.worktree,
        task=session.task,
        scope=_texts(session.scope),
        summary=session.told_summary,
    )


def _texts(items: Iterable[Item]) -> list[str]:
    return list(dict.fromkeys(item.text for item in items))


def _camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))

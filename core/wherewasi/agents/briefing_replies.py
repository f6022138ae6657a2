"""The briefing's JSON. Fields are only ever added, and unset ones are left out."""

from typing import NotRequired, TypedDict

from wherewasi.model.session_replies import LinkShape, StepShape


class DeveloperCard(TypedDict):
    """Where the developer left off on this branch."""

    branch: str | None
    hypothesis: str | None
    drafted: bool
    next: NotRequired[str]
    asides: NotRequired[list[str]]
    state: NotRequired[str]
    awaySeconds: NotRequired[int]
    files: list[str]
    uncommitted: NotRequired[list[str]]
    changes: list[str]
    teammatesSaid: NotRequired[list[str]]
    noteMachine: NotRequired[str]
    base: NotRequired[str]
    work: str
    alerts: NotRequired[list[str]]
    unchecked: NotRequired[list[str]]
    coverage: str


class SessionPlace(TypedDict):
    branch: NotRequired[str]
    worktree: NotRequired[str]


class Decision(TypedDict):
    what: str
    why: str
    when: str
    decidedAt: str
    status: str
    supersedes: NotRequired[str]
    branch: NotRequired[str]
    url: NotRequired[str]
    openItems: list[str]


class ActiveIssue(TypedDict):
    id: str
    summary: str
    reports: int
    source: str
    priority: str
    labels: list[str]
    assignees: list[str]
    url: NotRequired[str]


class CodebaseNote(TypedDict):
    file: NotRequired[str]
    area: NotRequired[str]
    note: str
    priority: str


class ActionableStep(StepShape, SessionPlace):
    sessionId: str
    sessionStartedAt: str
    sessionScope: list[str]
    score: float


class Insight(TypedDict):
    memoryId: str
    summary: str
    tags: list[str]
    createdAt: str
    plannedFor: NotRequired[str]
    similarity: NotRequired[float]
    source: str
    sessionId: NotRequired[str]


class SavedPreference(TypedDict):
    memoryId: str
    text: str


class OtherBranch(SessionPlace):
    """The last session on a branch other than the one being briefed."""

    sessionId: str
    updatedAt: str
    summary: NotRequired[str]


class TeamDecision(TypedDict):
    id: str
    actor: str
    summary: str
    why: NotRequired[str]
    when: str


class BriefedTicketMemory(TypedDict):
    sourceRef: str
    kind: str
    author: str
    text: str


class BriefedTicket(TypedDict):
    key: str
    title: NotRequired[str]
    memories: list[BriefedTicketMemory]
    moreMemories: NotRequired[int]


class BriefedTeam(TypedDict):
    name: str
    note: str
    stale: bool
    syncedAt: NotRequired[str]
    instructions: NotRequired[str]
    instructedBy: NotRequired[str]
    decisions: list[TeamDecision]
    moreDecisions: NotRequired[int]
    ticket: NotRequired[BriefedTicket]


class Briefing(TypedDict):
    project: str
    focus: NotRequired[str]
    lastUpdated: str
    card: NotRequired[DeveloperCard]
    actionable: list[ActionableStep]
    decisions: list[Decision]
    activeIssues: list[ActiveIssue]
    moreIssues: NotRequired[int]
    otherBranches: NotRequired[list[OtherBranch]]
    teams: NotRequired[list[BriefedTeam]]
    relatedInsights: list[Insight]
    codebaseNotes: list[CodebaseNote]
    preferences: dict[str, str]
    savedPreferences: NotRequired[list[SavedPreference]]
    morePreferences: NotRequired[int]


class LastSession(SessionPlace):
    sessionId: str
    endedAt: NotRequired[str]
    autoClosed: NotRequired[bool]
    scope: list[str]
    task: NotRequired[str]
    summary: NotRequired[str]
    commits: NotRequired[list[str]]
    openItems: list[str]
    planSteps: NotRequired[list[StepShape]]
    externalRefs: NotRequired[list[LinkShape]]


class TokenSavings(TypedDict):
    estimatedSourceTokens: int
    briefingTokens: int
    estimatedSavedTokens: int
    compressionRatio: str
    method: str


class BriefingReply(TypedDict):
    briefing: Briefing
    lastSession: LastSession | None
    lastSummary: NotRequired[str]
    tokenSavings: TokenSavings
    trimmed: NotRequired[bool]
    staleSessionsClosed: NotRequired[int]
    embeddingProviderWarning: NotRequired[str]
    cardWarning: NotRequired[str]
    teamWarning: NotRequired[str]

"""The briefing's JSON. Fields are only ever added, and unset ones are left out."""

from typing import NotRequired, TypedDict

from wherewasi.model.session_replies import LinkShape, StepShape


class DeveloperCard(TypedDict):
    """Where the developer left off on this branch."""

    branch: str | None
    hypothesis: str | None
    drafted: bool
    next: NotRequired[str]
    state: NotRequired[str]
    awaySeconds: NotRequired[int]
    files: list[str]
    changes: list[str]
    teammatesSaid: NotRequired[list[str]]
    noteMachine: NotRequired[str]
    base: NotRequired[str]
    work: str
    alerts: NotRequired[list[str]]
    unchecked: NotRequired[list[str]]
    coverage: str


class Decision(TypedDict):
    what: str
    why: str
    when: str
    status: str
    openItems: list[str]


class ActiveIssue(TypedDict):
    id: str
    summary: str
    reports: int
    source: str
    priority: str
    labels: list[str]
    assignees: list[str]


class CodebaseNote(TypedDict):
    file: NotRequired[str]
    area: NotRequired[str]
    note: str
    priority: str


class ActionableStep(StepShape):
    sessionId: str
    sessionStartedAt: str
    sessionScope: list[str]
    score: float


class Insight(TypedDict):
    memoryId: str
    summary: str
    tags: list[str]
    createdAt: str
    similarity: NotRequired[float]
    source: str
    sessionId: NotRequired[str]


class Briefing(TypedDict):
    project: str
    focus: NotRequired[str]
    lastUpdated: str
    card: NotRequired[DeveloperCard]
    actionable: list[ActionableStep]
    decisions: list[Decision]
    activeIssues: list[ActiveIssue]
    relatedInsights: list[Insight]
    codebaseNotes: list[CodebaseNote]
    preferences: dict[str, str]


class LastSession(TypedDict):
    sessionId: str
    endedAt: NotRequired[str]
    autoClosed: NotRequired[bool]
    scope: list[str]
    summary: NotRequired[str]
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

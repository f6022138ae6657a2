"""The requests and replies of the routes that br8n's clients use."""

from typing import Annotated, NotRequired, TypedDict

from pydantic import Field

from wherewasi.model import limits
from wherewasi.model.json_output import Extended
from wherewasi.model.project_summaries import ProjectSummary
from wherewasi.net.server.request_body import Body


class CaptureRequest(Body):
    project: str
    kb: Annotated[str, Field(description="The branch that it is filed under.")]
    trigger: str
    captured_at: Annotated[str, Field(examples=["2026-03-14T09:30:00+01:00"])]
    branch: Annotated[str | None, Field(description="Used only if `kb` is empty.")] = None
    git_diff_stat: str | None = None
    open_files: Annotated[list[str] | None, Field(max_length=limits.SNAPSHOT_FILES)] = None
    cursor_file: str | None = None
    cursor_line: int | None = None
    terminal_tail: str | None = None
    hypothesis: str | None = None
    next_action: str | None = None
    thread_id: str | None = None
    project_path: str | None = None


class ExploreRequest(Body):
    prompt: str
    max_findings: Annotated[int | None, Field(ge=1)] = None


class Captured(TypedDict):
    finding_id: str
    coverage: str


class Happening(TypedDict):
    repo: str
    branch: str | None
    captured_at: str
    hypothesis: str | None


class ListedSnapshot(TypedDict):
    id: str
    title: str
    captured_at: str


class Resumed(TypedDict):
    coverage: str
    reasons: tuple[str, ...]
    project: str
    kb: str
    snapshot_count: int
    activity: list[Happening]
    preamble: str
    card_html: NotRequired[str]
    hypothesis: NotRequired[str | None]
    drafted: NotRequired[bool]
    next_action: NotRequired[str | None]
    thread_id: NotRequired[str | None]
    snapshots: NotRequired[list[ListedSnapshot]]
    synopsis: NotRequired[list[dict[str, str]]]


class Kb(TypedDict):
    kb: str
    kb_id: str
    last_activity: str
    snapshot_count: int
    headline: str
    drafted: bool


class Br8nProject(TypedDict):
    project: str
    project_id: str
    kbs: list[Kb]


class ListedProjects(TypedDict):
    projects: list[Extended[ProjectSummary, Br8nProject]]


class ExploreStarted(TypedDict):
    exploration_id: str
    status: str
    project: str
    kb: str


class ExploreCount(TypedDict):
    exploration_id: str
    finding_count: int


class Node(TypedDict):
    id: str
    type: str
    label: str
    properties: dict[str, str | None]


class Edge(TypedDict):
    id: str
    source_node_id: str
    relation: str
    target_node_id: str
    properties: dict[str, str]


class Hotspot(TypedDict):
    label: str
    degree: int


class ActivityGraph(TypedDict):
    nodes: list[Node]
    edges: list[Edge]
    summary: str


class ActivityStats(TypedDict):
    """`snapshots` is how many of the newest were counted."""

    node_count: int
    edge_count: int
    by_type: dict[str, int]
    by_relation: dict[str, int]
    hotspots: dict[str, list[Hotspot]]
    snapshots: int

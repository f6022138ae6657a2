"""The replies that only a command prints. The others are the types that the features return.

Commands import this under `TYPE_CHECKING` alone, so what it imports costs them nothing at start-up.
"""

from collections.abc import Sequence
from pathlib import Path
from typing import NotRequired, TypedDict

from wherewasi.card.recover.saved_files import Loss
from wherewasi.config.credentials.lookup import KeySource
from wherewasi.entries.memories import Version
from wherewasi.explore.pipeline import Planned
from wherewasi.hub.operator import Account
from wherewasi.local_history.lately_lost import LostFiles
from wherewasi.model.checkpoint import Draft
from wherewasi.model.clashes import ConflictSides
from wherewasi.model.errors import WherewasiError
from wherewasi.model.findings import Finding
from wherewasi.model.health_checks import Check
from wherewasi.model.json_output import Extended
from wherewasi.model.snapshots import SnapshotSummary
from wherewasi.model.standup import BranchReport
from wherewasi.setup.agent_clients.server_entry import FileChange
from wherewasi.setup.editor_plugins import Changed
from wherewasi.setup.tokens import Token
from wherewasi.setup.uninstall import Outcome
from wherewasi.sync.machines import Machine
from wherewasi.sync.status import HubStatus
from wherewasi.teams.replies import Freshness, Overview, RoleChange


class Done(TypedDict):
    retired: bool
    id: str | None


class LogLine(TypedDict):
    branch: str | None


class Log(TypedDict):
    snapshots: list[Extended[SnapshotSummary, LogLine]]
    more: bool


class FilePosition(TypedDict):
    path: str
    line: int | None
    column: int | None


class AgentGoneTo(TypedDict):
    name: str
    raised: bool
    resume: str | None


class WentBack(TypedDict):
    worktree: Path
    branch: str | None
    switched: bool
    editor: str | None
    files: list[FilePosition]
    remarks: Sequence[str]
    agent: AgentGoneTo | None


class Recovery(TypedDict):
    id: str
    base: str | None
    branch: str | None
    commit: str | None
    files: list[str]
    already_there: list[str]
    undo: str | None
    patch: str
    left_out: list[Loss]


class Lost(TypedDict):
    snapshots: list[LostFiles]


class Watching(TypedDict):
    watching: list[Path]
    skipped: list[Path]


class Unwatched(TypedDict):
    unwatched: list[Path]


class Plan(TypedDict):
    plan: list[Planned]


class Findings(TypedDict):
    findings: Sequence[Finding]


class Pins(TypedDict):
    pins: list[str]


class Offline(TypedDict):
    offline: bool


class Answer(TypedDict):
    known: bool
    answer: str | None
    cited: tuple[int, ...]


class Revisions(TypedDict):
    id: str
    revisions: list[Version]


class Restored(TypedDict):
    id: str
    revision: int
    text: str


class Standup(TypedDict):
    since: str
    branches: Sequence[BranchReport]
    text: str


class Nudge(TypedDict):
    at: str
    trigger: str
    ahead_of: str


class Calendar(TypedDict):
    nudges: list[Nudge]
    calendars: list[Check]


class Opened(TypedDict):
    opened: str


class Pause(TypedDict):
    paused_until: str | None


class Backup(TypedDict):
    file: str
    count: int


class Exported(TypedDict):
    count: int


class Thinning(TypedDict):
    before: str | None
    dry_run: bool


class Checks(TypedDict):
    checks: list[Check]


class Script(TypedDict):
    script: str


class Keys(TypedDict):
    keys: list[KeySource]


class RemovedKey(TypedDict):
    name: str
    variable: str | None


class Plugins(TypedDict, total=False):
    installed: list[Changed]
    removed: list[Changed]


class GnomeExtension(TypedDict, total=False):
    installed: list[str]
    removed: list[str]


class MenuEntry(TypedDict):
    file: Path
    changed: bool


class AgentSetup(TypedDict):
    client: str
    files: list[FileChange]
    hooks: FileChange | None


class CursorSetup(AgentSetup):
    rule: FileChange | None


class Uninstalled(TypedDict):
    parts: list[Outcome]
    dry_run: bool
    kept: list[Path]
    program: str
    error: NotRequired[WherewasiError]


class Serving(TypedDict):
    url: str
    token: str | None


class Pairing(TypedDict):
    link: str
    expires_at: str


class Tokens(TypedDict):
    tokens: list[Token]


class Secret(TypedDict):
    token: str


class Hubs(TypedDict):
    hubs: list[HubStatus]


class HubAddress(TypedDict):
    hub: str


class RecoveryCode(TypedDict):
    recovery_code: str


class Unlinked(RecoveryCode):
    id: str


class Machines(TypedDict):
    machines: list[Machine]


class HubServing(TypedDict):
    url: str
    invite: str | None


class Accounts(TypedDict):
    accounts: list[Account]


class HubBackup(TypedDict):
    file: Path


class HubRestore(HubBackup):
    database: str | None


class Teams(TypedDict):
    teams: list[Overview]


class Bound(TypedDict):
    team: str
    team_id: str
    file: Path


class Unbound(TypedDict):
    file: Path | None


class RoleInTeam(RoleChange):
    team: str


class Shared(TypedDict):
    team: str
    hub: str | None
    checkpoint: Draft
    sent: bool
    id: str | None


class Instructions(TypedDict):
    team: str
    instructions: str


InstructionsReply = Instructions | Extended[Instructions, Freshness]


class Conflicts(TypedDict):
    conflicts: list[ConflictSides]

"""A snapshot: the state of one checkout at one moment, and its stored form."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

from msgspec import Struct
from msgspec.structs import asdict

from wherewasi.model.drafts import Draft
from wherewasi.model.entries import Revision
from wherewasi.model.failures import Failure
from wherewasi.model.json_output import JsonName, NotInJson
from wherewasi.model.text import counted
from wherewasi.model.work import COMMITTED

SNAPSHOT = "snapshot"
DIFF_BLOB = "diff"
LONG_NOTE_BLOB = "long_note"

MANUAL = "manual"
FOCUS = "focus"
IDLE = "idle"
LOCK = "lock"
SLEEP = "sleep"
COMMIT = "commit"
BRANCH = "branch"
CHECKOUT = "checkout"
"""Arriving on a branch, where `BRANCH` is leaving one."""
REBASE = "rebase"
CALENDAR = "calendar"
END_OF_DAY = "end_of_day"
QUIT = "quit"
IMPORT = "import"
MOVED = "moved"
"""A copy of another snapshot, made to hold a note that was moved to its branch."""
RECOVER = "recover"
"""Taken just before `recover` changes the worktree, so that it can be undone."""
DISCARD = "discard"
"""The last state of work that has vanished, stored just after it did."""
AGENT = "agent"
"""Taken as a coding agent's turn begins or ends."""
VERSION = "version"
"""A version of one file, from local history, in the form of a snapshot."""
REMOTE = "remote"
"""A note jotted over HTTP, as from a phone."""


class ChangedFile(Struct, frozen=True):
    path: str
    status: str
    """`modified`, `added`, `deleted`, `renamed`, `untracked`, `conflicted`; `committed` if it is listed for a
    commit; or `open` if only looked at."""
    added: int = 0
    removed: int = 0
    line: int | None = None
    old_path: str | None = None
    left_out: str | None = None
    """Why the diff lacks some or all of this file: `secret`, `data`, `hidden` (from `git status`), `flood`,
    `binary`, `filtered`, `unreadable` or `limit`."""
    column: int | None = None
    anchor: NotInJson[str | None] = None
    """By which `anchors.follow` finds the line again."""
    tab: int | None = None
    """Its place among the editor's open files. The one in front is 0."""
    count: int | None = None
    """How many new files it stands for, if it is a flood."""
    crlf: NotInJson[bool | None] = None
    """Whether its lines ended in CRLF on disk, which git's diff may not show."""
    unverified: bool | None = None
    """True if it may be unchanged: it was saved again, and only running its git filter could tell."""
    digest: NotInJson[str | None] = None
    """For a file whose content is not kept, what tells whether it has changed since."""
    lost: NotInJson[str | None] = None
    """In a snapshot of vanished work, whether these changes were `discarded` or `overwritten`."""
    read_seconds: int | None = None
    """How long it has been in front of the user."""
    read_at: NotInJson[float | None] = None
    """When it last was."""
    editor_line: NotInJson[int | None] = None
    """Where the editor's cursor stayed, if a rebase or a pull has moved its code to `line`."""

    @property
    def is_uncommitted(self) -> bool:
        return self.status not in ("open", COMMITTED)

    @property
    def is_new(self) -> bool:
        return self.status in ("untracked", "added")

    @property
    def is_name_only(self) -> bool:
        """Whether it is a kind of file whose content is never kept."""
        return self.left_out in ("secret", "data", "hidden", "flood", "binary")

    @property
    def is_placed(self) -> bool:
        return self.anchor is not None or self.tab is not None


class RecoveredFile(Struct, frozen=True):
    """A file that `recover` was about to write or delete."""

    path: str
    digest: str | None = None
    """Of the bytes that it wrote. None if it deleted the file."""
    crlf: bool | None = None
    """Whether the lines that it replaced ended in CRLF."""


class TrailStep(Struct, frozen=True):
    path: str
    symbol: str | None
    line: int
    at: float


class Command(Struct, frozen=True):
    text: str
    status: int
    at: float


class Totals(Struct, frozen=True):
    """True figures, whatever was cut."""

    files: int = 0
    added: int = 0
    removed: int = 0


class SnippetLine(Struct, frozen=True):
    number: int
    mark: str
    """`+`, `-` or a space, as in a diff."""
    text: str


class Note(Struct, frozen=True):
    hypothesis: str | None
    next: str | None
    at: float
    retired_at: float | None = None
    retired_by: str | None = None
    """`done` or `merge`."""
    carried_from: str | None = None
    """The branch it was typed on, if it came along with `git switch -c`."""
    inherited: bool | None = None
    """Only the next step was typed, and the hypothesis is the one before."""
    position: float | None = None
    """Stands in for `at` in sorting, where the clock has gone back since the note before."""

    @property
    def order(self) -> float:
        return self.position or self.at


class Snapshot(Struct, frozen=True):
    id: str
    at: float
    project_id: NotInJson[str | None]
    trigger: str
    branch_id: str | None = None
    branch: str | None = None
    checkout_id: NotInJson[str | None] = None
    worktree: str | None = None
    machine: str | None = None
    attended: bool = True
    """False for what an agent or a script did while the user was elsewhere."""
    commit: str | None = None
    subject: str | None = None
    own_commit: NotInJson[str | None] = None
    """The newest commit that was made on this branch, as opposed to pulled into it."""
    default_tips: NotInJson[Mapping[str, str]] = {}
    """Those of the base, by full ref name."""
    upstream_tips: NotInJson[Mapping[str, str]] = {}
    state: str | None = None
    fingerprint: NotInJson[str] = ""
    files: tuple[ChangedFile, ...] = ()
    totals: Totals = Totals()
    cuts: tuple[str, ...] = ()
    """Sentences that say what the limits left out."""
    snippet: NotInJson[tuple[SnippetLine, ...]] = ()
    snippet_path: NotInJson[str | None] = None
    draft: str | None = None
    draft_source: str | None = None
    draft_once_passing: NotInJson[Draft | None] = None
    """If the draft names a failing test, the one that takes its place when that is over."""
    note: NotInJson[Note | None] = None
    position: NotInJson[float | None] = None
    """Stands in for `at` in sorting, where the clock has gone back since the snapshot before."""
    editor: str | None = None
    trail: tuple[TrailStep, ...] = ()
    """The latest edits, the oldest first."""
    command: Command | None = None
    failures: tuple[Failure, ...] = ()
    """The test, build and lint runs that had failed and not passed since, the newest first."""
    checks_read_until: NotInJson[float | None] = None
    """The time of the last run that `failures` takes account of."""
    recovered: NotInJson[tuple[RecoveredFile, ...]] = ()

    @property
    def order(self) -> float:
        return self.position or self.at

    @property
    def live_note(self) -> Note | None:
        return self.note if self.note and self.note.retired_at is None else None

    @property
    def typed_hypothesis(self) -> Annotated[str | None, JsonName("hypothesis")]:
        return self.note.hypothesis if self.note and not self.note.inherited else None

    @property
    def lost_paths(self) -> NotInJson[list[str]]:
        return [file.path for file in self.files if file.lost]

    @property
    def summary(self) -> str:
        if self.typed_hypothesis:
            return self.typed_hypothesis
        if self.note and self.note.next:
            return f"Next: {self.note.next}"
        if self.trigger == COMMIT and self.subject:
            return f"Commit: {self.subject}"
        if self.trigger == REBASE and self.subject:
            return f"After a rebase: {self.subject}"
        if self.trigger == RECOVER:
            return f"Before recovering {counted(len(self.recovered), 'file')}"
        if self.trigger == DISCARD:
            return f"Discarded changes to {counted(len(self.lost_paths), 'file')}"
        if self.trigger == VERSION:
            return " ".join(f"{file.path} +{file.added} -{file.removed}" for file in self.files)
        if self.trigger == CHECKOUT:
            return f"Checked out {self.branch or 'a detached HEAD'}"
        return self.draft or ""

    def body(self) -> dict[str, Any]:
        """What the revision holds beside its id, time and project."""
        body = {name: value for name, value in asdict(self).items() if name not in ("id", "at", "project_id")}
        if recovered := body.pop("recovered"):
            body["recovered"] = [asdict(file) for file in recovered]
        return body | {
            "failures": [asdict(failure) | {"tests": list(failure.tests)} for failure in self.failures],
            "draft_once_passing": asdict(self.draft_once_passing) if self.draft_once_passing else None,
            "default_tips": dict(self.default_tips),
            "upstream_tips": dict(self.upstream_tips),
            "files": [_without_nulls(file) for file in self.files],
            "totals": asdict(self.totals),
            "cuts": list(self.cuts),
            "snippet": [asdict(line) for line in self.snippet],
            "note": _without_nulls(self.note) if self.note else None,
            "trail": [asdict(step) for step in self.trail],
            "command": asdict(self.command) if self.command else None,
        }

    @classmethod
    def from_revision(cls, revision: Revision) -> "Snapshot":
        body = revision.body
        note, command = body.get("note"), body.get("command")
        draft = body.get("draft_once_passing")
        return _known_fields(
            cls,
            {
                **body,
                "id": revision.entry_id,
                "at": revision.at,
                "project_id": revision.project_id,
                "files": tuple(_known_fields(ChangedFile, file) for file in body.get("files", ())),
                "totals": _known_fields(Totals, body.get("totals", {})),
                "cuts": tuple(body.get("cuts", ())),
                "snippet": tuple(_known_fields(SnippetLine, line) for line in body.get("snippet", ())),
                "note": _known_fields(Note, {"hypothesis": None, "next": None} | note) if note else None,
                "trail": tuple(
                    _known_fields(TrailStep, {"symbol": None} | it) for it in body.get("trail", ())
                ),
                "command": _known_fields(Command, command) if command else None,
                "failures": tuple(
                    _known_fields(Failure, it | {"tests": tuple(it["tests"])})
                    for it in body.get("failures", ())
                ),
                "draft_once_passing": _known_fields(Draft, draft) if draft else None,
                "recovered": tuple(_known_fields(RecoveredFile, it) for it in body.get("recovered", ())),
            },
        )


class SnapshotSummary(Struct, frozen=True):
    """A snapshot as a line in a list."""

    id: str
    at: float
    trigger: str
    hypothesis: str | None
    """What was typed, if anything was."""
    summary: str
    attended: bool = True
    retired: bool = False

    @property
    def label(self) -> str:
        return f"Done: {self.summary}" if self.retired else self.summary


def position_after(previous: Snapshot | Note | None, now: float) -> float | None:
    return previous.order + 0.001 if previous and previous.order >= now else None


_Record = TypeVar("_Record", bound=Struct)


def _known_fields(record: type[_Record], stored: Mapping[str, Any]) -> _Record:
    """Fields from a newer release stay in the store, unread."""
    return record(**{name: stored[name] for name in record.__struct_fields__ if name in stored})


def _without_nulls(record: ChangedFile | Note) -> dict[str, Any]:
    return {name: value for name, value in asdict(record).items() if value is not None}

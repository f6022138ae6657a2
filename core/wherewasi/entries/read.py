"""Reading the journal: a branch's snapshots, one entry, and the projects."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.findings import FINDING, Finding
from wherewasi.model.json_output import finding_shape, iso_time, memory_shape, snapshot_shape
from wherewasi.model.memories import MEMORY, Memory, Value, earlier_values
from wherewasi.model.places import Project
from wherewasi.model.remote_snapshots import TERMINAL_TAIL, THREAD_ID
from wherewasi.model.sessions import SESSION, Session
from wherewasi.model.snapshots import DIFF_BLOB, LONG_NOTE_BLOB, SNAPSHOT, Snapshot
from wherewasi.model.text import shorten
from wherewasi.projects.from_folder import locate
from wherewasi.store import (
    blobs,
    branches,
    journal,
    memories,
    place_names,
    projects,
    repositories,
    sessions,
    snapshots,
)
from wherewasi.store.snapshots import LoggedSnapshot

_SHORTEST_ID = 4


@dataclass(frozen=True)
class Entry:
    revision: Revision
    snapshot: Snapshot | None
    diff: str
    long_note: str | None
    memory: Memory | None = None

    earlier: tuple[Value, ...] = ()
    project: Project | None = None

    def shape(self) -> dict[str, Any]:
        revision = self.revision
        if self.snapshot:
            reported = {
                name: revision.body[name] for name in (TERMINAL_TAIL, THREAD_ID) if name in revision.body
            }
            rest = {
                "project": self.project and vars(self.project),
                "long_note": self.long_note,
                "diff": self.diff,
            }
            return snapshot_shape(self.snapshot) | reported | rest
        if self.memory:
            return memory_shape(revision, self.project, self.earlier)
        if revision.kind == FINDING:
            found = {"kind": FINDING, "found_at": iso_time(revision.at)}
            return finding_shape(Finding.from_revision(revision)) | found
        head = {"id": revision.entry_id, "kind": revision.kind, "at": iso_time(revision.at)}
        if revision.kind == SESSION:
            from wherewasi.model.session_replies import session_shape

            return head | session_shape(Session.from_revision(revision))
        return {**revision.body, **head}


@dataclass(frozen=True)
class BranchSummary:
    name: str | None
    snapshot_count: int
    last_at: float
    id: str


@dataclass(frozen=True)
class ProjectSummary:
    project: Project
    folders: list[Path]
    watched: bool
    branches: list[BranchSummary]

    def shape(self) -> dict[str, object]:
        used = [vars(branch) | {"last_at": iso_time(branch.last_at)} for branch in self.branches]
        return vars(self.project) | {"watched": self.watched, "folders": self.folders, "branches": used}


def log(
    engine: Engine, folder: Path, branch: str | None, all_branches: bool, notes_only: bool, most: int
) -> list[LoggedSnapshot]:
    place = locate(engine, folder, branch).place
    branch_id = None if all_branches else place.branch.id
    with engine.store.reading() as connection:
        return snapshots.log(connection, place.checkout.project.id, branch_id, notes_only, most)


def find_entry(connection: Connection, wanted: str) -> Revision:
    """`wanted` is an id, or enough of its start or end."""
    part = wanted.strip().lower()
    revision = journal.current(connection, part) if part.isascii() else None
    if revision is None and part.isascii() and _SHORTEST_ID <= len(part) <= limits.LABEL_CHARS:
        matches = journal.ids_like(connection, part, most=2)
        if len(matches) > 1:
            raise InvalidError(f"More than one entry's id matches “{wanted}”.", "Give more of the id.")
        revision = journal.current(connection, matches[0]) if matches else None
    if revision is None:
        raise NotFoundError(
            f"There is no entry with the id “{shorten(wanted, 60)}”.",
            "`wherewasi log` and `wherewasi search` list the ids.",
        )
    return revision


def show(engine: Engine, wanted: str) -> Entry:
    with engine.store.reading() as connection:
        return _entry(connection, find_entry(connection, wanted))


def recent_memories(engine: Engine, project: Project | None, most: int, tags: Collection[str]) -> list[Entry]:
    """The project's and the global ones."""
    with engine.store.reading() as connection:
        return [
            _entry(connection, it)
            for it in memories.newest(connection, project.id if project else None, most, tags)
        ]


def _entry(connection: Connection, current: Revision) -> Entry:
    values = memories.values(connection, current)
    revision = values[-1]
    return Entry(
        revision,
        Snapshot.from_revision(revision) if revision.kind == SNAPSHOT else None,
        blobs.load(connection, revision.blobs.get(DIFF_BLOB)) or "",
        blobs.load(connection, revision.blobs.get(LONG_NOTE_BLOB)),
        Memory.from_revision(revision) if revision.kind == MEMORY else None,
        earlier_values(values),
        place_names.projects_by_id(connection, [revision.project_id]).get(revision.project_id),
    )


def list_projects(engine: Engine) -> list[ProjectSummary]:
    """The most recently used first. One that was only ever looked at is left out."""
    summaries = []
    with engine.store.reading() as connection:
        clones = repositories.every(connection)
        for project in projects.every(connection):
            own = [clone for clone in clones if clone.project_id == project.id and clone.common_dir]
            folders = [each.path for clone in own for each in repositories.checkouts_of(connection, clone.id)]
            used = [
                BranchSummary(branch.name, snapshots.count(connection, branch.id), newest.at, branch.id)
                for branch in branches.current_in(connection, project.id)
                for newest in snapshots.summaries(connection, branch.id, most=1)
            ]
            watched = any(clone.watched for clone in own)
            if used or watched or sessions.newest(connection, project.id, 1):
                used.sort(key=lambda branch: -branch.last_at)
                summaries.append(ProjectSummary(project, folders, watched, used))
    return sorted(summaries, key=lambda each: -each.branches[0].last_at if each.branches else 0)

"""Reading the journal: a branch's snapshots, one entry, and the projects."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.memories import MEMORY, Memory, Value, earlier_values
from wherewasi.model.places import Project
from wherewasi.model.project_summaries import BranchSummary, ProjectSummary
from wherewasi.model.snapshots import DIFF_BLOB, LONG_NOTE_BLOB, SNAPSHOT, Snapshot
from wherewasi.model.text import shorten
from wherewasi.model.versions import Version
from wherewasi.projects.from_folder import locate
from wherewasi.projects.from_name import with_label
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
    versions,
)
from wherewasi.store.snapshots import LoggedSnapshot

_SHORTEST_ID = 4


class Entry(Struct, frozen=True):
    revision: Revision
    snapshot: Snapshot | None
    diff: str
    long_note: str | None
    memory: Memory | None = None

    earlier: tuple[Value, ...] = ()
    project: Project | None = None


def log(
    engine: Engine, folder: Path, branch: str | None, all_branches: bool, notes_only: bool, most: int
) -> list[LoggedSnapshot]:
    place = locate(engine, folder, branch).place
    branch_id = None if all_branches else place.branch.id
    with engine.store.reading() as connection:
        return snapshots.log(connection, place.checkout.project.id, branch_id, notes_only, most)


def find_entry(connection: Connection, wanted: str) -> Revision:
    """Find an entry by its id, or by enough of its start or end."""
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


def find_version(connection: Connection, wanted: str) -> Version | None:
    """Find a file's version by its id, or by enough of it. An entry that fits comes first."""
    part = wanted.strip().lower()
    if not part.isascii() or not _SHORTEST_ID <= len(part) <= limits.LABEL_CHARS:
        return None
    if journal.current(connection, part) or not (matches := versions.with_id_like(connection, part, most=2)):
        return None
    if journal.ids_like(connection, part, most=1):
        return None
    if len(matches) > 1:
        raise InvalidError(f"More than one version's id matches “{wanted}”.", "Give more of the id.")
    return matches[0]


def show(engine: Engine, wanted: str) -> Entry:
    """Return an entry, or a file's version as a snapshot of that file."""
    with engine.store.reading() as connection:
        if version := find_version(connection, wanted):
            return Entry(
                version.as_revision(),
                version.as_snapshot(),
                versions.patch_of(connection, version),
                long_note=None,
                project=place_names.projects_by_id(connection, [version.project_id]).get(version.project_id),
            )
        return _entry(connection, find_entry(connection, wanted))


def recent_memories(engine: Engine, project: Project | None, most: int, tags: Collection[str]) -> list[Entry]:
    """Return the newest of the project's memories and the global ones."""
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
    """List the projects, the most recently used first. One that was only ever looked at is left out."""
    summaries = []
    with engine.store.reading() as connection:
        clones = repositories.every(connection)
        for project in projects.every(connection):
            own = [clone for clone in clones if clone.project_id == project.id and clone.common_dir]
            folders = [each.path for clone in own for each in repositories.checkouts_of(connection, clone.id)]
            used = [
                BranchSummary(
                    branch.name,
                    snapshots.count(connection, branch.id),
                    newest.at,
                    branch.id,
                    with_label(connection, branch).label,
                )
                for branch in branches.current_in(connection, project.id)
                for newest in snapshots.summaries(connection, branch.id, most=1)
            ]
            watched = any(clone.watched for clone in own)
            if used or watched or sessions.newest(connection, project.id, 1):
                used.sort(key=lambda branch: -branch.last_at)
                summaries.append(ProjectSummary(project, folders, watched, used))
    return sorted(summaries, key=lambda each: -each.branches[0].last_at if each.branches else 0)

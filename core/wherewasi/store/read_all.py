"""Reading out the whole journal, or one project's part of it, in a fixed order and a row at a time."""

from collections.abc import Iterator
from itertools import groupby
from typing import Any

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import ColumnElement, Connection, Row, func, insert, select, true

from wherewasi.model.entries import FORGET, Revision
from wherewasi.model.masked_revisions import ERASER
from wherewasi.store import blobs, bodies
from wherewasi.store.schema import entries, projects, revision_blobs, revisions, spaces

FORGETS_AN_ENTRY = (revisions.c.action == FORGET) & (revisions.c.machine_id != ERASER)
"""Such a tombstone no longer says whose it was, so each project's export takes them all.

One from erasing a text goes only with the masked revisions that replace what it erases.
"""


class Space(Struct, frozen=True):
    id: str
    kind: str
    name: str


def every_space(connection: Connection) -> list[Space]:
    return [Space(*row) for row in connection.execute(select(spaces).order_by(spaces.c.id))]


def add_space(connection: Connection, space: Space) -> None:
    connection.execute(insert(spaces).prefix_with("OR IGNORE"), asdict(space))


def project_ids(connection: Connection, project_id: str | None) -> list[str]:
    """With those that were joined to it, which its revisions may still name."""
    query = select(projects.c.id).order_by(projects.c.id)
    if project_id:
        query = query.where(func.coalesce(projects.c.merged_into, projects.c.id) == project_id)
    return list(connection.scalars(query))


def entry_count(connection: Connection, project_id: str | None) -> int:
    scope = entries.c.project_id == project_id if project_id else true()
    return connection.scalar(select(func.count()).select_from(entries).where(scope)) or 0


def every_text(connection: Connection, project_id: str | None) -> Iterator[tuple[str, str]]:
    """Hashes and their texts."""
    used = select(revision_blobs.c.hash).join(revisions, revisions.c.id == revision_blobs.c.revision_id)
    for digest in sorted(set(connection.scalars(used.where(_within(project_id))))):
        if (text := blobs.load(connection, digest)) is not None:
            yield digest, text


def every_revision(connection: Connection, project_id: str | None) -> Iterator[Revision]:
    query = (
        select(revisions, revision_blobs.c.role, revision_blobs.c.hash)
        .outerjoin(revision_blobs, revision_blobs.c.revision_id == revisions.c.id)
        .where(_within(project_id))
        .order_by(revisions.c.entry_id, revisions.c.stamp, revisions.c.id, revision_blobs.c.role)
    )
    with connection.execute(query) as rows:
        for _, group in groupby(rows, key=lambda row: row.id):
            yield _revision(connection, list(group))


def ids_of_kind(connection: Connection, kind: str, project_id: str | None) -> list[str]:
    """Here, no project means the entries that belong to every project."""
    query = select(entries.c.id).where(entries.c.project_id.is_not_distinct_from(project_id))
    return list(connection.scalars(query.where(entries.c.kind == kind).order_by(entries.c.id)))


def on_branch(connection: Connection, branch_id: str) -> list[Row[*tuple[Any, ...]]]:
    """The `id`, `at`, `summary` and `noted` of each snapshot, the newest first."""
    noted = entries.c.note_position.is_not(None).label("noted")
    query = select(entries.c.id, entries.c.at, entries.c.summary, noted).filter_by(branch_id=branch_id)
    return list(connection.execute(query.order_by(entries.c.position.desc(), entries.c.id.desc())))


def _within(project_id: str | None) -> ColumnElement[bool]:
    """Select the revisions that an export of a project, or of the whole journal, holds."""
    if project_id is None:
        return true()
    own = select(entries.c.id).where(entries.c.project_id == project_id)
    return revisions.c.entry_id.in_(own) | FORGETS_AN_ENTRY


def _revision(connection: Connection, rows: list[Row[*tuple[Any, ...]]]) -> Revision:
    fields = dict(zip(revisions.c.keys(), rows[0], strict=False))
    fields["body"] = bodies.load(connection, fields["kind"], fields["body"])
    return Revision(**fields, blobs={row.role: row.hash for row in rows if row.role})

"""The versions of files. They are not entries, so no card, search, export or sync has them."""

import json
from collections import Counter
from collections.abc import Collection, Sequence
from typing import Any

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, insert, select

from wherewasi.model.places import Place
from wherewasi.model.snapshots import ChangedFile
from wherewasi.model.text import decode, encode
from wherewasi.model.versions import Version
from wherewasi.store import pieces, schema
from wherewasi.store.batches import in_groups
from wherewasi.store.schema import branches, checkouts, repositories, versions

# A version's row and a piece's, with their indexes, apart from the content.
_ROW_BYTES = 330
_KEPT_FIELDS = ("status", "added", "removed", "old_path", "crlf")

_NEWEST_FIRST = versions.c.number.desc()
_DESCRIBED = (
    select(versions, repositories.c.project_id, checkouts.c.path.label("worktree"), branches.c.name)
    .join(checkouts, checkouts.c.id == versions.c.checkout_id)
    .join(repositories, repositories.c.id == checkouts.c.repository_id)
    .outerjoin(branches, branches.c.id == versions.c.branch_id)
    .order_by(_NEWEST_FIRST)
)
_LATEST = select(func.max(versions.c.number)).where(
    versions.c.checkout_id == bindparam("checkout"), versions.c.path.in_(bindparam("paths", expanding=True))
)
_LATEST_HASHES = (
    select(versions.c.path, schema.pieces.c.hash)
    .join(schema.pieces, schema.pieces.c.id == versions.c.piece_id)
    .where(versions.c.number.in_(_LATEST.group_by(versions.c.path).correlate(None)))
)


class Usage(Struct, frozen=True):
    count: int
    bytes: int


def add(
    connection: Connection,
    version_id: str,
    at: float,
    place: Place,
    commit: str | None,
    file: ChangedFile,
    patch: str,
) -> None:
    """Store a version. The patch must be masked already."""
    fields = {name: value for name in _KEPT_FIELDS if (value := getattr(file, name)) is not None}
    row = {
        "id": version_id,
        "checkout_id": place.checkout.id,
        "branch_id": place.branch.id,
        "path": file.path,
        "at": at,
        "commit": commit,
        "file": json.dumps(fields, separators=(",", ":")),
        "piece_id": pieces.hold(connection, [encode(patch)])[0],
    }
    connection.execute(insert(versions), row)


def latest_hashes(connection: Connection, checkout_id: str, paths: Sequence[str]) -> dict[str, bytes]:
    """Return the hash of each file's last patch. A file with no version is left out."""
    return {
        row.path: row.hash
        for group in in_groups(paths)
        for row in connection.execute(_LATEST_HASHES, {"checkout": checkout_id, "paths": group})
    }


def of_file(
    connection: Connection, project_id: str, path: str, most: int, branch_id: str | None = None
) -> list[Version]:
    """Return a file's versions from every checkout of a project, on one branch or all, the newest first."""
    query = _DESCRIBED.where(versions.c.path == path, repositories.c.project_id == project_id)
    if branch_id:
        query = query.where(func.coalesce(branches.c.merged_into, versions.c.branch_id) == branch_id)
    return [_version(row) for row in connection.execute(query.limit(most))]


def latest_of_each_file(connection: Connection, project_id: str | None, most: int) -> list[Version]:
    """Return the newest version of each file in a project, or in all, the newest first."""
    newest = _DESCRIBED.with_only_columns(func.max(versions.c.number)).order_by(None).correlate(None)
    if project_id:
        newest = newest.where(repositories.c.project_id == project_id)
    query = _DESCRIBED.where(
        versions.c.number.in_(newest.group_by(repositories.c.project_id, versions.c.path))
    )
    return [_version(row) for row in connection.execute(query.limit(most))]


def with_id_like(connection: Connection, part: str, most: int) -> list[Version]:
    """Return the versions whose id starts or ends with `part`."""
    like = versions.c.id.startswith(part, autoescape=True) | versions.c.id.endswith(part, autoescape=True)
    return [_version(row) for row in connection.execute(_DESCRIBED.where(like).limit(most))]


def patch_of(connection: Connection, version: Version) -> str:
    query = select(versions.c.piece_id).filter_by(path=version.file.path, id=version.id)
    return decode(b"".join(pieces.load(connection, connection.scalars(query).all()).values()))


def count(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(versions)) or 0


def newest_id(connection: Connection) -> str | None:
    found: str | None = connection.scalar(select(versions.c.id).order_by(_NEWEST_FIRST).limit(1))
    return found


def usage(connection: Connection) -> Usage:
    rows = count(connection)
    used = schema.pieces.c.id.in_(select(versions.c.piece_id))
    content = connection.scalar(select(func.sum(func.length(schema.pieces.c.data))).where(used)) or 0
    return Usage(rows, rows * _ROW_BYTES + content)


def oldest(connection: Connection, most: int, before: float | None = None) -> list[str]:
    query = select(versions.c.id).order_by(versions.c.number).limit(most)
    return list(connection.scalars(query if before is None else query.where(versions.c.at < before)))


def remove(connection: Connection, version_ids: Collection[str]) -> None:
    uses = Counter[int]()
    for group in in_groups(list(version_ids)):
        wanted: ColumnElement[bool] = versions.c.id.in_(group)
        uses.update(connection.scalars(select(versions.c.piece_id).where(wanted)))
        connection.execute(delete(versions).where(wanted))
    pieces.release(connection, uses)


def _version(row: Row[*tuple[Any, ...]]) -> Version:
    return Version(
        id=row.id,
        at=row.at,
        project_id=row.project_id,
        checkout_id=row.checkout_id,
        worktree=row.worktree,
        branch_id=row.branch_id,
        branch=row.name,
        commit=row.commit,
        file=ChangedFile(row.path, **json.loads(row.file)),
    )

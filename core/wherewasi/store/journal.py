"""Entries as chains of immutable revisions, of any kind."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection, Executable, bindparam, delete, insert, select

from wherewasi.model.entries import FORGET, PERSONAL_SPACE, PUT, Revision, next_stamp, surviving
from wherewasi.model.ids import new_id
from wherewasi.model.redaction import mask_secrets
from wherewasi.store import blobs, caches
from wherewasi.store.schema import branch_tallies, entries, meta, revision_blobs, revisions


def machine_id(connection: Connection) -> str:
    found: str = connection.execute(select(meta.c.value).where(meta.c.key == "machine_id")).scalar_one()
    return found


def put(
    connection: Connection,
    entry_id: str,
    *,
    kind: str,
    project_id: str | None,
    at: float,
    body: Mapping[str, Any],
    now: float,
    texts: Mapping[str, str] | None = None,
    space_id: str = PERSONAL_SPACE,
) -> Revision:
    """Start an entry or revise it. Fields and `texts` that are not given again stay as they were."""
    chain = history(connection, entry_id)
    previous = next(reversed(surviving(chain)), None)
    hashes = {role: blobs.save(connection, text) for role, text in (texts or {}).items()}
    revision = Revision(
        id=new_id(now),
        entry_id=entry_id,
        space_id=previous.space_id if previous else space_id,
        stamp=next_stamp(now, chain[-1] if chain else None),
        action=PUT,
        kind=kind,
        project_id=project_id,
        at=at,
        machine_id=machine_id(connection),
        body={**(previous.body if previous else {}), **_masked(body)},
        blobs={**(previous.blobs if previous else {}), **hashes},
    )
    _add(connection, revision, chain)
    return revision


def merge(connection: Connection, incoming: Iterable[Revision]) -> None:
    """Take in revisions made elsewhere. Any order gives the same journal, and so does a repeat."""
    for revision in incoming:
        chain = history(connection, revision.entry_id)
        if all(known.id != revision.id for known in chain):
            _add(connection, revision, chain)


def history(connection: Connection, entry_id: str) -> list[Revision]:
    """Oldest first, with any tombstone."""
    return _load(connection, _HISTORY, entry_id)


def current(connection: Connection, entry_id: str) -> Revision | None:
    return next(iter(_load(connection, _CURRENT, entry_id)), None)


def ids_like(connection: Connection, part: str, most: int) -> list[str]:
    """Entries whose id starts or ends with `part`."""
    like = entries.c.id.startswith(part, autoescape=True) | entries.c.id.endswith(part, autoescape=True)
    return list(connection.scalars(select(entries.c.id).where(like).limit(most)))


def rebuild_caches(connection: Connection) -> None:
    connection.execute(delete(entries))
    connection.execute(delete(branch_tallies))
    for entry_id in connection.scalars(select(revisions.c.entry_id).distinct()).all():
        caches.index(connection, entry_id, next(reversed(surviving(history(connection, entry_id))), None))


def _add(connection: Connection, revision: Revision, chain: list[Revision]) -> None:
    row = {name: value for name, value in vars(revision).items() if name != "blobs"}
    connection.execute(insert(revisions), row | {"body": json.dumps(revision.body, separators=(",", ":"))})
    for role, digest in revision.blobs.items():
        connection.execute(insert(revision_blobs), {"revision_id": revision.id, "role": role, "hash": digest})
    alive = surviving([*chain, revision])
    if erased := [each for each in (*chain, revision) if each.action != FORGET and each not in alive]:
        ids = [each.id for each in erased]
        connection.execute(delete(revisions).where(revisions.c.id.in_(ids)))
        connection.execute(delete(revision_blobs).where(revision_blobs.c.revision_id.in_(ids)))
        blobs.release(connection, {digest for each in erased for digest in each.blobs.values()})
    caches.index(connection, revision.entry_id, alive[-1] if alive else None)


_WITH_BLOBS = (
    select(revisions, revision_blobs.c.role, revision_blobs.c.hash)
    .outerjoin(revision_blobs, revision_blobs.c.revision_id == revisions.c.id)
    .order_by(revisions.c.stamp, revisions.c.id)
)
_HISTORY = _WITH_BLOBS.where(revisions.c.entry_id == bindparam("entry"))
_CURRENT = _WITH_BLOBS.where(
    revisions.c.id
    == select(entries.c.revision_id).where(entries.c.id == bindparam("entry")).scalar_subquery()
)


def _load(connection: Connection, query: Executable, entry_id: str) -> list[Revision]:
    found: dict[str, dict[str, Any]] = {}
    for row in connection.execute(query, {"entry": entry_id}).mappings():
        if row["id"] not in found:
            fields = {column.name: row[column.name] for column in revisions.c}
            found[row["id"]] = fields | {"body": json.loads(row["body"]), "blobs": {}}
        if row["role"]:
            found[row["id"]]["blobs"][row["role"]] = row["hash"]
    return [Revision(**fields) for fields in found.values()]


def _masked(value: Any) -> Any:
    """The last line of defence: a commit subject or a file name can hold a secret as well as a note can."""
    if isinstance(value, str):
        return mask_secrets(value)
    if isinstance(value, Mapping):
        return {key: _masked(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_masked(each) for each in value]
    return value

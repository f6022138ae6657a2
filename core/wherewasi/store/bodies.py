"""A revision's body as it is stored. A snapshot's list of files changes little from one to the next, so a
long one is a piece, and the body has that piece's id in its place.
"""

import json
from collections import Counter
from collections.abc import Callable, Collection
from typing import Any

from sqlalchemy import Connection, func, select

from wherewasi.model.entries import Revision
from wherewasi.model.snapshots import SNAPSHOT
from wherewasi.store import pieces
from wherewasi.store.schema import revisions

_FEWEST_FILES_APART = 4
_LIST_ID = func.json_extract(revisions.c.body, "$.files")
_HAS_LIST_APART = (revisions.c.kind == SNAPSHOT) & (func.json_type(revisions.c.body, "$.files") == "integer")


def to_json(value: object) -> str:
    return json.dumps(value, separators=(",", ":"))


def save(connection: Connection, revision: Revision) -> str:
    """Store what is kept apart from a revision's body, and return the body's text."""
    files = revision.body.get("files", ()) if revision.kind == SNAPSHOT else ()
    if len(files) < _FEWEST_FILES_APART:
        return to_json(revision.body)
    # A delta's base is found by the first line, and is matched line by line.
    lines = [to_json(revision.body.get("branch_id")), *map(to_json, files)]
    [piece_id] = pieces.hold(connection, [",\n".join(lines).encode()])
    return to_json({**revision.body, "files": piece_id})


def load(connection: Connection, kind: str, stored: str) -> dict[str, Any]:
    return joined(kind, stored, lambda piece_id: pieces.load(connection, [piece_id])[piece_id])


def joined(kind: str, stored: str, read_piece: Callable[[int], bytes]) -> dict[str, Any]:
    """Return a stored body with its list of files in its place."""
    body: dict[str, Any] = json.loads(stored)
    if kind == SNAPSHOT and isinstance(body.get("files"), int):
        body["files"] = json.loads(b"[%b]" % read_piece(body["files"]))[1:]
    return body


def release(connection: Connection, revision_ids: Collection[str]) -> None:
    """Let go of what is kept apart from the bodies of revisions that are about to be deleted."""
    query = select(_LIST_ID).where(revisions.c.id.in_(revision_ids), _HAS_LIST_APART)
    pieces.release(connection, Counter(connection.scalars(query)))


def entries_listing(connection: Connection, piece_ids: Collection[int]) -> list[str]:
    """Return the entries whose list of files is one of these pieces."""
    rows = (
        connection.execute(select(revisions.c.entry_id, _LIST_ID).where(_HAS_LIST_APART)) if piece_ids else ()
    )
    return [entry_id for entry_id, piece_id in rows if piece_id in piece_ids]

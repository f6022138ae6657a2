"""Pieces: one file's part of a diff, stored once however many snapshots and versions have it.

A piece is stored whole, or as a delta from a whole one of the same file. Reading one takes two rows at most.
"""

import hashlib
import zlib
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import Any

from sqlalchemy import Connection, bindparam, delete, func, insert, select, update

from wherewasi.store.batches import in_groups
from wherewasi.store.deltas import apply_delta, make_delta
from wherewasi.store.schema import pieces

_HASH_BYTES = 16
# Two projects, or two branches, may be editing files of one name.
_BASES_TRIED = 3

_BASES = pieces.alias("bases")
_WITH_IDS = pieces.c.id.in_(bindparam("ids", expanding=True))
_WITH_BASE = select(pieces.c.id, pieces.c.data, _BASES.c.data).outerjoin(
    _BASES, _BASES.c.id == pieces.c.base_id
)
_LOAD = _WITH_BASE.where(_WITH_IDS)
_FIND = select(pieces.c.hash, pieces.c.id).where(pieces.c.hash.in_(bindparam("hashes", expanding=True)))
_SPENT = select(func.total(func.length(pieces.c.data))).where(pieces.c.base_id == _BASES.c.id)
_LATEST_WHOLE = (
    select(_BASES.c.id, _BASES.c.data, _SPENT.scalar_subquery())
    .where(_BASES.c.heading == bindparam("heading"), _BASES.c.base_id.is_(None))
    .order_by(_BASES.c.id.desc())
    .limit(_BASES_TRIED)
)
_ADD_USES = update(pieces).where(_WITH_IDS).values(uses=pieces.c.uses + bindparam("more"))
_INSERT = insert(pieces)


def hash_of(content: bytes) -> bytes:
    return hashlib.sha256(content).digest()[:_HASH_BYTES]


def hold(connection: Connection, contents: Sequence[bytes]) -> list[int]:
    """Store the pieces that are new, count one more use of each distinct one, and return their ids."""
    hashes = [hash_of(content) for content in contents]
    ids: dict[bytes, int] = {}
    for group in in_groups(hashes):
        ids.update((row.hash, row.id) for row in connection.execute(_FIND, {"hashes": group}))
    for known in in_groups(list(ids.values())):
        connection.execute(_ADD_USES, {"ids": known, "more": 1})
    for digest, content in zip(hashes, contents, strict=True):
        if digest not in ids:
            row = {"hash": digest, "uses": 1, **_stored_form(connection, content)}
            ids[digest] = connection.execute(_INSERT, row).lastrowid
    return [ids[digest] for digest in hashes]


def has(connection: Connection, content: bytes) -> bool:
    return connection.execute(_FIND, {"hashes": [hash_of(content)]}).first() is not None


def release(connection: Connection, uses: Counter[int]) -> None:
    """Count so many fewer uses of each piece, and delete those that have none left."""
    for piece_id, fewer in uses.items():
        connection.execute(_ADD_USES, {"ids": [piece_id], "more": -fewer})
    unused: list[int] = []
    for group in in_groups(list(uses)):
        unused += connection.scalars(select(pieces.c.id).where(_WITH_IDS, pieces.c.uses <= 0), {"ids": group})
    # A base must not stay for the sake of its deltas, since it may hold what was forgotten.
    for base_id in unused:
        _free_from_base(connection, base_id)
    for group in in_groups(unused):
        connection.execute(delete(pieces).where(_WITH_IDS), {"ids": group})


def load(connection: Connection, piece_ids: Collection[int]) -> dict[int, bytes]:
    rows = (row for group in in_groups(list(piece_ids)) for row in connection.execute(_LOAD, {"ids": group}))
    return {piece_id: unpack(data, base) for piece_id, data, base in rows}


def every(connection: Connection) -> Iterator[tuple[int, bytes]]:
    """Yield each piece's id and content, one at a time."""
    with connection.execute(_WITH_BASE) as rows:
        yield from ((piece_id, unpack(data, base)) for piece_id, data, base in rows)


def unpack(data: bytes, base_data: bytes | None) -> bytes:
    stored = zlib.decompress(data)
    return stored if base_data is None else apply_delta(zlib.decompress(base_data), stored)


def bytes_freed(connection: Connection, uses: Mapping[int, int]) -> int:
    """Return the size of those pieces that have no uses but these."""
    query = select(pieces.c.id, pieces.c.uses, func.length(pieces.c.data)).where(_WITH_IDS)
    rows = (row for group in in_groups(list(uses)) for row in connection.execute(query, {"ids": group}))
    return sum(size for piece_id, all_uses, size in rows if all_uses == uses[piece_id])


def _stored_form(connection: Connection, content: bytes) -> dict[str, Any]:
    """Return the columns of a piece: as a delta if that pays, and else whole."""
    heading, whole = zlib.crc32(content.partition(b"\n")[0]), zlib.compress(content)
    for base_id, base_data, spent in connection.execute(_LATEST_WHOLE, {"heading": heading}).all():
        delta = zlib.compress(make_delta(zlib.decompress(base_data), content))
        if 2 * len(delta) < len(whole):
            # Deltas grow as the file drifts. Once they have cost as much as a new base, that is cheaper.
            if spent > len(whole):
                break
            return {"heading": heading, "base_id": base_id, "data": delta}
    return {"heading": heading, "base_id": None, "data": whole}


def _free_from_base(connection: Connection, base_id: int) -> None:
    """Store a base's deltas from the newest of them, which will be the last to expire."""
    in_use = select(pieces.c.id).where(pieces.c.base_id == base_id, pieces.c.uses > 0)
    contents = load(connection, connection.scalars(in_use).all())
    newest = max(contents, default=0)
    for piece_id, content in contents.items():
        if piece_id == newest:
            form: dict[str, Any] = {"base_id": None, "data": zlib.compress(content)}
        else:
            form = {"base_id": newest, "data": zlib.compress(make_delta(contents[newest], content))}
        connection.execute(update(pieces).filter_by(id=piece_id).values(form))

"""Large texts, such as diffs: stored once by content, and gone with their last reference.

A text is split by file into `pieces`. One from an import, a sync or an older journal is whole until
`split_some` reaches it.
"""

import hashlib
import json
import re
import time
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise

from sqlalchemy import Connection, bindparam, delete, exists, func, insert, literal_column, select

from wherewasi.model.text import decode, encode
from wherewasi.store import pieces
from wherewasi.store.batches import in_groups
from wherewasi.store.schema import blobs, revision_blobs, revisions, split_blobs

_FILE_START = re.compile(rb"\ndiff --git ")
_LOAD_WHOLE = select(blobs.c.compressed).where(blobs.c.hash == bindparam("digest"))
_LOAD_SPLIT = select(split_blobs.c.piece_ids).where(split_blobs.c.hash == bindparam("digest"))


def save(connection: Connection, text: str) -> str:
    """Store a text, which must be masked already, and return its hash."""
    digest = hash_of(text)
    _save_split(connection, digest, encode(text))
    return digest


def hash_of(text: str) -> str:
    return hashlib.sha256(encode(text)).hexdigest()


def pack(text: str) -> tuple[str, bytes]:
    """Return a text's hash and its whole stored form, for writing later."""
    return hash_of(text), zlib.compress(encode(text))


def unpack(compressed: bytes) -> str:
    return decode(zlib.decompress(compressed))


def load(connection: Connection, digest: str | None) -> str | None:
    if digest is None:
        return None
    if (listed := connection.scalar(_LOAD_SPLIT, {"digest": digest})) is not None:
        piece_ids = read_piece_ids(listed)
        contents = pieces.load(connection, set(piece_ids))
        return decode(b"".join(contents[piece_id] for piece_id in piece_ids))
    compressed = connection.scalar(_LOAD_WHOLE, {"digest": digest})
    return None if compressed is None else unpack(compressed)


def matching(connection: Connection, is_wanted: Callable[[bytes], bool]) -> list[str]:
    """Return the hashes of the texts in which some file's part is wanted."""
    wanted = {piece_id for piece_id, content in pieces.every(connection) if is_wanted(content)}
    with connection.execute(select(blobs)) as rows:
        found = [digest for digest, compressed in rows if is_wanted(zlib.decompress(compressed))]
    if wanted:
        with connection.execute(select(split_blobs)) as rows:
            found += [digest for digest, listed in rows if not wanted.isdisjoint(read_piece_ids(listed))]
    return found


def entries_using(connection: Connection, digests: Sequence[str], role: str | None = None) -> set[str]:
    query = select(revisions.c.entry_id).join(revision_blobs, revision_blobs.c.revision_id == revisions.c.id)
    if role:
        query = query.where(revision_blobs.c.role == role)
    found: set[str] = set()
    for group in in_groups(digests):
        found.update(connection.scalars(query.where(revision_blobs.c.hash.in_(group))))
    return found


def release(connection: Connection, digests: Iterable[str]) -> None:
    """Delete those of the texts that no revision has any more."""
    for digest in digests:
        if not connection.scalar(select(exists().where(revision_blobs.c.hash == digest))):
            pieces.release(connection, _pieces_of(connection, digest))
            for table in (blobs, split_blobs):
                connection.execute(delete(table).filter_by(hash=digest))


def bytes_freed(connection: Connection, uses: Mapping[str, int]) -> int:
    """Return what would be freed if so many of each text's references went."""
    all_uses = select(func.count()).where(revision_blobs.c.hash == bindparam("digest"))
    total, piece_uses = 0, Counter[int]()
    for digest, count in uses.items():
        if connection.scalar(all_uses, {"digest": digest}) == count:
            total += len(connection.scalar(_LOAD_WHOLE, {"digest": digest}) or b"")
            piece_uses += _pieces_of(connection, digest)
    return total + pieces.bytes_freed(connection, piece_uses)


def count_whole(connection: Connection) -> int:
    return connection.scalar(select(func.count()).select_from(blobs)) or 0


def split_some(connection: Connection, most_seconds: float, most_texts: int) -> list[str]:
    """Split the oldest whole texts, and return their hashes."""
    oldest = select(blobs.c.hash).order_by(literal_column("rowid")).limit(most_texts)
    done, deadline = [], time.monotonic() + most_seconds
    for digest in connection.scalars(oldest).all():
        content = zlib.decompress(connection.execute(_LOAD_WHOLE, {"digest": digest}).scalar_one())
        _save_split(connection, digest, content)
        connection.execute(delete(blobs).filter_by(hash=digest))
        done.append(digest)
        if time.monotonic() > deadline:
            break
    return done


def read_piece_ids(listed: bytes) -> list[int]:
    return list(accumulate(json.loads(zlib.decompress(listed))))


def _write_piece_ids(piece_ids: Sequence[int]) -> bytes:
    """List each id as its step from the last. Most steps are 1, so a thousand files take a few bytes."""
    steps = [later - earlier for earlier, later in pairwise([0, *piece_ids])]
    return zlib.compress(json.dumps(steps).encode())


def _save_split(connection: Connection, digest: str, content: bytes) -> None:
    if connection.scalar(_LOAD_SPLIT, {"digest": digest}) is None:
        cuts = [0, *(found.start() + 1 for found in _FILE_START.finditer(content)), len(content)]
        piece_ids = pieces.hold(connection, [content[start:end] for start, end in pairwise(cuts)])
        connection.execute(insert(split_blobs), {"hash": digest, "piece_ids": _write_piece_ids(piece_ids)})


def _pieces_of(connection: Connection, digest: str) -> Counter[int]:
    listed = connection.scalar(_LOAD_SPLIT, {"digest": digest})
    return Counter(set(read_piece_ids(listed)) if listed else ())

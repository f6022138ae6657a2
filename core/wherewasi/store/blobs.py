"""Large texts, such as diffs: stored once by content, compressed, and gone with their last reference."""

import hashlib
import zlib
from collections.abc import Iterable, Iterator, Sequence

from sqlalchemy import Connection, bindparam, delete, exists, insert, select

from wherewasi.model.text import decode, encode
from wherewasi.store.schema import blobs, revision_blobs, revisions

_DIGESTS_IN_A_QUERY = 900
_LOAD = select(blobs.c.compressed).where(blobs.c.hash == bindparam("digest"))


def save(connection: Connection, text: str) -> str:
    """Returns its hash. The text must be masked already."""
    digest = hash_of(text)
    if not connection.scalar(select(exists().where(blobs.c.hash == digest))):
        connection.execute(insert(blobs), {"hash": digest, "compressed": zlib.compress(encode(text))})
    return digest


def hash_of(text: str) -> str:
    return hashlib.sha256(encode(text)).hexdigest()


def pack(text: str) -> tuple[str, bytes]:
    """Its hash and its stored form, for writing later."""
    return hash_of(text), zlib.compress(encode(text))


def unpack(compressed: bytes) -> str:
    return decode(zlib.decompress(compressed))


def load(connection: Connection, digest: str | None) -> str | None:
    compressed = connection.scalar(_LOAD, {"digest": digest})
    return None if compressed is None else unpack(compressed)


def every(connection: Connection) -> Iterator[tuple[str, bytes]]:
    """Yield each text's hash and its bytes, one at a time."""
    with connection.execute(select(blobs)) as rows:
        yield from ((digest, zlib.decompress(compressed)) for digest, compressed in rows)


def entries_using(connection: Connection, digests: Sequence[str], role: str | None = None) -> set[str]:
    query = select(revisions.c.entry_id).join(revision_blobs, revision_blobs.c.revision_id == revisions.c.id)
    if role:
        query = query.where(revision_blobs.c.role == role)
    found: set[str] = set()
    for start in range(0, len(digests), _DIGESTS_IN_A_QUERY):
        batch = digests[start : start + _DIGESTS_IN_A_QUERY]
        found.update(connection.scalars(query.where(revision_blobs.c.hash.in_(batch))))
    return found


def release(connection: Connection, digests: Iterable[str]) -> None:
    in_use = exists().where(revision_blobs.c.hash == blobs.c.hash)
    connection.execute(delete(blobs).where(blobs.c.hash.in_(list(digests)), ~in_use))

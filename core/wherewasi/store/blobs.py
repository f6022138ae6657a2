"""Large texts, such as diffs: stored once by content, compressed, and gone with their last reference."""

import hashlib
import zlib
from collections.abc import Iterable

from sqlalchemy import Connection, delete, exists, insert, select

from wherewasi.model.text import decode, encode
from wherewasi.store.schema import blobs, revision_blobs


def save(connection: Connection, text: str) -> str:
    """Returns its hash. The text must be masked already."""
    raw = encode(text)
    digest = hashlib.sha256(raw).hexdigest()
    if not connection.scalar(select(exists().where(blobs.c.hash == digest))):
        connection.execute(insert(blobs), {"hash": digest, "compressed": zlib.compress(raw)})
    return digest


def load(connection: Connection, digest: str | None) -> str | None:
    compressed = connection.scalar(select(blobs.c.compressed).where(blobs.c.hash == digest))
    return None if compressed is None else decode(zlib.decompress(compressed))


def release(connection: Connection, digests: Iterable[str]) -> None:
    in_use = exists().where(revision_blobs.c.hash == blobs.c.hash)
    connection.execute(delete(blobs).where(blobs.c.hash.in_(list(digests)), ~in_use))

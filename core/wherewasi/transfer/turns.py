"""Cutting an import into short transactions, between which a capture gets the write lock."""

import time
from collections.abc import Iterable, Iterator, Mapping

from wherewasi.model import limits
from wherewasi.store import bulk_import
from wherewasi.store.bulk_import import Packed

# Each is written in about a quarter of a second.
_REVISIONS = 4_000
_TEXT_BYTES = 16 * limits.MIB


def in_turns(incoming: Iterable[Packed], texts: Mapping[str, bytes]) -> Iterator[list[Packed]]:
    """Yield batches of whole entries, with a pause after each but the last."""
    batch: list[Packed] = []
    size = 0
    for chain in bulk_import.by_entry(incoming).values():
        if len(batch) >= _REVISIONS or size >= _TEXT_BYTES:
            yield batch
            batch, size = [], 0
            time.sleep(limits.STORE_PAUSE_SECONDS)
        batch += chain
        size += sum(len(texts[digest]) for each in chain for digest in each.head.blobs.values())
    yield batch

"""Splitting whole diffs into pieces. Each batch is a transaction, so a run that is killed loses nothing."""

import time
from collections.abc import Callable

from wherewasi.model import limits
from wherewasi.model.snapshots import DIFF_BLOB
from wherewasi.store import blobs, search_documents
from wherewasi.store.database import Store

# The write lock is held meanwhile, and one diff may have one file or a thousand.
_BATCH_SECONDS = 0.3
_BATCH_TEXTS = 500


def is_due(store: Store) -> bool:
    with store.reading() as connection:
        return blobs.count_whole(connection) > 0


def split_all(store: Store, progress: Callable[[str, int, int], None] | None = None) -> int:
    """Split every text that is still whole, and return how many there were."""
    with store.reading() as connection:
        total, done = blobs.count_whole(connection), 0
    while done < total:
        if done:
            time.sleep(limits.STORE_PAUSE_SECONDS)
        with store.writing() as connection:
            digests = blobs.split_some(connection, _BATCH_SECONDS, _BATCH_TEXTS)
            # An older journal's index has every line of each diff, and not only the new ones.
            search_documents.queue(connection, blobs.entries_using(connection, digests, DIFF_BLOB))
        if not digests:  # another process has done the rest
            break
        done += len(digests)
        if progress:
            progress("Storing diffs by file", min(done, total), total)
    return done

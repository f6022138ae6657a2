"""Making what was forgotten leave the disk: the index's segments, free pages, the log and our backups."""

import sqlite3
from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import delete, select

from wherewasi.errors import UnavailableError
from wherewasi.model.entries import FORGET
from wherewasi.store import documents, marks
from wherewasi.store.database import Store
from wherewasi.store.schema import revisions, web_cache

_AGAIN = "then run `wherewasi reindex`, which finishes the job."
# These tables are in every format.
_FROM_THE_JOURNAL = (
    "DELETE FROM revision_blobs WHERE revision_id NOT IN (SELECT id FROM revisions)",
    "DELETE FROM blobs WHERE hash NOT IN (SELECT hash FROM revision_blobs)",
    "DELETE FROM entries WHERE revision_id NOT IN (SELECT id FROM revisions)",
    "UPDATE branch_tallies SET snapshots ="
    " (SELECT count(*) FROM entries WHERE entries.branch_id = branch_tallies.branch_id)",
)
_FROM_THE_INDEX = (
    *(f"DELETE FROM {name}" for name in ("vectors", "vector_queue", "search_passages", "search_documents")),
    "DELETE FROM search_words_content",
    "INSERT INTO search_words (search_words) VALUES ('rebuild')",
    "INSERT OR IGNORE INTO search_queue SELECT id FROM entries",
)


def is_due(store: Store) -> bool:
    with store.reading() as connection:
        return marks.read(connection, marks.ERASURE_DUE) is not None


def finish(store: Store) -> None:
    """Does nothing unless an erasure is due. The mark goes last, so one that is killed is finished later."""
    if not is_due(store):
        return
    with store.writing() as connection:
        cause = marks.read(connection, marks.ERASURE_DUE)
        documents.compact_words(connection)
        # A reply that a forgotten finding was made from may be among these.
        connection.execute(delete(web_cache))
        query = select(revisions).where(revisions.c.action == FORGET)
        tombstones = [dict(row) for row in connection.execute(query).mappings()]
    # secure_delete alone misses the copies that SQLite leaves behind as it moves rows between pages.
    if not store.rewrite():
        raise UnavailableError(
            f"The entry is gone, but another program is reading {store.path}, whose log still holds it.",
            f"Close that program, {_AGAIN}",
        )
    for backup in store.backups():
        _erase_from(backup, tombstones)
    with store.writing() as connection:
        if marks.read(connection, marks.ERASURE_DUE) == cause:
            marks.clear(connection, marks.ERASURE_DUE)


def _erase_from(backup: Path, tombstones: list[dict[str, Any]]) -> None:
    try:
        with closing(sqlite3.connect(backup)) as connection:
            with connection:
                erased = "DELETE FROM revisions WHERE entry_id = :entry_id AND stamp <= :stamp"
                connection.executemany(erased, tombstones)
                has_index = connection.execute(
                    "SELECT 1 FROM sqlite_master WHERE name = 'vectors'"
                ).fetchone()
                for statement in (*_FROM_THE_JOURNAL, *(_FROM_THE_INDEX if has_index else ())):
                    connection.execute(statement)
                if connection.execute("SELECT 1 FROM sqlite_master WHERE name = 'web_cache'").fetchone():
                    connection.execute("DELETE FROM web_cache")
            connection.execute("VACUUM")
    except sqlite3.Error as error:
        raise UnavailableError(
            f"The entry is gone from the journal, but not from the backup {backup} ({error}).",
            f"Delete that file or make it writable, {_AGAIN}",
        ) from error

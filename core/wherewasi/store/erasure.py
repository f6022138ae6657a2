"""Making what was forgotten leave the disk: the index's segments, free pages, the log and our backups."""

import sqlite3
import subprocess
from contextlib import closing, suppress
from pathlib import Path

from sqlalchemy import delete, select

from wherewasi.model import limits
from wherewasi.model.entries import FORGET
from wherewasi.model.errors import UnavailableError
from wherewasi.model.masked_revisions import ERASER
from wherewasi.store import blobs, bodies, meta, search_documents, wipe_gaps
from wherewasi.store.database import Store
from wherewasi.store.schema import revisions, web_cache
from wherewasi.system.children import UNSEEN
from wherewasi.system.own_processes import module_command

# Rewriting so much takes about as long as starting a process.
_QUICKLY_REWRITTEN_BYTES = 8 * limits.MIB
# A backup's `user_version`, once it has been rewritten with no index and no web cache.
_CLEAN = 1
# These tables are in every format that a backup has. None of those splits its blobs, or has versions.
_FROM_THE_JOURNAL = (
    "DELETE FROM revision_blobs WHERE revision_id NOT IN (SELECT id FROM revisions)",
    "DELETE FROM blobs WHERE hash NOT IN (SELECT hash FROM revision_blobs)",
    "DELETE FROM entries WHERE revision_id NOT IN (SELECT id FROM revisions)",
    "UPDATE branch_tallies SET snapshots ="
    " (SELECT count(*) FROM entries WHERE entries.branch_id = branch_tallies.branch_id)",
)
# An entry from which a text was erased keeps the rest, as it now stands in the journal.
_MASKED_FROM_THE_JOURNAL = (
    f"INSERT OR IGNORE INTO revisions SELECT * FROM live.revisions WHERE machine_id = '{ERASER}'"
    " AND entry_id IN (SELECT id FROM main.entries)",
    "INSERT OR IGNORE INTO revision_blobs SELECT * FROM live.revision_blobs"
    f" WHERE revision_id IN (SELECT id FROM main.revisions WHERE machine_id = '{ERASER}')",
    "UPDATE entries SET (revision_id, hypothesis, summary) ="
    " (SELECT revision_id, hypothesis, summary FROM live.entries AS now WHERE now.id = entries.id)"
    " WHERE id IN (SELECT id FROM live.entries WHERE revision_id IN"
    f" (SELECT id FROM main.revisions WHERE machine_id = '{ERASER}'))",
)
# Nothing has looked for the erased text in what was thinned from the journal.
_THINNED = "DELETE FROM revisions WHERE entry_id NOT IN (SELECT entry_id FROM live.revisions)"
_FROM_THE_INDEX = (
    *(f"DELETE FROM {name}" for name in ("vectors", "vector_queue", "search_passages", "search_documents")),
    "DELETE FROM search_words_content",
    "INSERT INTO search_words (search_words) VALUES ('rebuild')",
    "INSERT OR IGNORE INTO search_queue SELECT id FROM entries",
)


def is_due(store: Store) -> bool:
    with store.reading() as connection:
        return meta.read(connection, meta.ERASURE_DUE) is not None


def finish(store: Store, finished_by: str = "wherewasi reindex") -> None:
    """Does nothing unless an erasure is due. The mark goes last, so one that is killed is finished later."""
    if not is_due(store):
        return
    again = f"then run `{finished_by}`, which finishes the job."
    with store.writing() as connection:
        cause = meta.read(connection, meta.ERASURE_DUE)
        has_erased_text = meta.read(connection, meta.TEXT_IN_BACKUPS) is not None
        # A reply that a forgotten finding was made from may be among these.
        connection.execute(delete(web_cache))
    search_documents.compact_words(store)
    if not _clear_unused_bytes(store):
        raise UnavailableError(
            f"The entry is gone, but another program is reading {store.path}, whose log still holds it.",
            f"Close that program, {again}",
        )
    for backup in store.backups():
        try:
            _erase_from(backup, store, has_erased_text)
        except sqlite3.Error as error:
            raise UnavailableError(
                f"The entry is gone from the journal, but not from the backup {backup} ({error}).",
                f"Delete that file or make it writable, {again}",
            ) from error
    with store.writing() as connection:
        if meta.read(connection, meta.ERASURE_DUE) == cause:
            meta.clear(connection, meta.ERASURE_DUE)
            meta.clear(connection, meta.TEXT_IN_BACKUPS)


def _clear_unused_bytes(store: Store) -> bool:
    """Leave no deleted byte in the file or its log. Return False if a reader kept the log in use."""
    if store.size() > _QUICKLY_REWRITTEN_BYTES:
        command = [*module_command(wipe_gaps.__name__), str(store.path), str(limits.STORE_WAIT_SECONDS / 3)]
        with suppress(OSError):
            status = subprocess.run(command, input=b"", capture_output=True, check=False, **UNSEEN).returncode
            if status in (wipe_gaps.DONE, wipe_gaps.LOG_IN_USE):
                return status == wipe_gaps.DONE
    # This also explains whatever stopped the wipe, such as a full disk.
    return store.rewrite()


def _erase_from(backup: Path, store: Store, has_erased_text: bool) -> None:
    with store.reading() as live:
        query = select(revisions.c.entry_id, revisions.c.stamp).where(revisions.c.action == FORGET)
        tombstones = [dict(row) for row in live.execute(query).mappings()]
    with closing(sqlite3.connect(backup)) as connection:
        tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
        statements = [*_MASKED_FROM_THE_JOURNAL, _THINNED] if has_erased_text else []
        statements += _FROM_THE_JOURNAL
        if "vectors" in tables:
            statements += _FROM_THE_INDEX
        if "web_cache" in tables:
            statements.append("DELETE FROM web_cache")
        connection.execute("ATTACH ? AS live", (str(store.path),))
        with connection:
            erased = (
                "DELETE FROM revisions WHERE entry_id = :entry_id AND stamp <= :stamp AND action != 'forget'"
            )
            held_any = connection.executemany(erased, tombstones).rowcount > 0
            is_clean = connection.execute("PRAGMA user_version").fetchone()[0] == _CLEAN
            if is_clean and not held_any and not has_erased_text:
                return
            connection.execute("PRAGMA user_version = 0")
            for statement in statements:
                connection.execute(statement)
            _add_masked_contents(connection, store)
        connection.execute("DETACH live")
        connection.execute("VACUUM")
        connection.execute(f"PRAGMA user_version = {_CLEAN}")


def _add_masked_contents(backup: sqlite3.Connection, store: Store) -> None:
    """Give the revisions that were copied from the journal what it keeps in pieces."""
    copied = "SELECT id, kind, body FROM main.revisions WHERE json_type(body, '$.files') = 'integer'"
    lacking = "SELECT hash FROM main.revision_blobs EXCEPT SELECT hash FROM main.blobs"
    with store.reading() as connection:
        for revision_id, kind, body in backup.execute(copied).fetchall():
            whole = bodies.to_json(bodies.load(connection, kind, body))
            backup.execute("UPDATE main.revisions SET body = ? WHERE id = ?", (whole, revision_id))
        for (digest,) in backup.execute(lacking).fetchall():
            if (text := blobs.load(connection, digest)) is not None:
                backup.execute("INSERT INTO main.blobs VALUES (?, ?)", blobs.pack(text))

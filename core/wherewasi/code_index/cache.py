"""The SQLite files that hold the index: one for each checkout, and one for each project's lessons.

With a rollback journal a reader leaves no side file behind. Writers take turns by a file lock.
"""

import hashlib
import json
import os
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeVar

from msgspec import Struct

from wherewasi.code_index.progress import WorkProgress
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.search import words
from wherewasi.store import sqlite_errors
from wherewasi.store.database import create_private
from wherewasi.system.files import lock
from wherewasi.system.home import Home, make_private_folder

T = TypeVar("T")

FORMAT = f"1 {words.RULES}"
"""Change it with the tables, or with what is read from a file or a commit. Each cache is then made again."""

_MARKS = "CREATE TABLE marks (name TEXT PRIMARY KEY, value)"
_CHECKOUT = (
    "CREATE TABLE files (id INTEGER PRIMARY KEY, path BLOB NOT NULL UNIQUE, stamp TEXT, digest BLOB,"
    " left_out TEXT, definitions INTEGER NOT NULL, changed_at REAL NOT NULL)",
    "CREATE TABLE pieces (id INTEGER PRIMARY KEY, file_id INTEGER NOT NULL, kind TEXT NOT NULL, name TEXT,"
    " line INTEGER NOT NULL, last_line INTEGER NOT NULL, length INTEGER NOT NULL)",
    "CREATE INDEX pieces_of_file ON pieces (file_id)",
    "CREATE VIRTUAL TABLE words USING fts5 (name, body, columnsize=0, tokenize = \"ascii tokenchars '+#_'\")",
    "CREATE VIRTUAL TABLE occurrences USING fts5vocab (words, instance)",
    "CREATE TABLE commits (id TEXT PRIMARY KEY, at REAL, people TEXT, message TEXT, paths TEXT, terms TEXT)",
    "CREATE TABLE notes (kind, subject, note, priority, file, area, terms)",
)
_PROJECT = (
    "CREATE TABLE lessons (key TEXT PRIMARY KEY, at REAL, lesson TEXT, note TEXT, file TEXT, terms TEXT)",
    "CREATE INDEX lessons_by_time ON lessons (at)",
)
# FTS5 keeps a deleted row's words until its segments are merged. The list outlasts a kill.
_LIST_OF_DROPPED_FILES = """
BEGIN;
CREATE TABLE dropped_files (path BLOB PRIMARY KEY);
CREATE TRIGGER file_dropped AFTER DELETE ON files WHEN old.left_out IS NULL
    BEGIN INSERT OR IGNORE INTO dropped_files VALUES (old.path); END;
-- An index from an earlier release may hold the words of any file.
INSERT INTO dropped_files SELECT '' FROM files LIMIT 1;
COMMIT;
"""
_GLANCE_SECONDS = 0.2
_PRIMARY_CODE = 0xFF
# The plain error is how a missing table shows.
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR)


class _OutdatedError(Exception):
    pass


class Cache(Struct, frozen=True):
    path: Path
    tables: tuple[str, ...]
    root: Path | None = None

    @classmethod
    def of_checkout(cls, home: Home, root: Path) -> "Cache":
        return cls(_file(home, os.fsencode(root)), _CHECKOUT, root)

    @classmethod
    def of_project(cls, home: Home, project_id: str) -> "Cache":
        return cls(_file(home, project_id.encode()), _PROJECT)

    def use(self, work: Callable[[sqlite3.Connection], T], progress: WorkProgress) -> T:
        """Runs `work` with the cache to itself, and once more on an empty one if it proves old or damaged."""
        try:
            with self._turn(progress):
                try:
                    return self._run(work)
                except (_OutdatedError, sqlite3.DatabaseError, json.JSONDecodeError) as error:
                    if not _is_damage(error):
                        raise
                self._remove()
                return self._run(work)
        except (sqlite3.Error, OSError) as error:
            raise sqlite_errors.explain(error, self.path) from error

    def glance(self, query: str, *values: object) -> list[Any]:
        """Waits for no writer and makes no file. A cache that cannot be read has no rows."""
        with suppress(sqlite3.Error):
            address = f"{self.path.absolute().as_uri()}?mode=rw"
            with closing(sqlite3.connect(address, timeout=_GLANCE_SECONDS, uri=True)) as db:
                if read_mark(db, "format") == FORMAT:
                    return db.execute(query, values).fetchall()
        return []

    def clear(self, progress: WorkProgress) -> bool:
        if not self.path.exists():
            return False
        try:
            with self._turn(progress):
                self._remove()
        except OSError as error:
            raise sqlite_errors.explain(error, self.path) from error
        return True

    def _run(self, work: Callable[[sqlite3.Connection], T]) -> T:
        create_private(self.path)
        with closing(sqlite3.connect(self.path, timeout=limits.STORE_WAIT_SECONDS)) as db:
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA synchronous = NORMAL")
            if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                with db:
                    db.execute("BEGIN")
                    for statement in (_MARKS, *self.tables):
                        db.execute(statement)
                    write_mark(db, "format", FORMAT)
                    write_mark(db, "root", self.root and os.fsencode(self.root))
            if read_mark(db, "format") != FORMAT:
                raise _OutdatedError
            is_of_checkout = self.tables == _CHECKOUT
            if is_of_checkout and not db.execute("PRAGMA table_info(dropped_files)").fetchall():
                db.executescript(_LIST_OF_DROPPED_FILES)
            try:
                with db:
                    return work(db)
            finally:
                if is_of_checkout:
                    _erase_dropped_files(db)

    @contextmanager
    def _turn(self, progress: WorkProgress) -> Iterator[None]:
        make_private_folder(self.path.parent)
        descriptor = os.open(self.path.with_suffix(".lock"), os.O_CREAT | os.O_RDWR, 0o600)
        try:
            deadline = time.monotonic() + limits.CODE_WAIT_SECONDS
            while not lock(descriptor):
                if time.monotonic() > deadline:
                    raise UnavailableError(
                        "Another process is still indexing this code.", "Try again once it has finished."
                    )
                progress.step("Waiting for another process to finish indexing", 0, 0)
                time.sleep(0.05)
            yield
        finally:
            os.close(descriptor)

    def _remove(self) -> None:
        """The journal goes last: without it, a half-written file would look whole."""
        self.path.unlink(missing_ok=True)
        self.path.with_name(f"{self.path.name}-journal").unlink(missing_ok=True)


def every(home: Home) -> list[Cache]:
    """Return the caches that are on the disk, of either kind, as they stand."""
    return [Cache(file, ()) for file in home.data_dir.glob("code-*.db")]


def drop_abandoned(home: Home, progress: WorkProgress) -> None:
    """The indexes of checkouts that were moved or deleted."""
    for cache in every(home):
        for (root,) in cache.glance("SELECT value FROM marks WHERE name = 'root'"):
            if root and not os.path.lexists(Path(os.fsdecode(root), ".git")):
                cache.clear(progress)


def read_mark(db: sqlite3.Connection, name: str) -> Any:
    row = db.execute("SELECT value FROM marks WHERE name = ?", (name,)).fetchone()
    return row and row[0]


def write_mark(db: sqlite3.Connection, name: str, value: object) -> None:
    db.execute("INSERT OR REPLACE INTO marks VALUES (?, ?)", (name, value))


def _erase_dropped_files(db: sqlite3.Connection) -> None:
    """Leave no word of a file that has left the index. One that was only edited is not worth the rewrite."""
    if not db.execute("SELECT 1 FROM dropped_files").fetchone():
        return
    indexed_again = "SELECT 1 FROM files WHERE files.path = dropped_files.path AND left_out IS NULL"
    if db.execute(f"SELECT 1 FROM dropped_files WHERE NOT EXISTS ({indexed_again})").fetchone():
        with db:
            db.execute("INSERT INTO words (words) VALUES ('optimize')")
        db.execute("VACUUM")
    with db:
        db.execute("DELETE FROM dropped_files")


def _file(home: Home, key: bytes) -> Path:
    return home.data_dir / f"code-{hashlib.sha256(key).hexdigest()[:16]}.db"


def _is_damage(error: Exception) -> bool:
    code = getattr(error, "sqlite_errorcode", None)
    return code is None or code & _PRIMARY_CODE in _DAMAGE

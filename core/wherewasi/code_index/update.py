"""Bringing a checkout's index up to date. Only a file whose size or times changed is read again."""

import hashlib
import os
import time
from collections import Counter
from pathlib import Path
from sqlite3 import Connection

from msgspec import Struct

from wherewasi.code_index import chunks, files, paths
from wherewasi.code_index.progress import WorkProgress
from wherewasi.git.repository import Repository
from wherewasi.model import limits
from wherewasi.model.text import decode, encode, well_formed
from wherewasi.search import words

# Some disks keep times to two seconds, so a file that young may change again and look the same.
_SETTLED_SECONDS = 2


class Options(Struct, frozen=True):
    force: bool = False
    most_files: int | None = None
    """Read no more than these now. The rest wait for the next run."""
    batch: int = limits.CODE_BATCH_FILES
    """Files in one transaction, which is the most that a kill can undo."""


class Indexed(Struct, frozen=True):
    files: int
    definitions: int
    read: int
    """New or changed since the last run."""
    removed: int
    waiting: int
    left_out: dict[str, int]


def refresh(db: Connection, repository: Repository, progress: WorkProgress, options: Options) -> Indexed:
    listed = _within_limit(files.list_files(repository))
    present = {path: about for path, about in listed.items() if not isinstance(about, str)}
    if options.force:
        db.execute("UPDATE files SET stamp = NULL, digest = NULL")
        db.execute("DELETE FROM commits")
    known = {decode(path): stamp for path, stamp in db.execute("SELECT path, stamp FROM files")}
    for path in (gone := known.keys() - present.keys()):
        _drop(db, path)
    due, read, seen = [it for it, about in present.items() if known.get(it) != _stamp(about)], 0, 0
    for path in due:
        if read == options.most_files:
            break
        if seen % options.batch == 0:
            db.commit()
        progress.step("Indexing code", seen, len(due))
        read += _update(db, repository.root, path, present[path])
        seen += 1
    db.commit()
    left_out = Counter(about for about in listed.values() if isinstance(about, str))
    left_out.update(
        dict(db.execute("SELECT left_out, count(*) FROM files WHERE left_out NOTNULL GROUP BY 1"))
    )
    totals = "SELECT count(*), coalesce(sum(definitions), 0) FROM files WHERE left_out IS NULL"
    count, definitions = db.execute(totals).fetchone()
    return Indexed(count, definitions, read, len(gone), len(due) - seen, dict(sorted(left_out.items())))


def indexed_files(db: Connection) -> dict[str, int]:
    """How many definitions each has, by its path."""
    rows = db.execute("SELECT path, definitions FROM files WHERE left_out IS NULL ORDER BY path")
    return {decode(path): count for path, count in rows}


def _within_limit(listed: dict[str, os.stat_result | str]) -> dict[str, os.stat_result | str]:
    if len(listed) <= limits.CODE_FILES:
        return listed
    wanted = [path for path, about in listed.items() if not isinstance(about, str)]
    wanted.sort(key=lambda path: (paths.is_generated(path), paths.ROLES.index(paths.role(path)), path))
    return listed | dict.fromkeys(wanted[limits.CODE_FILES :], "over the limit")


def _stamp(about: os.stat_result) -> str:
    return f"{about.st_size} {about.st_mtime_ns} {about.st_ctime_ns}"


def _update(db: Connection, root: Path, path: str, about: os.stat_result) -> bool:
    """Whether its text was new."""
    stamp = _stamp(about) if abs(time.time() - about.st_mtime) > _SETTLED_SECONDS else None
    try:
        text, left_out = files.read_text(root, path), None
    except files.LeftOutError as error:
        text, left_out = "", str(error)
    if left_out == files.UNREADABLE:
        stamp = None
    digest = None if left_out else hashlib.sha256(text.encode()).digest()
    same = "UPDATE files SET stamp = ?, changed_at = ? WHERE path = ? AND digest = ?"
    if db.execute(same, (stamp, about.st_mtime, encode(path), digest)).rowcount:
        return False
    _drop(db, path)
    cut = list(chunks.cut(path, text)) if text else []
    row = (encode(path), stamp, digest, left_out, sum(it.kind != chunks.CHUNK for it in cut), about.st_mtime)
    file_id = db.execute("INSERT INTO files VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
    if not left_out:  # the file as a whole is a piece too, which its path finds
        _add(db, file_id, chunks.Chunk(chunks.FILE, None, 1, 1, ""), well_formed(path).rsplit(".", 1)[0])
    for piece in cut:
        _add(db, file_id, piece, (piece.name or "").rpartition(".")[2])
    return not left_out


def _add(db: Connection, file_id: int | None, piece: chunks.Chunk, name: str) -> None:
    terms = words.terms(piece.text)
    row = (file_id, piece.kind, piece.name, piece.line, piece.last_line, len(terms))
    piece_id = db.execute("INSERT INTO pieces VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
    found_by = (piece_id, " ".join(words.terms(name)), " ".join(terms))
    db.execute("INSERT INTO words (rowid, name, body) VALUES (?, ?, ?)", found_by)


def _drop(db: Connection, path: str) -> None:
    if row := db.execute("SELECT id FROM files WHERE path = ?", (encode(path),)).fetchone():
        own = db.execute("SELECT id FROM pieces WHERE file_id = ?", row).fetchall()
        db.executemany("DELETE FROM words WHERE rowid = ?", own)
        db.execute("DELETE FROM pieces WHERE file_id = ?", row)
        db.execute("DELETE FROM files WHERE id = ?", row)
        db.execute("DELETE FROM notes WHERE file = ?", (well_formed(path),))

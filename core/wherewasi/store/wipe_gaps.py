"""Zeroing the unused middle of a journal's pages, which takes a tenth of the time of rewriting it.

`secure_delete` zeroes a row where it lies. It misses the copies that SQLite left, as it moved rows between
pages, in the gap between a page's list of cells and the cells themselves. Nothing ever reads that gap:
see "B-tree Pages" in https://www.sqlite.org/fileformat2.html.

This runs as a process of its own, since closing a database file drops all of that process's locks on it.
"""

import os
import sqlite3
import struct
import sys
import time
from contextlib import closing
from io import FileIO
from pathlib import Path

DONE, LOG_IN_USE, UNSUITABLE = 0, 3, 4

_HEADER_BYTES_BY_KIND = {2: 12, 5: 12, 10: 8, 13: 8}
# Any other page starts with a page's number. Below this, its first byte is none of those kinds.
_MOST_PAGES = 2 << 24
# SQLite keeps its locks on the page here, and no data.
_LOCKS_OFFSET = 1 << 30
_READ_BYTES = 1 << 18
_RETRY_SECONDS = 0.05


def wipe(path: Path, wait_seconds: float) -> int:
    """Zero every gap, and return one of the three statuses above."""
    # The file is closed last, so that the lock outlives every write.
    with (
        FileIO(path, "r+") as file,
        closing(sqlite3.connect(path, timeout=_RETRY_SECONDS, isolation_level=None)) as connection,
    ):
        if not _lock_with_empty_log(connection, path, time.monotonic() + wait_seconds):
            return LOG_IN_USE
        page_size, pages, has_pointer_maps, user_version = (
            connection.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("page_size", "page_count", "auto_vacuum", "user_version")
        )
        if has_pointer_maps or pages >= _MOST_PAGES:
            return UNSUITABLE
        _wipe_pages(file, page_size, pages * page_size)
        os.fsync(file.fileno())
        # A write makes other connections drop their cached pages, whose gaps they would write back.
        connection.execute(f"PRAGMA user_version = {user_version}")
        connection.execute("COMMIT")
    return DONE


def _lock_with_empty_log(connection: sqlite3.Connection, path: Path, deadline: float) -> bool:
    """Take the write lock while the log is empty, so that no checkpoint can change the file either."""
    while time.monotonic() < deadline:
        try:
            if not connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                connection.execute("BEGIN IMMEDIATE")
                if Path(f"{path}-wal").stat().st_size == 0:
                    return True
                connection.execute("ROLLBACK")
        except sqlite3.OperationalError as error:
            if not error.sqlite_errorname.startswith("SQLITE_BUSY"):
                raise
        time.sleep(_RETRY_SECONDS)
    return False


def _wipe_pages(file: FileIO, page_size: int, size: int) -> None:
    """The first page, which holds only the schema, starts with a letter and so is passed over."""
    zeros = bytes(page_size)
    for offset in range(0, size, _READ_BYTES):
        first = offset + page_size if offset == _LOCKS_OFFSET else offset
        file.seek(first)
        pages = file.read(min(offset + _READ_BYTES, size) - first)
        for page in range(0, len(pages), page_size):
            if header_bytes := _HEADER_BYTES_BY_KIND.get(pages[page]):
                cells, end = struct.unpack_from(">HH", pages, page + 3)
                start, end = header_bytes + 2 * cells, end or page_size
                if start < end <= page_size and not zeros.startswith(pages[page + start : page + end]):
                    file.seek(first + page + start)
                    file.write(zeros[: end - start])


if __name__ == "__main__":
    # SQLite names the log after the file itself, and not after a link to it.
    sys.exit(wipe(Path(sys.argv[1]).resolve(), float(sys.argv[2])))

"""Looking at what is really on the disk."""

import sqlite3
import zlib
from contextlib import closing
from pathlib import Path

from wherewasi.store import pieces
from wherewasi.system.home import Home


def tree(folder: Path) -> dict[Path, tuple[int, bytes | None]]:
    """Every path's mode and bytes."""
    return {
        path.relative_to(folder): (path.lstat().st_mode, path.read_bytes() if path.is_file() else None)
        for path in folder.rglob("*")
    }


def sql(database: Path, statement: str) -> list[tuple]:
    with closing(sqlite3.connect(database, isolation_level=None)) as connection:
        return connection.execute(statement).fetchall()


def stored_bytes(home: Home) -> bytes:
    """All files of the data folder, and the compressed texts unpacked."""
    files = [path.read_bytes() for path in home.data_dir.iterdir() if path.is_file()]
    texts = [zlib.decompress(packed) for (packed,) in sql(home.store_file, "SELECT compressed FROM blobs")]
    with_bases = "SELECT own.data, base.data FROM pieces own LEFT JOIN pieces base ON base.id = own.base_id"
    return b"\n".join(files + texts + [pieces.unpack(*row) for row in sql(home.store_file, with_bases)])


def numbered_lines(count: int, word: str = "line") -> str:
    return "".join(f"{word} {number}\n" for number in range(1, count + 1))

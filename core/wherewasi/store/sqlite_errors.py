"""SQLite's errors as causes with remedies."""

import errno
import shutil
import sqlite3
from pathlib import Path

from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import HOME_VARIABLE

DAMAGED = "DAMAGED"
REPAIR = "Run `wherewasi repair`, and then `wherewasi import` your newest backup."
_PRIMARY_CODE = 0xFF


def explain(error: BaseException, path: Path) -> UnavailableError:
    code = getattr(error, "sqlite_errorcode", 0) & _PRIMARY_CODE
    if code == sqlite3.SQLITE_FULL or getattr(error, "errno", None) == errno.ENOSPC or _is_full(code, path):
        return UnavailableError(
            f"The disk that holds {path} is full.", "Free some space and try again. Earlier notes are safe."
        )
    if code in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return UnavailableError(
            f"Another program has kept {path} locked for {limits.STORE_WAIT_SECONDS} seconds.",
            "Close any database browser that has it open, and try again.",
        )
    if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
        return damaged(path, str(error))
    return UnavailableError(
        f"Cannot read or write {path}: {getattr(error, 'strerror', None) or error}.",
        f"Check that the disk has space and that you may write there, or set {HOME_VARIABLE} elsewhere.",
    )


def damaged(path: Path, sign: str) -> UnavailableError:
    hint = f"{REPAIR} It has not been changed."
    if path.name.startswith("team-"):
        hint = "It is only a copy of a team. Delete it, and the next sync fetches it again."
    cause = f"{path} is damaged, or is not a wherewasi journal ({sign})."
    return UnavailableError(cause, hint).because(DAMAGED)


def too_new(path: Path, found: str, known: str) -> UnavailableError:
    return UnavailableError(
        f"{path} was written by a newer release of wherewasi (format {found}; this one reads up to {known}).",
        "Upgrade wherewasi, and restart the tray if it is running. The journal has not been changed.",
    )


def _is_full(code: int, path: Path) -> bool:
    """SQLite reports no room for its side files as a plain I/O error."""
    if code not in (sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN):
        return False
    try:
        return shutil.disk_usage(path.parent).free < 64 * limits.KIB
    except OSError:
        return False

"""Writing a file that the user named, without losing what is there."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.system.files import move_over
from wherewasi.system.home_files import SIDE_ENDINGS

_DATABASE = b"SQLite format 3\0"
_Stamp = tuple[int, int, int]


@contextmanager
def draft_for(path: Path, check: Callable[[Path], None], force: bool) -> Iterator[Path]:
    """Yield an empty file for its owner alone, and then move it to `path`, following a link.

    `check` raises if the file that is there may not be replaced. It is not asked about an empty file.
    """
    target = Path(os.path.realpath(path))
    _refuse_database_in_use(target)
    before = _stamp(target)
    if before and not target.is_file():
        raise InvalidError(f"{path} is not an ordinary file.", "Name a file, or a new name in a folder.")
    if before and target.stat().st_size and not force:
        check(target)
    # In a folder of its own, since SQLite may write the draft and put more files beside it.
    with TemporaryDirectory(prefix=".wherewasi-", dir=target.parent) as folder:
        draft = Path(folder, target.name)
        draft.touch(mode=0o600)
        yield draft
        _flush(draft)
        _refuse_database_in_use(target)
        if force:
            move_over(draft, target)
        elif not _move_if_unchanged(draft, target, before):
            raise UnavailableError(
                f"Something else wrote to {path} meanwhile, so it was left as it is.",
                "Run this again, or name another file.",
            )


def refusal(path: Path, why: str, remedy: str = "Name another file") -> InvalidError:
    """Return the error for a file that only --force may replace. `why` follows the file's name."""
    message = f"{path} {why}, so it was left as it is."
    return InvalidError(message, f"{remedy}, or add --force to replace it.").because("EXISTS")


def _flush(draft: Path) -> None:
    with draft.open("r+b") as file:
        os.fsync(file.fileno())


def _move_if_unchanged(draft: Path, target: Path, before: _Stamp | None) -> bool:
    if before is None:
        try:
            target.hardlink_to(draft)  # unlike a rename, this fails if the name has been taken
        except OSError:
            pass  # it is taken, or the file system has no links; the stamp tells which
        else:
            return True
    if _stamp(target) != before:
        return False
    move_over(draft, target)
    return True


def _stamp(file: Path) -> _Stamp | None:
    try:
        about = file.stat()
    except FileNotFoundError:
        return None
    return about.st_ino, about.st_size, about.st_mtime_ns


def _refuse_database_in_use(target: Path) -> None:
    """Refuse even with --force: SQLite would play the old log into the new file, or delete ours as a log."""
    for ending in SIDE_ENDINGS:
        database = Path(str(target).removesuffix(ending))
        if database != target and _is_database(database):
            raise InvalidError(f"{target} is part of the database {database.name}.", "Name another file.")
        if os.path.lexists(f"{target}{ending}") and _is_database(target):
            raise InvalidError(
                f"{target} is a database in use: {target.name}{ending} is beside it.",
                "Name another file, or close the program that has it open.",
            )


def _is_database(file: Path) -> bool:
    if not file.is_file():
        return False
    with file.open("rb") as opened:
        return opened.read(len(_DATABASE)) == _DATABASE

"""Copying the journal, taking a copy back in, and making a damaged journal usable again."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError, UnavailableError, WherewasiError
from wherewasi.projects import watch
from wherewasi.store import read_all, salvage, sqlite_errors
from wherewasi.store.database import Store, create_private
from wherewasi.system.atomic_write import explained
from wherewasi.system.files import move_over
from wherewasi.system.home_files import is_in_a_home, refuse_own_files
from wherewasi.system.paths import real_path
from wherewasi.transfer.earlier_copies import BACKUP_ID, check_backup
from wherewasi.transfer.export import export_file
from wherewasi.transfer.json_lines import Progress, Source
from wherewasi.transfer.safe_replace import draft_for

_LOG = "-wal"
_WORKSHOP = ".repair-"


class Repaired(Struct, frozen=True):
    kept: int = 0
    lost: int = 0
    damaged_copy: Path | None = None
    """None if nothing was wrong."""


def back_up(engine: Engine, given: Path, is_folder: bool = False, force: bool = False) -> tuple[Path, int]:
    """Copy the journal, and return the file and its number of entries. Only a sound copy is put in place."""

    def check(earlier: Path) -> None:
        with engine.store.reading() as connection:
            check_backup(connection, earlier, is_in_a_home(earlier))

    with explained(given):
        if is_folder and given.is_file():
            raise InvalidError(f"{given} is a file, not a folder.", "Move it aside, or name another folder.")
        if is_folder:
            given.mkdir(mode=0o700, exist_ok=True)
        path = real_path(_unused_name(engine, given) if given.is_dir() else given)
        refuse_own_files(engine.home, path)
        with draft_for(path, check, force) as draft, _blaming(path, draft):
            engine.store.copy_to(draft)
            with closing(Store(draft)) as copy, copy.reading() as connection:
                fault = copy.check()
                count = read_all.entry_count(connection, None)
            if fault:
                raise sqlite_errors.damaged(engine.store.path, fault)
            _mark_as_backup(draft)
    return path, count


def is_journal(file: Path) -> bool:
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{file.as_uri()}?immutable=1", uri=True)) as found:
        found.execute("PRAGMA writable_schema = ON")
        return bool(found.execute("SELECT 1 FROM sqlite_master WHERE name = 'revision_blobs'").fetchone())
    return False


def export_of(engine: Engine, source: Source, copy: Path, progress: Progress) -> tuple[Path, list[Path]]:
    """A private copy of a backup as an export beside it, and the folders that it watched."""
    export = copy.with_name("export.jsonl")
    try:
        with Engine(engine.home, engine.now, copy) as old:
            if fault := old.store.check():
                raise sqlite_errors.damaged(copy, fault)
            export_file(old, export, progress=progress)
            return export, [each.path for each in watch.watched_checkouts(old)]
    except WherewasiError as error:
        hint = "Try an earlier backup." if error.reason == sqlite_errors.DAMAGED else error.hint
        raise type(error)(error.message.replace(str(copy), source.name), hint) from error


def repair(engine: Engine) -> Repaired:
    """The damaged file is kept beside the new one."""
    file = engine.home.store_file
    if not file.exists():
        return Repaired()
    _refuse_if_open(file)
    for left_by_a_crash in file.parent.glob(f"{_WORKSHOP}????????"):
        shutil.rmtree(left_by_a_crash, ignore_errors=True)
    with _workshop(file) as folder:
        before, old, new = _stamps(file), folder / "old.db", folder / "new.db"
        _copy_with_log(file, old)
        with closing(Store(new)) as store, store.writing() as connection:
            found = salvage.salvage(old, connection)
        if not found.was_damaged:
            return Repaired(found.kept)
        _copy_with_log(file, kept := file.with_name(_dated(engine, "journal.damaged")))
        _refuse_if_open(file)
        if _stamps(file) != before:
            raise UnavailableError("The journal was written to meanwhile.", "Run `wherewasi repair` again.")
        for ending in (_LOG, "-shm"):
            Path(f"{file}{ending}").unlink(missing_ok=True)
        move_over(new, file)
    return Repaired(found.kept, found.lost, kept)


def _mark_as_backup(copy: Path) -> None:
    """Take the copy out of WAL mode, to which it returns if it is ever used as a journal."""
    try:
        with closing(sqlite3.connect(copy)) as database:
            database.execute("PRAGMA journal_mode = DELETE")
            database.execute(f"PRAGMA application_id = {BACKUP_ID}")
    except sqlite3.Error as error:
        raise sqlite_errors.explain(error, copy) from error


@contextmanager
def _blaming(path: Path, draft: Path) -> Iterator[None]:
    """Have a failure name the file that the user asked for."""
    try:
        yield
    except WherewasiError as error:
        message = error.message.replace(str(draft), str(path))
        raise type(error)(message, error.hint).because(error.reason) from error


@contextmanager
def _workshop(file: Path) -> Iterator[Path]:
    try:
        with TemporaryDirectory(prefix=_WORKSHOP, dir=file.parent) as folder:
            yield Path(folder)
    except OSError as error:
        raise UnavailableError(
            f"Cannot repair the journal in {file.parent}: {error.strerror}.",
            "Check that you may write there, and that there is space for three copies of it.",
        ) from error


def _dated(engine: Engine, stem: str) -> str:
    return f"{stem}-{datetime.fromtimestamp(engine.now()).astimezone():%Y-%m-%d-%H%M%S}.db"


def _unused_name(engine: Engine, folder: Path) -> Path:
    """Two machines may back up to one folder in the same second."""
    dated = folder / _dated(engine, "wherewasi")
    path, number = dated, 1
    while os.path.lexists(path):
        number += 1
        path = dated.with_stem(f"{dated.stem}-{number}")
    return path


def _with_log(file: Path) -> dict[str, Path]:
    return {ending: part for ending in ("", _LOG) if (part := Path(f"{file}{ending}")).exists()}


def _stamps(file: Path) -> list[tuple[int, int]]:
    return [(about.st_size, about.st_mtime_ns) for about in map(Path.stat, _with_log(file).values())]


def _copy_with_log(file: Path, copy: Path) -> None:
    for ending, part in _with_log(file).items():
        create_private(Path(f"{copy}{ending}"))
        shutil.copyfile(part, f"{copy}{ending}")


def _refuse_if_open(file: Path) -> None:
    """Such a process would go on writing to the old file. Windows itself refuses to replace an open one."""
    name = str(real_path(file))
    for process in psutil.process_iter() if os.name == "posix" else ():
        with suppress(psutil.Error):
            if any(each.path == name for each in process.open_files()):
                raise UnavailableError(
                    f"Process {process.pid} ({process.name()}) has the journal open.",
                    "Quit the tray, and stop any server or agent that uses wherewasi. If none runs, it is"
                    " embedding new entries and will end by itself. Then try again.",
                )

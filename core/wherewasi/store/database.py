"""Opening the store, bringing it up to date, and its two kinds of transaction."""

import json
import os
import sqlite3
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import cast

from sqlalchemy import Connection, NullPool, create_engine
from sqlalchemy.exc import DBAPIError

from wherewasi.model import limits
from wherewasi.store import schema, sqlite_errors
from wherewasi.system.home import make_private_folder

_IDLE_CONNECTIONS = 5
# One for every store, since it keeps the compiled statements, and a team's store is opened for each card.
_connector: ContextVar[Callable[[], sqlite3.Connection]] = ContextVar("connector")
_ENGINE = create_engine("sqlite://", creator=lambda: _connector.get()(), poolclass=NullPool)


class Store:
    """Safe to share between threads, and to open from many processes at once."""

    def __init__(self, path: Path) -> None:
        self.path = path
        make_private_folder(path.parent)
        # Taking one from SQLAlchemy's pool and giving it back costs more than most transactions' work.
        self._idle: list[Connection] = []
        self.was_upgraded = False
        """Whether opening it brought an older journal up to this format."""
        try:
            with self._explained():
                self._prepare()
        except BaseException:
            self.close()
            raise

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """Takes the write lock at once: a reader that later asks for it fails without waiting."""
        return self._transaction("BEGIN IMMEDIATE")

    def close(self) -> None:
        idle, self._idle = self._idle, []
        for connection in idle:
            connection.close()

    def drop_cached_pages(self) -> None:
        """Free the pages that the idle connections hold, up to 2 MB each. The system has them cached too."""
        with ExitStack() as borrowed:
            for _ in range(len(self._idle)):
                driver_of(borrowed.enter_context(self._borrowed())).execute("PRAGMA shrink_memory")

    def size(self) -> int:
        """In bytes, with what is still in the write-ahead log."""
        with self.reading() as connection:
            query = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
            return int(connection.exec_driver_sql(query).scalar_one())

    def shrink(self) -> None:
        """Give the disk back the file's free pages, if they are most of it."""
        with self.reading() as connection:
            query = "SELECT 2 * freelist_count > page_count FROM pragma_freelist_count(), pragma_page_count()"
            is_mostly_free = connection.exec_driver_sql(query).scalar_one()
        if is_mostly_free:
            self.rewrite()

    def check(self) -> str | None:
        """The first fault that SQLite finds in the file, if it has any."""
        with self.reading() as connection:
            answer: str = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar_one()
        return None if answer == "ok" else answer

    def backups(self) -> list[Path]:
        """The copies made before each upgrade of the format."""
        return sorted(self.path.parent.glob(f"{self.path.stem}.format-*.db"))

    def copy_to(self, file: Path) -> None:
        """From a connection of its own, since one that holds the write lock cannot be a backup's source."""
        create_private(file)
        with (
            self._explained(file),
            closing(self._connect()) as source,
            closing(sqlite3.connect(file)) as copy,
        ):
            source.backup(copy)

    def rewrite(self) -> bool:
        """Leaves no deleted byte in the file or its log. False if a reader kept the log in use."""
        with self._explained(), closing(self._connect()) as connection:
            connection.execute("VACUUM")
            # A checkpoint that waits for a reader keeps every writer waiting too, so it asks and lets go.
            connection.execute("PRAGMA busy_timeout = 50")
            deadline = time.monotonic() + limits.STORE_WAIT_SECONDS / 3
            while connection.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
                if time.monotonic() > deadline:
                    return False
                time.sleep(0.25)
        return True

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._explained(), self._borrowed() as connection:
            driver = driver_of(connection)
            driver.execute(begin)
            # A newer release may have migrated the file while this process was running.
            for (found,) in driver.execute("SELECT version_num FROM alembic_version").fetchall():
                self._refuse_newer(found)
            yield connection
            connection.commit()
            driver.commit()  # SQLAlchemy has not, if no statement went through it

    @contextmanager
    def _borrowed(self) -> Iterator[Connection]:
        idle = self._idle
        try:
            connection = idle.pop()
        except IndexError:
            _connector.set(self._connect)
            connection = _ENGINE.connect()
        try:
            yield connection
        except BaseException:
            connection.close()  # which undoes its transaction
            raise
        if idle is self._idle and len(idle) < _IDLE_CONNECTIONS:
            idle.append(connection)
        else:
            connection.close()

    @contextmanager
    def _explained(self, written: Path | None = None) -> Iterator[None]:
        try:
            yield
        except DBAPIError as error:
            if isinstance(error.orig, sqlite3.IntegrityError | sqlite3.ProgrammingError):
                raise
            raise sqlite_errors.explain(error.orig or error, self.path) from error
        except sqlite3.Error as error:
            raise sqlite_errors.explain(error, written or self.path) from error
        except (zlib.error, json.JSONDecodeError) as error:
            raise sqlite_errors.damaged(self.path, str(error)) from error

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self.path, timeout=limits.STORE_WAIT_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            connection.execute("PRAGMA synchronous = FULL")
            connection.execute("PRAGMA secure_delete = ON")
            # Or the log of one large import would keep its size for as long as the tray runs.
            connection.execute(f"PRAGMA journal_size_limit = {limits.STORE_LOG_BYTES}")
        except sqlite3.Error:
            connection.close()
            raise
        return connection

    def _prepare(self) -> None:
        create_private(self.path)
        with self._borrowed() as connection:
            found = self._stored_version(connection)
            switch_to_wal(connection)
            connection.commit()
        if found == schema.VERSION:
            return
        from wherewasi.store import migrations

        with self._borrowed() as connection, connection.begin():
            connection.exec_driver_sql("BEGIN IMMEDIATE")
            if (found := self._stored_version(connection)) != schema.VERSION:
                if found:
                    self._back_up(found)
                    self.was_upgraded = True
                migrations.upgrade(connection)

    def _stored_version(self, connection: Connection) -> str | None:
        if not (names := connection.exec_driver_sql("SELECT name FROM sqlite_master").scalars().all()):
            return None
        if "alembic_version" not in names:
            raise sqlite_errors.damaged(self.path, "it holds other tables")
        found: str | None = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        self._refuse_newer(found)
        return found

    def _refuse_newer(self, found: str | None) -> None:
        if found and not (found.isdecimal() and int(found) <= int(schema.VERSION)):
            raise sqlite_errors.too_new(self.path, found, schema.VERSION)

    def _back_up(self, version: str) -> None:
        self.copy_to(self.path.with_name(f"{self.path.stem}.format-{version}.db"))


def create_private(path: Path) -> None:
    """Only if it is missing: closing any descriptor of an open database would drop SQLite's locks."""
    try:
        os.close(os.open(path, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        return
    except OSError as error:
        raise sqlite_errors.explain(error, path) from error


def switch_to_wal(connection: Connection) -> None:
    """This one statement ignores the busy time-out, and two processes may both be opening a new file."""
    deadline = time.monotonic() + limits.STORE_WAIT_SECONDS
    while True:
        try:
            connection.exec_driver_sql("PRAGMA journal_mode = WAL")
        except DBAPIError as error:
            if getattr(error.orig, "sqlite_errorname", "") != "SQLITE_BUSY" or time.monotonic() > deadline:
                raise
            time.sleep(0.01)
        else:
            return


def driver_of(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)

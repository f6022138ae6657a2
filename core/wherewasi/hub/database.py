"""Opening a hub's database, on SQLite or PostgreSQL, and its two kinds of transaction."""

import hashlib
import hmac
import json
import re
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, exc, insert, inspect, make_url, select

from wherewasi.hub import schema
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError
from wherewasi.model.ids import new_id
from wherewasi.model.text import one_line, shorten
from wherewasi.store.database import create_private, switch_to_wal

# Few enough that several processes fit in PostgreSQL's usual 100.
_CONNECTIONS = 10
_SET_UP_LOCK = 0x77776931
_FORMS = "Give postgresql://USER@HOST/NAME, or the path of an SQLite file."
_MEANT_FOR_POSTGRES = re.compile(r"^\s*postgres(ql)?:|(^|\s)(password|host|dbname)\s*=|^[^/\\]+:[^\\].*@")
_DAMAGED = ("SQLITE_NOTADB", "SQLITE_CORRUPT")
_APPLICATION = "wherewasi hub"
_OTHER_HUB_CONNECTIONS = f"""SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = '{_APPLICATION}' AND pid != pg_backend_pid()"""
_LETTING_GO_SECONDS = 1


class Database:
    """Where a hub is kept, whether or not one is there yet."""

    def __init__(self, place: str | Path, must_exist: bool = False) -> None:
        url = _url(place)
        self.file = Path(url.database or "") if url.get_backend_name() == "sqlite" else None
        self.label = str(self.file or f"the PostgreSQL database “{url.database or url.username or ''}”")
        """For messages, so without the password."""
        if must_exist and self.file and not self.file.is_file():
            raise self._no_hub()
        self._engine = _sqlite(self.file) if self.file else _postgres(url)

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    def writing(self) -> AbstractContextManager[Connection]:
        """On PostgreSQL writers run side by side, so each takes `log.lock` on its space before it reads."""
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Every query sees the same moment, and no writer waits."""
        with self.reading() as connection:
            if not self.file:
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield connection

    @contextmanager
    def outside_transaction(self) -> Iterator[Connection]:
        """Lend a connection for upkeep, such as VACUUM. It is not used again, so its settings may change."""
        with _explained(), self._engine.connect() as connection:
            try:
                yield connection.execution_options(isolation_level="AUTOCOMMIT")
            finally:
                connection.invalidate()

    @contextmanager
    def setting_up(self) -> Iterator[Connection]:
        with self.writing() as connection:
            if not self.file:
                connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_SET_UP_LOCK})")
            yield connection

    def facts(self, connection: Connection) -> dict[str, str] | None:
        """None if a hub could be made here. What this release must not write to is refused."""
        names = inspect(connection).get_table_names()
        if schema.meta.name not in names:
            if names and self.file:
                raise InvalidError(f"{self.file} is not a hub's database.", "Name another file.")
            self._check_encoding(connection)
            return None
        facts: dict[str, str] = {row.key: row.value for row in connection.execute(select(schema.meta))}
        if facts.get("format") != str(schema.FORMAT):
            raise UnavailableError(
                f"The hub's database is from a newer release of wherewasi (format {facts.get('format')}).",
                "Upgrade wherewasi. Nothing was changed.",
            )
        return facts

    def is_open_elsewhere(self) -> bool:
        """As by a hub that is serving. One that has just been stopped is given a moment to let go."""
        deadline = time.monotonic() + _LETTING_GO_SECONDS
        while (is_open := self._has_company()) and time.monotonic() < deadline:
            time.sleep(0.05)
        return is_open

    def close(self) -> None:
        self._engine.dispose()

    def _check_encoding(self, connection: Connection) -> None:
        found = "UTF8" if self.file else connection.exec_driver_sql("SHOW server_encoding").scalar()
        if found not in ("UTF8", "SQL_ASCII"):
            raise InvalidError(
                f"Not every name fits in {self.label}, whose encoding is {found}.",
                "Make one with `createdb --encoding UTF8 --template template0 NAME`.",
            )

    def _has_company(self) -> bool:
        if not self.file:
            with self.reading() as connection:
                return bool(connection.exec_driver_sql(_OTHER_HUB_CONNECTIONS).scalar())
        # In WAL mode even an idle connection keeps this lock from being taken.
        self._engine.dispose()
        with closing(sqlite3.connect(self.file, timeout=0, isolation_level=None)) as probe:
            try:
                probe.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; ROLLBACK")
            except sqlite3.Error as error:
                return error.sqlite_errorname == "SQLITE_BUSY"
        return False

    def _no_hub(self) -> NotFoundError:
        hint = "Give the --database that `wherewasi hub serve` was given. Only that command starts a new hub."
        return NotFoundError(f"There is no hub in {self.label}.", hint).because("NO_HUB")

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with _explained(), self._engine.begin() as connection:
            if self.file:
                connection.exec_driver_sql(begin)
            yield connection


class HubDatabase(Database):
    """Safe to share between threads, and to open from many processes at once."""

    def __init__(
        self, place: str | Path, clock: Callable[[], float] = time.time, must_exist: bool = False
    ) -> None:
        super().__init__(place, must_exist)
        self.now = clock
        try:
            facts = self._prepare(must_exist)
        except BaseException:
            self.close()
            raise
        self.id, self._sealing_key = facts["id"], facts["sealing_key"].encode()

    def seal(self, value: object) -> str:
        """Proof, for this hub alone, that it once said this."""
        text = json.dumps(value, sort_keys=True, separators=(",", ":"))
        return hmac.new(self._sealing_key, text.encode(), hashlib.sha256).hexdigest()[:32]

    def has_sealed(self, value: object, seal: object) -> bool:
        return hmac.compare_digest(self.seal(value).encode(), str(seal).encode(errors="replace"))

    def kept(self, name: str, make: Callable[[], str]) -> str:
        """A value that all of the hub's processes share. The first to ask makes it."""
        with self.setting_up() as connection:
            found: str | None = connection.scalar(select(schema.meta.c.value).filter_by(key=name))
            if found is None:
                connection.execute(insert(schema.meta), {"key": name, "value": (found := make())})
        return found

    def _prepare(self, must_exist: bool) -> dict[str, str]:
        with self.setting_up() as connection:
            if (facts := self.facts(connection)) is None:
                if must_exist:
                    raise self._no_hub()
                schema.metadata.create_all(connection)
                facts = {
                    "format": str(schema.FORMAT),
                    "id": new_id(self.now()),
                    "sealing_key": secrets.token_hex(),
                }
                connection.execute(insert(schema.meta), [{"key": k, "value": v} for k, v in facts.items()])
        if self.file:
            with _explained(), self._engine.connect() as connection:
                switch_to_wal(connection)
        return facts


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except exc.IntegrityError:
        raise
    except (exc.DBAPIError, exc.TimeoutError) as error:
        cause = str(getattr(error, "orig", "every connection is busy")).strip().partition("\n")[0]
        is_damaged = getattr(getattr(error, "orig", None), "sqlite_errorname", "") in _DAMAGED
        raise UnavailableError(
            f"The hub cannot use its database: {shorten(one_line(cause), 200).rstrip('.')}.",
            "The hub's operator should check the file's name. If it is right, move the file aside, "
            "and run `wherewasi hub restore`."
            if is_damaged
            else "Try again. If it goes on, the hub's operator should check the database and its free space.",
        ) from error


def _url(place: str | Path) -> URL:
    """A misread address would put its password in a file's name, or a host's, and so in a message."""
    if isinstance(place, Path) or not ("://" in place or _MEANT_FOR_POSTGRES.search(place)):
        return URL.create("sqlite", database=str(Path(place).absolute()))
    try:
        url = make_url(place.strip())
    except (exc.ArgumentError, ValueError):
        raise InvalidError("The database's address cannot be read.", _FORMS) from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        if url.password is not None and place.split(":", 2)[2].count("@") > 1:
            raise InvalidError("The database's address has a second @.", "In a password, write it as %40.")
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() != "sqlite" or not url.database:
        raise InvalidError("A hub runs on PostgreSQL or on an SQLite file.", _FORMS)
    return url


def _sqlite(file: Path) -> Engine:
    create_private(file)
    options = {"timeout": limits.STORE_WAIT_SECONDS, "isolation_level": None}
    engine = create_engine(URL.create("sqlite", database=str(file)), connect_args=options, max_overflow=-1)

    @event.listens_for(engine, "connect")
    def harden(connection: sqlite3.Connection, _: object) -> None:
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA secure_delete = ON")

    return engine


def _postgres(url: URL) -> Engine:
    try:
        return create_engine(
            url,
            isolation_level="READ COMMITTED",
            pool_size=_CONNECTIONS,
            max_overflow=0,
            pool_pre_ping=True,
            connect_args={
                "connect_timeout": limits.HUB_CONNECT_SECONDS,
                "application_name": _APPLICATION,
                "client_encoding": "utf8",
            },
        )
    except ImportError as error:
        hint = "Install wherewasi with its `hub` extra, or run `pip install 'psycopg[binary]'` beside it."
        raise UnavailableError("PostgreSQL's driver is not installed.", hint) from error

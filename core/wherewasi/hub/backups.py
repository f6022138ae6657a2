"""Backing a hub up and restoring it, by rows, so that one file serves both databases."""

import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from msgspec import Struct
from sqlalchemy import Connection, Table, delete, func, insert, select

from wherewasi.hub import backup_file, schema
from wherewasi.hub.backup_file import BackupReader
from wherewasi.hub.database import Database, HubDatabase
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError
from wherewasi.model.text import counted
from wherewasi.system.atomic_write import explained
from wherewasi.system.home_files import SIDE_ENDINGS
from wherewasi.transfer.safe_replace import draft_for, refusal

# Wrong guesses count for minutes, and are the only rows that name a client's address.
_TABLES = {name: it for name, it in sorted(schema.metadata.tables.items()) if it is not schema.guesses}
_BATCH_ROWS = 500
_Batch = tuple[Table, list[dict[str, Any]]]


class Contents(Struct, frozen=True):
    made_at: float
    accounts: int
    records: int


def back_up(hub_database: HubDatabase, path: Path, force: bool = False) -> Contents:
    counts, now = Counter[Table](), hub_database.now()
    with explained(path):
        _refuse_own_database(hub_database, path)
        with (
            hub_database.snapshot() as connection,
            draft_for(path, partial(_check_earlier, connection), force) as draft,
            draft.open("wb") as file,
        ):
            backup_file.write(file, now, _values(connection, counts))
    return Contents(now, counts[schema.accounts], counts[schema.records])


def check(path: Path) -> Contents:
    """Reads all of it, and opens no database."""
    counts = Counter[Table]()
    with _opened(path) as reader:
        for table, rows in _batches(reader):
            counts[table] += len(rows)
    return Contents(reader.made_at, counts[schema.accounts], counts[schema.records])


def restore(place: str | Path, path: Path, replace: bool) -> str:
    """In one transaction, so a failure leaves what was there. Returns the database's label."""
    with _opened(path) as reader, closing(Database(place)) as database:
        # A hub that is serving holds its keys and its certificate in memory, and the backup's may differ.
        if database.is_open_elsewhere():
            hint = "Stop each of its processes, restore, and start them again."
            raise UnavailableError(f"A hub is using {database.label}.", hint).because("HUB_RUNNING")
        with database.setting_up() as connection:
            _make_room(database, connection, replace)
            for table, rows in _batches(reader):
                connection.execute(insert(table), rows)
            if not database.file:
                sequence = func.pg_get_serial_sequence(schema.audit.name, schema.audit.c.id.name)
                connection.execute(select(func.setval(sequence, func.max(schema.audit.c.id))))
    return database.label


def _refuse_own_database(hub_database: HubDatabase, path: Path) -> None:
    if not hub_database.file:
        return
    own = [os.path.realpath(hub_database.file) + ending for ending in ("", *SIDE_ENDINGS)]
    if os.path.realpath(path) in own or (path.exists() and path.samefile(hub_database.file)):
        raise InvalidError(f"{path} is part of the hub's database.", "Name another file, such as hub.backup.")


def _check_earlier(connection: Connection, path: Path) -> None:
    try:
        with path.open("rb") as file:
            accounts, records = _count_missing(connection, _batches(BackupReader(file, path)))
    except (InvalidError, TypeError) as error:  # a row is used before the checksum has vouched for it
        raise refusal(path, "is no hub's backup, or is a damaged one") from error
    if accounts or records:
        lost = f"{counted(accounts, 'account')} and {counted(records, 'record')}"
        raise refusal(path, f"holds {lost} that this hub lacks")


def _values(connection: Connection, counts: Counter[Table]) -> Iterator[object]:
    largest = connection.scalar(select(func.max(schema.records.c.size))) or 1
    at_once = max(1, min(_BATCH_ROWS, 4 * limits.SYNC_PAGE_BYTES // largest))
    for name, table in _TABLES.items():
        yield {"table": name, "columns": table.c.keys()}
        query = select(table).order_by(*table.primary_key).execution_options(yield_per=at_once)
        with connection.execute(query) as rows:
            for row in rows:
                counts[table] += 1
                yield tuple(row)


@contextmanager
def _opened(path: Path) -> Iterator[BackupReader]:
    try:
        if path.exists() and not path.is_file():
            raise InvalidError(
                f"{path} is not an ordinary file.", "Name one that `wherewasi hub backup` wrote."
            )
        with path.open("rb") as file:
            yield BackupReader(file, path)
    except OSError as error:
        kind = NotFoundError if isinstance(error, FileNotFoundError) else UnavailableError
        raise kind(f"Cannot read {path}: {error.strerror}.", "Check its name and its permissions.") from error


def _batches(reader: BackupReader) -> Iterator[_Batch]:
    table, columns, size = None, [], 0
    rows: list[dict[str, Any]] = []
    for value in reader:
        is_row = isinstance(value, list)
        if table is not None and rows and (not is_row or _is_full(len(rows), size)):
            yield table, rows
            rows, size = [], 0
        if not is_row:
            table = _table(reader, value)
            columns = table.c.keys()
        elif table is None or len(value) != len(columns):
            raise reader.fault("is no row of its table")
        else:
            rows.append(dict(zip(columns, value, strict=True)))
            size += sum(len(each) for each in value if isinstance(each, str))
    if table is not None and rows:
        yield table, rows


def _is_full(rows: int, size: int) -> bool:
    return rows >= _BATCH_ROWS or size >= limits.SYNC_PAGE_BYTES


def _table(reader: BackupReader, heading: object) -> Table:
    for name, table in _TABLES.items():
        if heading == {"table": name, "columns": table.c.keys()}:
            return table
    raise reader.fault("names no table of a hub")


def _make_room(database: Database, connection: Connection, replace: bool) -> None:
    if database.facts(connection) is None:
        schema.metadata.create_all(connection)
    elif not replace:
        raise InvalidError(
            f"There is a hub in {database.label} already.",
            "Name a new database, or add --replace to discard that hub.",
        ).because("EXISTS")
    for table in schema.metadata.tables.values():
        connection.execute(delete(table))


def _count_missing(connection: Connection, batches: Iterable[_Batch]) -> tuple[int, int]:
    """Return how many of a backup's accounts, and how many of its records, the hub lacks.

    An erased record keeps its row, and a closed account's journal was erased on purpose.
    """
    closed_at = {row.id: row.revoked_at for row in connection.execute(select(schema.accounts))}
    lost_accounts = 0
    lost_records = 0
    for table, rows in batches:
        if table is schema.accounts:
            lost_accounts += sum(row["id"] not in closed_at for row in rows)
        elif table is schema.records:
            kept = [row for row in rows if row["payload"] and closed_at.get(row["space_id"]) is None]
            lost_records += _count_absent(connection, kept)
    return lost_accounts, lost_records


def _count_absent(connection: Connection, rows: list[dict[str, Any]]) -> int:
    absent = 0
    for space_id in {row["space_id"] for row in rows}:
        ids = {row["id"] for row in rows if row["space_id"] == space_id}
        query = select(schema.records.c.id).where(
            schema.records.c.space_id == space_id, schema.records.c.id.in_(ids)
        )
        absent += len(ids.difference(connection.scalars(query)))
    return absent

"""Getting erased rows off the hub's disk. Both databases keep them until their files are rewritten."""

import secrets
import time
from contextlib import suppress

from sqlalchemy import Connection, delete, insert, select, text, update

from wherewasi.hub.database import HubDatabase
from wherewasi.hub.schema import machines, meta, records, replies, spaces, team_entries
from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError

_DUE = "erasure_due "
# Others queue behind a rewrite that waits for a lock, so it soon gives up, and is tried again later.
_PATIENCE_SECONDS = 1
_COLUMNS_WITH_TEXT = (records.c.payload, replies.c.reply, team_entries.c.payload)
_OLDER_TRANSACTIONS = text(
    "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"
    " AND backend_type = 'client backend' AND xact_start < :moment"
    " AND (backend_xmin IS NOT NULL OR backend_xid IS NOT NULL)"
)


def erase_journal(connection: Connection, account_id: str) -> None:
    connection.execute(delete(records).filter_by(space_id=account_id))
    connection.execute(update(spaces).filter_by(id=account_id).values(head=0, key_id=None, keyring=None))
    connection.execute(update(machines).filter_by(account_id=account_id).values(card=None))
    mark_due(connection)


def mark_due(connection: Connection) -> None:
    """Note, in the transaction that erases, that the files need rewriting."""
    # Each erasure has its own row, so that two never wait for each other.
    connection.execute(insert(meta), {"key": _DUE + secrets.token_hex(8), "value": ""})


def finish(hub_database: HubDatabase, any_size: bool = False) -> None:
    """Rewrite the files if an erasure is due. One that fails, or is put off, stays due.

    Requests wait during a rewrite, so a large database is rewritten only with `any_size`.
    """
    with suppress(UnavailableError):
        with hub_database.reading() as connection:
            due = connection.scalars(select(meta.c.key).where(meta.c.key.startswith(_DUE))).all()
        if not due:
            return
        with hub_database.outside_transaction() as connection:
            rewrite = _rewrite_sqlite if hub_database.file else _rewrite_postgres
            is_done = rewrite(connection, any_size)
        if is_done:
            with hub_database.writing() as connection:
                connection.execute(delete(meta).where(meta.c.key.in_(due)))


def _rewrite_sqlite(connection: Connection, any_size: bool) -> bool:
    size_query = "SELECT page_count * page_size FROM pragma_page_count(), pragma_page_size()"
    size = connection.exec_driver_sql(size_query).scalar_one()
    may_rewrite = any_size or size <= limits.HUB_REWRITE_BYTES
    if may_rewrite:
        # secure_delete alone misses the copies that SQLite leaves behind as it moves rows between pages.
        connection.exec_driver_sql("VACUUM")
    connection.exec_driver_sql(f"PRAGMA busy_timeout = {_PATIENCE_SECONDS * 1000}")
    is_log_busy = connection.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)").scalar_one()
    return may_rewrite and not is_log_busy


def _rewrite_postgres(connection: Connection, any_size: bool) -> bool:
    size = connection.exec_driver_sql(f"SELECT pg_total_relation_size('{records.name}')").scalar_one()
    if size > limits.HUB_REWRITE_BYTES and not any_size:
        return False
    if not _outlast_older_transactions(connection):
        return False
    connection.exec_driver_sql(f"SET lock_timeout = '{_PATIENCE_SECONDS}s'")
    for column in _COLUMNS_WITH_TEXT:
        # A plain VACUUM frees the space and leaves the bytes in it.
        connection.exec_driver_sql(f"VACUUM FULL {column.table.name}")
    return True


def _outlast_older_transactions(connection: Connection) -> bool:
    """Wait for the transactions that can still see an erased row, since a rewrite would keep it for them."""
    moment = connection.exec_driver_sql("SELECT clock_timestamp()").scalar_one()
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while connection.scalar(_OLDER_TRANSACTIONS, {"moment": moment}):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.02)
    return True


def stop_sampling(hub_database: HubDatabase) -> None:
    """Keep PostgreSQL from copying texts into its statistics, where nothing could erase them."""
    if hub_database.file:
        return
    with suppress(UnavailableError), hub_database.outside_transaction() as connection:
        connection.exec_driver_sql(f"SET lock_timeout = '{_PATIENCE_SECONDS}s'")
        for column in _COLUMNS_WITH_TEXT:
            connection.exec_driver_sql(
                f"ALTER TABLE {column.table.name} ALTER {column.name} SET STATISTICS 0"
            )

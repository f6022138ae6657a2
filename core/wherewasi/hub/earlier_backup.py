"""Counting what an earlier backup holds that the hub no longer does."""

from collections.abc import Iterable
from typing import Any

from sqlalchemy import Connection, Table, select

from wherewasi.hub.schema import accounts, records

_Rows = list[dict[str, Any]]


def count_missing(connection: Connection, batches: Iterable[tuple[Table, _Rows]]) -> tuple[int, int]:
    """Return how many of a backup's accounts, and how many of its records, the hub lacks.

    An erased record keeps its row, and a closed account's journal was erased on purpose.
    """
    closed_at = {row.id: row.revoked_at for row in connection.execute(select(accounts))}
    lost_accounts = 0
    lost_records = 0
    for table, rows in batches:
        if table is accounts:
            lost_accounts += sum(row["id"] not in closed_at for row in rows)
        elif table is records:
            kept = [row for row in rows if row["payload"] and closed_at.get(row["space_id"]) is None]
            lost_records += _count_absent(connection, kept)
    return lost_accounts, lost_records


def _count_absent(connection: Connection, rows: _Rows) -> int:
    absent = 0
    for space_id in {row["space_id"] for row in rows}:
        ids = {row["id"] for row in rows if row["space_id"] == space_id}
        query = select(records.c.id).where(records.c.space_id == space_id, records.c.id.in_(ids))
        absent += len(ids.difference(connection.scalars(query)))
    return absent

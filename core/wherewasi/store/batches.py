"""Reading a whole table's worth of rows."""

from collections.abc import Iterator
from contextlib import closing
from typing import Any

from sqlalchemy import Connection

_ROWS_AT_ONCE = 20_000


def read_in_batches(connection: Connection, query: str, *values: object) -> Iterator[list[tuple[Any, ...]]]:
    """From the driver, which takes half the time, and so that Python never holds a million rows."""
    with closing(connection.connection.cursor()) as cursor:
        cursor.execute(query, values)
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            yield list(rows)

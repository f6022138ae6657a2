"""Reading a whole table's worth of rows, and asking about more values than one query takes."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

from sqlalchemy import Connection

_ROWS_AT_ONCE = 20_000
_VALUES_IN_A_QUERY = 900

_Value = TypeVar("_Value")


def in_groups(values: Sequence[_Value]) -> Iterator[Sequence[_Value]]:
    return (values[start : start + _VALUES_IN_A_QUERY] for start in range(0, len(values), _VALUES_IN_A_QUERY))


def read_in_batches(connection: Connection, query: str, *values: object) -> Iterator[list[tuple[Any, ...]]]:
    """From the driver, which takes half the time, and so that Python never holds a million rows."""
    with closing(connection.connection.cursor()) as cursor:
        cursor.execute(query, values)
        while rows := cursor.fetchmany(_ROWS_AT_ONCE):
            yield list(rows)

"""Queries that every card asks, compiled once and handed straight to SQLite.

SQLAlchemy's own work for each run is six times what SQLite needs for an indexed lookup.
"""

import sqlite3
from collections import namedtuple
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, cast

from sqlalchemy import Connection, Select
from sqlalchemy.dialects import sqlite

_DIALECT = sqlite.dialect(paramstyle="named")

_Convert = Callable[[Any], Any]


@dataclass(frozen=True)
class _Compiled:
    text: str
    constants: dict[str, Any]
    into_store: dict[str, _Convert]
    from_store: dict[int, _Convert]
    row: Callable[[Any], Any]


class Prepared:
    """A parameter is one value: a list for `IN` needs `connection.execute`."""

    def __init__(self, query: Select[*tuple[Any, ...]]) -> None:
        self._query = query

    def rows(self, connection: Connection, **given: object) -> list[Any]:
        """As named tuples."""
        compiled = self._compiled
        values = compiled.constants | given
        for name, convert in compiled.into_store.items():
            values[name] = convert(values[name])
        rows = driver_of(connection).execute(compiled.text, values).fetchall()
        if rows and compiled.from_store:
            columns: list[Iterable[Any]] = [*zip(*rows, strict=True)]
            for at, convert in compiled.from_store.items():
                columns[at] = map(convert, columns[at])
            rows = [*zip(*columns, strict=True)]
        return [*map(compiled.row, rows)]

    def first(self, connection: Connection, **given: object) -> Any:
        """None if there is no row."""
        return next(iter(self.rows(connection, **given)), None)

    def scalar(self, connection: Connection, **given: object) -> Any:
        return (self.first(connection, **given) or [None])[0]

    @cached_property
    def _compiled(self) -> _Compiled:
        compiled, columns = self._query.compile(dialect=_DIALECT), self._query.selected_columns
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        into = {name: it.type.dialect_impl(_DIALECT).bind_processor(_DIALECT) for name, it in binds.items()}
        out = [each.type.dialect_impl(_DIALECT).result_processor(_DIALECT, None) for each in columns]
        return _Compiled(
            str(compiled),
            {name: bind.effective_value for name, bind in binds.items() if not bind.required},
            {name: convert for name, convert in into.items() if convert},
            {at: convert for at, convert in enumerate(out) if convert},
            partial(tuple.__new__, cast(Any, namedtuple)("Row", columns.keys(), rename=True)),
        )


def driver_of(connection: Connection) -> sqlite3.Connection:
    return cast(sqlite3.Connection, connection.connection.driver_connection)

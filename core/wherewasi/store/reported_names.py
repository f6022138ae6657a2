"""The names and folders that other programs have reported projects by. Each pair leads to one project."""

from msgspec import Struct
from sqlalchemy import ColumnElement, Connection, exists, select
from sqlalchemy.dialects import sqlite

from wherewasi.store.schema import project_aliases, repositories

_REPORTED = "reported"
_EVERY = (
    select(project_aliases.c.value, project_aliases.c.project_id)
    .filter_by(kind=_REPORTED)
    .order_by(project_aliases.c.value)
)


class Reported(Struct, frozen=True):
    name: str
    """On one line."""
    folder: str | None
    """An absolute path, perhaps on another machine."""
    project_id: str


def every(connection: Connection, *conditions: ColumnElement[bool]) -> list[Reported]:
    rows = connection.execute(_EVERY.where(*conditions))
    return [
        Reported(name, folder or None, project_id)
        for value, project_id in rows
        for name, _, folder in [value.partition("\n")]
    ]


def without_repository(connection: Connection) -> list[Reported]:
    return every(connection, ~exists().where(repositories.c.project_id == project_aliases.c.project_id))


def save(connection: Connection, pair: Reported) -> None:
    row = {"kind": _REPORTED, "value": f"{pair.name}\n{pair.folder or ''}", "project_id": pair.project_id}
    connection.execute(sqlite.insert(project_aliases).prefix_with("OR REPLACE"), row)

"""What the user has said of a project: that it is offline, and which pages it pins."""

from sqlalchemy import Connection, delete, select
from sqlalchemy.dialects import sqlite

from wherewasi.store.schema import project_marks

OFFLINE = "offline"
PIN = "pin"


def values(connection: Connection, project_id: str, kind: str) -> list[str]:
    query = select(project_marks.c.value).filter_by(project_id=project_id, kind=kind)
    return list(connection.scalars(query.order_by(project_marks.c.value)))


def mark(connection: Connection, project_id: str, kind: str, value: str, wanted: bool) -> bool:
    """Whether that changed anything."""
    row = {"project_id": project_id, "kind": kind, "value": value}
    if wanted:
        return (
            connection.execute(sqlite.insert(project_marks).values(row).on_conflict_do_nothing()).rowcount > 0
        )
    return connection.execute(delete(project_marks).filter_by(**row)).rowcount > 0

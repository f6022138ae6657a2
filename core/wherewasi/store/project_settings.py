"""What the user has said of a project: that it is offline, which pages it pins, and its branches' bases."""

from sqlalchemy import Connection, bindparam, delete, select
from sqlalchemy.dialects import sqlite

from wherewasi.model.places import Place
from wherewasi.store.schema import project_marks

OFFLINE = "offline"
PIN = "pin"
CHOSEN_BASE = "base"
PROPOSED_BASE = "proposed base"
"""The target of a branch's open pull request, as explore last saw it."""
TICKET_TITLE = "ticket title"
"""That of the issue which a branch is for, as explore last saw it."""
DONE_AT = "done at"
"""When Done was last pressed on a branch, which need not have had a note."""

_OF_KIND = select(project_marks.c.value).filter_by(project_id=bindparam("project"), kind=bindparam("kind"))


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


def of_branch(connection: Connection, place: Place, kind: str) -> str | None:
    """Return a setting of which each branch has one value."""
    given = {"project": place.checkout.project.id, "kind": f"{kind} {place.branch.id}"}
    found: str | None = connection.scalar(_OF_KIND, given)
    return found


def set_for_branch(connection: Connection, place: Place, kind: str, value: str | None) -> None:
    project_id, kind = place.checkout.project.id, f"{kind} {place.branch.id}"
    connection.execute(delete(project_marks).filter_by(project_id=project_id, kind=kind))
    if value:
        mark(connection, project_id, kind, value, wanted=True)

"""The newest snapshots across projects, at a cost that goes with the branches and not the snapshots."""

import math

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.model.places import Branch, Project
from wherewasi.model.snapshots import SnapshotSummary
from wherewasi.model.text import decode
from wherewasi.store.database import driver_of

# Only the branches whose own next snapshot is among the newest can give any to the page.
_PAGE = """
WITH lately AS MATERIALIZED (
    SELECT branches.id, branches.name, branches.project_id FROM branches
    JOIN entries head ON head.rowid = ({next} LIMIT 1)
    WHERE :project IS NULL OR branches.project_id = :project
    ORDER BY head.{order} DESC, head.id DESC LIMIT :most
)
SELECT entries.id, at, "trigger", hypothesis, summary, attended, retired, {order},
    projects.id, projects.name, branches.id, branches.name
FROM lately branches
JOIN entries ON entries.rowid IN ({next} LIMIT :most)
JOIN projects ON projects.id = branches.project_id
ORDER BY {order} DESC, entries.id DESC LIMIT :most
"""
_NEXT = """
SELECT rowid FROM entries own
WHERE own.branch_id = branches.id AND own.{order} <= :order AND (own.{order} < :order OR own.id < :id)
ORDER BY own.{order} DESC, own.id DESC
"""
_QUERIES = {
    notes_only: _PAGE.format(order=order, next=_NEXT.format(order=order))
    for notes_only, order in ((False, "position"), (True, "note_position"))
}

Mark = tuple[float, str]


class Happening(Struct, frozen=True):
    moment: SnapshotSummary
    project: Project
    branch: Branch
    mark: Mark
    """Where the next page starts, if this is the last of one."""


def newest(
    connection: Connection,
    most: int,
    before: Mark | None = None,
    project_id: str | None = None,
    notes_only: bool = False,
) -> list[Happening]:
    order, entry_id = before or (math.inf, "")
    given = {"most": most, "order": order, "id": entry_id, "project": project_id}
    return [
        Happening(
            SnapshotSummary(row[0], row[1], row[2], row[3], row[4], bool(row[5]), bool(row[6])),
            Project(row[8], decode(row[9])),
            Branch(row[10], row[11] and decode(row[11])),
            (row[7], row[0]),
        )
        for row in driver_of(connection).execute(_QUERIES[notes_only], given)
    ]

"""Keeping the table of current entries, and each branch's count, in step with the revisions."""

from typing import Any

from sqlalchemy import Connection, Table, bindparam, delete, insert, select
from sqlalchemy.dialects import sqlite

from wherewasi.model.entries import Revision
from wherewasi.model.sessions import SESSION
from wherewasi.model.snapshots import SNAPSHOT, Snapshot
from wherewasi.model.text import well_formed
from wherewasi.store.schema import branch_tallies, branches, entries, projects, search_queue

_QUEUE = sqlite.insert(search_queue).on_conflict_do_nothing()
_PLACE = select(entries.c.branch_id, entries.c.position, entries.c.note_position).filter_by(
    id=bindparam("id")
)
_LATER = select(entries.c.id).where(
    entries.c.branch_id == bindparam("branch"), entries.c.position > bindparam("position")
)
_NEXT = _LATER.order_by(entries.c.position).limit(1)
_NEXT_NOTED = _LATER.where(entries.c.note_position.is_not(None)).order_by(entries.c.position).limit(1)


def index(connection: Connection, entry_id: str, current: Revision | None) -> None:
    row = _followed_row(connection, current) if current else {}
    if old := connection.execute(_PLACE, {"id": entry_id}).first():
        count(connection, old.branch_id, -1)
        connection.execute(delete(entries).where(entries.c.id == entry_id))
        has_lost_its_note = old.note_position is not None and row.get("note_position") is None
        if old.branch_id and (old.branch_id != row.get("branch_id") or has_lost_its_note):
            _queue_successors(connection, old.branch_id, old.position)
    # Reading a diff into words would slow every capture, so the next search does it.
    connection.execute(_QUEUE, {"entry_id": entry_id})
    if row:
        connection.execute(insert(entries), row)
        count(connection, row["branch_id"], +1)


def _queue_successors(connection: Connection, branch_id: str, position: float) -> None:
    """Queue the next snapshot, and the next with a note, whose index lacks the lines of one that went."""
    for query in (_NEXT, _NEXT_NOTED):
        if entry_id := connection.scalar(query, {"branch": branch_id, "position": position}):
            connection.execute(_QUEUE, {"entry_id": entry_id})


def _followed_row(connection: Connection, current: Revision) -> dict[str, Any]:
    row = entry_row(current)
    row["project_id"] = _follow(connection, projects, row["project_id"])
    row["branch_id"] = _follow(connection, branches, row.get("branch_id"))
    return row


def entry_row(revision: Revision) -> dict[str, Any]:
    row = {
        "id": revision.entry_id,
        "revision_id": revision.id,
        "space_id": revision.space_id,
        "kind": revision.kind,
        "project_id": revision.project_id,
        "at": revision.at,
        "position": revision.at,
        "natural_key": revision.natural_key,
    }
    if revision.kind == SESSION:
        ended = revision.body.get("ended_at") is not None
        return row | {"position": revision.body.get("updated_at") or revision.at, "retired": ended}
    if revision.kind != SNAPSHOT:
        return row
    snapshot = Snapshot.from_revision(revision)
    return row | {
        "position": snapshot.order,
        "branch_id": snapshot.branch_id,
        "checkout_id": snapshot.checkout_id,
        "attended": snapshot.attended,
        "trigger": snapshot.trigger,
        "hypothesis": snapshot.typed_hypothesis,
        "summary": well_formed(snapshot.summary),
        "note_position": snapshot.note.order if snapshot.note else None,
        "retired": bool(snapshot.note and not snapshot.live_note),
    }


def count(connection: Connection, branch_id: str | None, more: int) -> None:
    """Counting rows as a card opens would take 5 ms at 100,000 snapshots."""
    if branch_id:
        first = sqlite.insert(branch_tallies).values(branch_id=branch_id, snapshots=more)
        connection.execute(first.on_conflict_do_update(set_={"snapshots": branch_tallies.c.snapshots + more}))


def _follow(connection: Connection, table: Table, found: str | None) -> str | None:
    """A join re-points earlier links, so one step is enough."""
    return found and (connection.scalar(select(table.c.merged_into).where(table.c.id == found)) or found)

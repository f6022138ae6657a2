"""When each of a team's checkpoints reached this machine, and which ones the user has acknowledged."""

from collections.abc import Collection
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Float, cast, false, func, select

from wherewasi.model.checkpoint import CHECKPOINT, RETRACTED, superseded
from wherewasi.store import bulk_import, journal
from wherewasi.store.meta import save
from wherewasi.store.schema import entries, meta, revisions

_ARRIVED = "arrived "
_ACKNOWLEDGED = "acknowledged "
_CURRENT = entries.join(revisions, revisions.c.id == entries.c.revision_id)


class Heading(NamedTuple):
    """Enough of a checkpoint to tell whether a card shows it, without reading its text."""

    id: str
    revision_id: str
    arrived_at: float
    author_id: str
    type: str
    repository: str | None
    branch: str | None
    ticket: str | None


def record_arrivals(connection: Connection, entry_ids: Collection[str], now: float) -> None:
    """Note the time for those that the team's copy does not hold yet. Call it before merging them."""
    new = set(entry_ids) - journal.revision_ids(connection, entry_ids).keys()
    bulk_import.insert_rows(connection, meta, [(_ARRIVED + each, repr(now)) for each in new], "OR REPLACE")


def standing(connection: Connection, branch: str, ticket: str | None) -> list[Heading]:
    """Return those on a branch or a ticket that are neither superseded nor retracted, the newest first."""
    # Earlier releases recorded no arrival.
    arrived_at = func.coalesce(cast(meta.c.value, Float), entries.c.at)
    fields = map(_field, ("author_id", "type", "repository", "branch", "ticket"))
    is_on_ticket = _field("ticket") == ticket if ticket else false()
    query = (
        select(entries.c.id, entries.c.revision_id, arrived_at, *fields)
        .select_from(_CURRENT.outerjoin(meta, meta.c.key == _ARRIVED + entries.c.id))
        .where(entries.c.kind == CHECKPOINT, (_field("branch") == branch) | is_on_ticket)
        .where(_field(RETRACTED).is_not(True))
        .order_by(entries.c.at.desc(), entries.c.id.desc())
    )
    found = [Heading(*row) for row in connection.execute(query)]
    replaced = _superseded(connection) if found else set()
    return [each for each in found if each.id not in replaced]


def acknowledge(connection: Connection, checkpoint_id: str, now: float) -> None:
    """Record it in the user's own journal, in a table that is neither synced nor exported."""
    save(connection, _ACKNOWLEDGED + checkpoint_id, repr(now))


def acknowledged(connection: Connection) -> set[str]:
    keys = connection.scalars(select(meta.c.key).where(meta.c.key.startswith(_ACKNOWLEDGED)))
    return {each.removeprefix(_ACKNOWLEDGED) for each in keys}


def _superseded(connection: Connection) -> set[str]:
    query = (
        select(entries.c.id, _field("supersedes"), _field(RETRACTED))
        .select_from(_CURRENT)
        .where(entries.c.kind == CHECKPOINT, _field("supersedes").is_not(None))
    )
    rows = connection.execute(query).all()
    older = {newer_id: older_id for newer_id, older_id, _ in rows}
    return superseded(older, (newer_id for newer_id, _, is_retracted in rows if not is_retracted))


def _field(name: str) -> ColumnElement[Any]:
    return func.json_extract(revisions.c.body, f"$.{name}")

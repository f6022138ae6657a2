"""Erasing from this machine's copy of a team what the hub has erased."""

from collections.abc import Collection

from sqlalchemy import Connection, delete, func, or_, select

from wherewasi.model.team_erasure import ERASING_FIELDS
from wherewasi.store import journal, meta, search_documents
from wherewasi.store.schema import entries, revisions, search_queue

_EARLIER, _LATER = revisions.alias(), revisions.alias()
_REPLACED = (
    select(_EARLIER.c.entry_id, func.max(_LATER.c.stamp))
    .join(_LATER, (_LATER.c.entry_id == _EARLIER.c.entry_id) & (_LATER.c.stamp > _EARLIER.c.stamp))
    .where(or_(*(func.json_type(_LATER.c.body, f"$.{name}") == "true" for name in ERASING_FIELDS)))
    .group_by(_EARLIER.c.entry_id)
)


def erase_replaced(connection: Connection, entry_ids: Collection[str] | None) -> None:
    """Erase each revision that comes before an erasing one, in these entries or with None in all."""
    query = _REPLACED if entry_ids is None else _REPLACED.where(_EARLIER.c.entry_id.in_(entry_ids))
    for entry_id, stamp in connection.execute(query).all():
        journal.erase_before(connection, entry_id, stamp)


def erase_everything(connection: Connection) -> None:
    for table in (revisions, entries, search_queue):
        connection.execute(delete(table))
    search_documents.remove_all(connection)
    meta.clear(connection, meta.TEAM_BOOKMARK)
    meta.save(connection, meta.ERASURE_DUE, "everything")

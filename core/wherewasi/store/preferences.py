"""The memories that say how the user wants things done, and so hold whatever the work is."""

from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, func, or_, select, text

from wherewasi.model.entries import Revision
from wherewasi.store import journal
from wherewasi.store.schema import IS_MEMORY, entries, revisions


def _field(name: str) -> ColumnElement[Any]:
    return func.json_extract(revisions.c.body, f"$.{name}")


_IS_PREFERENCE = or_(
    _field("type").like("%preference%"),
    _field("memory_class") == "PREFERENCE",
    _field("tags").like('%"preference"%'),
    _field("tags").like('%"preferences"%'),
)
# What `brain_remember` makes of a preference when the agent gives nothing but its words.
_IS_GLOBAL_FACT = entries.c.project_id.is_(None) & (_field("memory_class") == "FACT")
_IDS = (
    select(entries.c.revision_id)
    .join(revisions, revisions.c.id == entries.c.revision_id)
    .where(text(f"entries.{IS_MEMORY}"), entries.c.project_id.is_not_distinct_from(bindparam("project")))
    .where(_field("planned_at").is_(None))
    .order_by(entries.c.at.desc())
    .limit(bindparam("most"))
)
_PREFERENCES = _IDS.where(_IS_PREFERENCE)
_GLOBAL_FACTS = _IDS.where(_IS_GLOBAL_FACT)


def for_project(connection: Connection, project_id: str, most: int) -> list[Revision]:
    """Return the project's preferences, the global ones, and then the global facts that agents saved.

    Each part has the newest first.
    """
    parts = ((_PREFERENCES, project_id), (_PREFERENCES, None), (_GLOBAL_FACTS, None))
    found = (
        it for query, owner in parts for it in connection.scalars(query, {"project": owner, "most": most})
    )
    ids = list(dict.fromkeys(found))[:most]
    loaded = journal.with_ids(connection, ids)
    return [loaded[each] for each in ids]

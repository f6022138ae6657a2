"""Memories in the journal. A fact is one entry, unless two projects that each had it were joined."""

from sqlalchemy import Connection, select

from wherewasi.model.entries import Revision, in_effect_order, surviving
from wherewasi.store import journal
from wherewasi.store.schema import entries


def with_key(connection: Connection, project_id: str | None, natural_key: str) -> list[str]:
    """The entry with the latest value first."""
    query = select(entries.c.id).where(
        entries.c.natural_key == natural_key, entries.c.project_id.is_not_distinct_from(project_id)
    )
    return list(connection.scalars(query.order_by(entries.c.at.desc(), entries.c.revision_id.desc())))


def project_of(connection: Connection, entry_id: str) -> str | None:
    found: str | None = connection.scalar(select(entries.c.project_id).where(entries.c.id == entry_id))
    return found


def lineage(connection: Connection, current: Revision) -> list[str]:
    """The entries that hold this one's values."""
    if current.is_fact and current.natural_key:
        return with_key(connection, project_of(connection, current.entry_id), current.natural_key)
    return [current.entry_id]


def values(connection: Connection, current: Revision) -> list[Revision]:
    """All that it has said, the present value last."""
    chains = journal.histories(connection, lineage(connection, current))
    return in_effect_order(revision for chain in chains.values() for revision in surviving(chain))

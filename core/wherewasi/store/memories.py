"""Memories in the journal. A fact is one entry, unless two projects that each had it were joined."""

import json
from collections.abc import Collection, Iterator
from itertools import islice

from sqlalchemy import Connection, func, select, text

from wherewasi.model.entries import Revision, in_effect_order, surviving
from wherewasi.store import journal
from wherewasi.store.schema import IS_MEMORY, entries, revisions


def with_key(connection: Connection, project_id: str | None, natural_key: str) -> list[str]:
    """The entry with the latest value first."""
    query = select(entries.c.id).where(
        entries.c.natural_key == natural_key, entries.c.project_id.is_not_distinct_from(project_id)
    )
    return list(connection.scalars(query.order_by(entries.c.at.desc(), entries.c.revision_id.desc())))


def newest(
    connection: Connection, project_id: str | None, most: int, tags: Collection[str] = ()
) -> list[Revision]:
    """The project's and the global ones, with any of the tags."""
    query = select(entries.c.at, entries.c.id).where(text(f"entries.{IS_MEMORY}"))
    wanted, found = {tag.strip().casefold() for tag in tags}, list[Revision]()
    if wanted:
        query = query.join(revisions, revisions.c.id == entries.c.revision_id)
        query = query.add_columns(func.json_extract(revisions.c.body, "$.tags").label("tags"))
    for owner in {project_id, None}:
        own = query.where(entries.c.project_id.is_not_distinct_from(owner)).order_by(entries.c.at.desc())
        with connection.execute(own) as rows:
            fitting = (
                row
                for row in rows
                if not wanted or wanted & {*map(str.casefold, json.loads(row.tags or "[]"))}
            )
            ids = [row.id for row in islice(fitting, most)]
        found += filter(None, (journal.current(connection, each) for each in ids))
    return sorted(found, key=lambda each: (each.at, each.entry_id), reverse=True)[:most]


def saying(connection: Connection, project_id: str, words: str, among: int) -> Iterator[Revision]:
    """Those with just this text, the latest first, of the project's newest `among`."""
    own = select(entries.c.id, entries.c.revision_id).where(
        text(f"entries.{IS_MEMORY}"), entries.c.project_id == project_id
    )
    latest = own.order_by(entries.c.at.desc()).limit(among).subquery()
    query = select(latest.c.id).join(revisions, revisions.c.id == latest.c.revision_id)
    query = query.where(func.json_extract(revisions.c.body, "$.text") == words)
    for entry_id in connection.scalars(query.order_by(revisions.c.at.desc())).all():
        # SQLite's JSON text ends at a NUL.
        if (found := journal.current(connection, entry_id)) and found.body["text"] == words:
            yield found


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

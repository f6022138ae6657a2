"""Asides in the journal."""

from sqlalchemy import Connection, select

from wherewasi.model.asides import ASIDE, OPEN_ASIDE_KEY, Aside
from wherewasi.store import branches, journal
from wherewasi.store.schema import entries

_OPEN = select(entries.c.revision_id).where(
    entries.c.natural_key.between(OPEN_ASIDE_KEY, f"{OPEN_ASIDE_KEY}~"), entries.c.kind == ASIDE
)


def are_any_open(connection: Connection) -> bool:
    return connection.scalar(_OPEN.limit(1)) is not None


def open_on(connection: Connection, branch_id: str) -> list[Aside]:
    """Return those of a branch that have not been ticked off, the oldest first."""
    revision_ids = connection.scalars(_OPEN).all()
    every = (
        map(Aside.from_revision, journal.with_ids(connection, revision_ids).values()) if revision_ids else ()
    )
    own = [
        it for it in every if any(branches.follow(connection, each) == branch_id for each in it.branch_ids)
    ]
    return sorted(own, key=lambda aside: (aside.at, aside.id))


def save(connection: Connection, project_id: str | None, aside: Aside, now: float) -> None:
    journal.put(
        connection, aside.id, kind=ASIDE, project_id=project_id, at=aside.at, body=aside.body(), now=now
    )

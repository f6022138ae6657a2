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
    own = [it for it in _all_open(connection) if branch_id in _branches_of(connection, it)]
    return sorted(own, key=lambda aside: (aside.at, aside.id))


def branches_with_open(connection: Connection) -> set[str]:
    return {branch_id for aside in _all_open(connection) for branch_id in _branches_of(connection, aside)}


def _all_open(connection: Connection) -> list[Aside]:
    revision_ids = connection.scalars(_OPEN).all()
    revisions = journal.with_ids(connection, revision_ids).values() if revision_ids else ()
    return [Aside.from_revision(each) for each in revisions]


def _branches_of(connection: Connection, aside: Aside) -> set[str]:
    return {branches.follow(connection, each) for each in aside.branch_ids}


def save(connection: Connection, project_id: str | None, aside: Aside, now: float) -> None:
    journal.put(
        connection, aside.id, kind=ASIDE, project_id=project_id, at=aside.at, body=aside.body(), now=now
    )

"""Lives of branches, and how each looked when a clone last showed it."""

from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import Connection, delete, select, update
from sqlalchemy.dialects import sqlite

from wherewasi.model.places import Branch
from wherewasi.store import caches, snapshots
from wherewasi.store.schema import branch_sightings, branch_tallies, branches, entries, visits

_CURRENT = select(branches.c.id, branches.c.name).where(
    branches.c.ended_at.is_(None), branches.c.merged_into.is_(None)
)


@dataclass(frozen=True)
class Sighting:
    repository_id: str
    branch_id: str
    name: str
    birthmark: str | None
    written_ns: int | None
    tip: str | None
    seen_at: float


def current_in(connection: Connection, project_id: str) -> list[Branch]:
    """Leaves out a life whose name has been reused."""
    return [Branch(*row) for row in connection.execute(_CURRENT.where(branches.c.project_id == project_id))]


def named(connection: Connection, project_id: str, name: str) -> Branch | None:
    query = _CURRENT.where(branches.c.project_id == project_id, branches.c.name == name)
    row = connection.execute(query.order_by(branches.c.id.desc())).first()
    return Branch(*row) if row else None


def save(connection: Connection, project_id: str, branch: Branch) -> None:
    facts = {"project_id": project_id, "name": branch.name, "ended_at": None}
    connection.execute(
        sqlite.insert(branches).values(id=branch.id, **facts).on_conflict_do_update(set_=facts)
    )


def end(connection: Connection, branch_id: str, now: float) -> None:
    connection.execute(update(branches).where(branches.c.id == branch_id).values(ended_at=now))


def sightings(connection: Connection, repository_id: str, names: Collection[str]) -> list[Sighting]:
    """The newest first."""
    query = select(branch_sightings).where(
        branch_sightings.c.repository_id == repository_id, branch_sightings.c.name.in_(names)
    )
    return [Sighting(*row) for row in connection.execute(query.order_by(branch_sightings.c.seen_at.desc()))]


def save_sighting(connection: Connection, sighting: Sighting) -> None:
    connection.execute(sqlite.insert(branch_sightings).prefix_with("OR REPLACE").values(vars(sighting)))


def join(connection: Connection, branch_id: str, into: str) -> None:
    linked = (branches.c.id == branch_id) | (branches.c.merged_into == branch_id)
    connection.execute(update(branches).where(linked).values(merged_into=into))
    caches.count(connection, into, snapshots.count(connection, branch_id))
    connection.execute(delete(branch_tallies).where(branch_tallies.c.branch_id == branch_id))
    for table in (entries, branch_sightings, visits):
        moved = update(table).where(table.c.branch_id == branch_id).values(branch_id=into)
        connection.execute(moved.prefix_with("OR REPLACE"))

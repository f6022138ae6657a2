"""Branches, and how each looked when a clone last showed it."""

from collections.abc import Collection

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, bindparam, delete, exists, func, select, update
from sqlalchemy.dialects import sqlite

from wherewasi.model.places import Branch
from wherewasi.model.text import well_formed
from wherewasi.store import current_entries, snapshots
from wherewasi.store.schema import branch_sightings, branch_tallies, branches, entries, visits

_CURRENT = select(branches.c.id, branches.c.name).where(
    branches.c.ended_at.is_(None), branches.c.merged_into.is_(None)
)
_CURRENT_IN = _CURRENT.where(branches.c.project_id == bindparam("project"))
_NAMED = _CURRENT_IN.where(branches.c.name == bindparam("name")).order_by(branches.c.id.desc())
_MERGED_INTO = select(branches.c.merged_into).filter_by(id=bindparam("id"))
_SEEN = select(branch_sightings).filter_by(repository_id=bindparam("clone"), name=bindparam("name"))


class SeenBranch(Struct, frozen=True):
    repository_id: str
    branch_id: str
    name: str
    birthmark: str | None
    """Its reflog's `creation_key`, under the column's name."""
    written_ns: int | None
    tip: str | None
    seen_at: float


class StoredBranch(Struct, frozen=True):
    id: str
    project_id: str
    name: str | None
    ended_at: float | None
    merged_into: str | None = None


def branches_in(connection: Connection, project_id: str) -> list[StoredBranch]:
    """With those that have ended or were joined to another. The oldest first."""
    query = select(branches).where(branches.c.project_id == project_id).order_by(branches.c.id)
    return [StoredBranch(*row) for row in connection.execute(query)]


def add(connection: Connection, branch: StoredBranch) -> bool:
    """For one that was lived elsewhere. False if it is here already."""
    return connection.execute(sqlite.insert(branches).on_conflict_do_nothing(), asdict(branch)).rowcount > 0


def update_if_unseen(connection: Connection, branch: StoredBranch) -> None:
    """What a clone here has shown of a branch counts for more than news from elsewhere."""
    unseen = ~exists().where(branch_sightings.c.branch_id == branch.id)
    ended_at = func.coalesce(branches.c.ended_at, branch.ended_at)
    renaming = update(branches).values(name=branch.name, ended_at=ended_at)
    connection.execute(renaming.where(branches.c.id == branch.id, unseen))


def follow(connection: Connection, branch_id: str) -> str:
    """The branch that this one was joined to, or itself."""
    return connection.scalar(_MERGED_INTO, {"id": branch_id}) or branch_id


def current_in(connection: Connection, project_id: str) -> list[Branch]:
    """Leaves out a branch whose name has been reused."""
    return [Branch(*row) for row in connection.execute(_CURRENT_IN, {"project": project_id})]


def named(connection: Connection, project_id: str, name: str) -> Branch | None:
    row = connection.execute(_NAMED, {"project": project_id, "name": name}).first()
    return Branch(*row) if row else None


def with_id(connection: Connection, project_id: str, branch_id: str) -> Branch | None:
    wanted = {"id": follow(connection, well_formed(branch_id)), "project_id": project_id}
    row = connection.execute(select(branches.c.id, branches.c.name).filter_by(**wanted)).first()
    return Branch(*row) if row else None


def save(connection: Connection, project_id: str, branch: Branch) -> None:
    facts = {"project_id": project_id, "name": branch.name, "ended_at": None}
    connection.execute(
        sqlite.insert(branches).values(id=branch.id, **facts).on_conflict_do_update(set_=facts)
    )


def adopt(connection: Connection, project_id: str, branch: Branch) -> None:
    """Gives a row to a branch that git may not have. One of that name that appears later continues it."""
    if connection.scalar(select(branches.c.id).where(branches.c.id == branch.id)):
        return
    namesake = named(connection, project_id, branch.name) if branch.name else None
    save(connection, project_id, branch)
    if namesake:
        join(connection, branch.id, namesake.id)


def end(connection: Connection, branch_id: str, now: float) -> None:
    connection.execute(update(branches).where(branches.c.id == branch_id).values(ended_at=now))


def seen_branches(connection: Connection, repository_id: str, names: Collection[str]) -> list[SeenBranch]:
    """The newest first."""
    rows = (
        row
        for it in dict.fromkeys(names)
        for row in connection.execute(_SEEN, {"clone": repository_id, "name": it})
    )
    return sorted((SeenBranch(*row) for row in rows), key=lambda each: -each.seen_at)


def save_seen_branch(connection: Connection, seen: SeenBranch) -> None:
    connection.execute(sqlite.insert(branch_sightings).prefix_with("OR REPLACE").values(asdict(seen)))


def join(connection: Connection, branch_id: str, into: str) -> None:
    linked = (branches.c.id == branch_id) | (branches.c.merged_into == branch_id)
    connection.execute(update(branches).where(linked).values(merged_into=into))
    current_entries.count(connection, into, snapshots.count(connection, branch_id))
    connection.execute(delete(branch_tallies).where(branch_tallies.c.branch_id == branch_id))
    for table in (entries, branch_sightings, visits):
        moved = update(table).where(table.c.branch_id == branch_id).values(branch_id=into)
        connection.execute(moved.prefix_with("OR REPLACE"))

"""The clones and worktrees that this machine has seen, and which of them are watched."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict
from sqlalchemy import Connection, Executable, bindparam, delete, select, update
from sqlalchemy.dialects import sqlite

from wherewasi.model.ids import new_id
from wherewasi.model.places import Checkout, Project
from wherewasi.store.schema import branch_sightings, checkouts, projects, repositories

_NEWEST_FIRST = select(repositories).order_by(repositories.c.id.desc())
_AT_FOLDER = select(repositories).filter_by(common_dir=bindparam("folder"))
_CHECKOUTS = (
    select(checkouts, repositories.c.project_id, projects.c.name)
    .join(repositories, repositories.c.id == checkouts.c.repository_id)
    .join(projects, projects.c.id == repositories.c.project_id)
    .order_by(checkouts.c.worktree_key, checkouts.c.path)
)
_IN_CLONE = checkouts.c.repository_id == bindparam("clone")
_WITH_ID = _CHECKOUTS.where(checkouts.c.id == bindparam("id"))
_OF_CLONE = _CHECKOUTS.where(_IN_CLONE)
_WORKTREE = _CHECKOUTS.where(_IN_CLONE, checkouts.c.worktree_key == bindparam("key"))
_WATCHED = _CHECKOUTS.where(repositories.c.watched, repositories.c.common_dir.is_not(None))
_KNOWN = select(checkouts.c.id).filter_by(id=bindparam("id"))


class KnownRepository(Struct, frozen=True):
    id: str
    project_id: str
    common_dir: str | None
    """None once another repository has taken its folder, or while it is known only from an export."""
    birthmark: str | None
    """Its `creation_key`, under the name that the column and exports have."""
    root_commit: str | None
    origin: str | None
    watched: bool


def at_folder(connection: Connection, common_dir: Path) -> KnownRepository | None:
    row = connection.execute(_AT_FOLDER, {"folder": str(common_dir)}).first()
    return KnownRepository(*row) if row else None


def every(connection: Connection) -> list[KnownRepository]:
    """The newest first."""
    return [KnownRepository(*row) for row in connection.execute(_NEWEST_FIRST)]


def save(connection: Connection, known: KnownRepository) -> None:
    other = (repositories.c.common_dir == known.common_dir) & (repositories.c.id != known.id)
    connection.execute(update(repositories).where(other).values(common_dir=None))
    facts = {name: value for name, value in asdict(known).items() if name not in ("id", "watched")}
    connection.execute(sqlite.insert(repositories).values(asdict(known)).on_conflict_do_update(set_=facts))


def respell_origin(connection: Connection, old: str, new: str) -> None:
    connection.execute(update(repositories).where(repositories.c.origin == old).values(origin=new))


def expect(
    connection: Connection, project_id: str, root_commit: str | None, birthmark: str | None, now: float
) -> None:
    """Records a repository that has no origin and no folder yet, for the real one to be recognised by."""
    facts = {"project_id": project_id, "root_commit": root_commit, "birthmark": birthmark}
    if not connection.scalar(select(repositories.c.id).filter_by(**facts)):
        connection.execute(sqlite.insert(repositories).values(id=new_id(now), watched=False, **facts))


def set_watched(connection: Connection, repository_id: str, watched: bool) -> bool:
    """Whether that changed anything."""
    differs = (repositories.c.id == repository_id) & (repositories.c.watched != watched)
    return connection.execute(update(repositories).where(differs).values(watched=watched)).rowcount > 0


def forget_seen_branches(connection: Connection, repository_id: str) -> None:
    connection.execute(delete(branch_sightings).where(branch_sightings.c.repository_id == repository_id))


def checkout(connection: Connection, repository_id: str, worktree_key: str) -> Checkout | None:
    return next(iter(_checkouts(connection, _WORKTREE, clone=repository_id, key=worktree_key)), None)


def checkout_with_id(connection: Connection, checkout_id: str | None) -> Checkout | None:
    return next(iter(_checkouts(connection, _WITH_ID, id=checkout_id)), None) if checkout_id else None


def has_checkout(connection: Connection, checkout_id: str | None) -> bool:
    return bool(checkout_id and connection.execute(_KNOWN, {"id": checkout_id}).first())


def save_checkout(
    connection: Connection, repository_id: str, worktree_key: str, path: Path, now: float
) -> Checkout:
    first = sqlite.insert(checkouts).values(
        id=new_id(now), repository_id=repository_id, worktree_key=worktree_key, path=str(path)
    )
    saved = first.on_conflict_do_update(set_={"path": first.excluded.path}).returning(checkouts.c.id)
    return _checkouts(connection, _WITH_ID, id=connection.execute(saved).scalar_one())[0]


def checkouts_of(connection: Connection, repository_id: str) -> list[Checkout]:
    return _checkouts(connection, _OF_CLONE, clone=repository_id)


def checkouts_by_clone(connection: Connection, project_ids: Collection[str]) -> list[list[Checkout]]:
    """Return the checkouts of each clone of these projects."""
    clones = (it for it in every(connection) if it.project_id in project_ids and it.common_dir)
    return [checkouts_of(connection, clone.id) for clone in clones]


def watched_checkouts(connection: Connection) -> list[Checkout]:
    return _checkouts(connection, _WATCHED)


def _checkouts(connection: Connection, query: Executable, **given: str) -> list[Checkout]:
    return [
        Checkout(row.id, Path(row.path), row.repository_id, Project(row.project_id, row.name))
        for row in connection.execute(query, given)
    ]

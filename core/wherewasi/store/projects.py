"""Projects, the aliases that lead to them, and joining two that turn out to be one."""

from sqlalchemy import Connection, bindparam, delete, insert, select, update

from wherewasi.model.ids import new_id
from wherewasi.model.places import Project
from wherewasi.store import branches as branch_store
from wherewasi.store.schema import branches, entries, project_aliases, project_marks, projects, repositories

_ORIGIN = "origin"
_MERGED_INTO = select(projects.c.merged_into).filter_by(id=bindparam("id"))
_EVERY_ORIGIN = select(project_aliases.c.value).filter_by(kind=_ORIGIN)
_NAME = select(projects.c.name).filter_by(id=bindparam("id"))


def create(connection: Connection, name: str, now: float) -> str:
    project_id = new_id(now)
    connection.execute(insert(projects).values(id=project_id, name=name))
    return project_id


def add(connection: Connection, project_id: str, name: str) -> bool:
    """For one that was made elsewhere. False if it is here already."""
    first = insert(projects).prefix_with("OR IGNORE").values(id=project_id, name=name)
    return connection.execute(first).rowcount > 0


def follow(connection: Connection, project_id: str) -> str:
    """The project that this one was joined to, or itself."""
    return connection.scalar(_MERGED_INTO, {"id": project_id}) or project_id


def name_of(connection: Connection, project_id: str) -> str | None:
    found: str | None = connection.scalar(_NAME, {"id": project_id})
    return found


def every(connection: Connection) -> list[Project]:
    query = select(projects.c.id, projects.c.name).where(projects.c.merged_into.is_(None))
    return [Project(*row) for row in connection.execute(query)]


def rename(connection: Connection, project_id: str, name: str) -> None:
    connection.execute(update(projects).where(projects.c.id == project_id).values(name=name))


def with_origin(connection: Connection, origin: str) -> str | None:
    query = select(project_aliases.c.project_id).filter_by(kind=_ORIGIN, value=origin)
    found: str | None = connection.scalar(query)
    return found


def origins(connection: Connection, project_id: str) -> list[str]:
    query = select(project_aliases.c.value).filter_by(kind=_ORIGIN, project_id=project_id)
    return list(connection.scalars(query.order_by(project_aliases.c.value)))


def every_origin(connection: Connection) -> list[str]:
    return list(connection.scalars(_EVERY_ORIGIN))


def add_origin(connection: Connection, project_id: str, origin: str) -> None:
    connection.execute(insert(project_aliases).values(kind=_ORIGIN, value=origin, project_id=project_id))


def drop_origin(connection: Connection, origin: str) -> None:
    connection.execute(delete(project_aliases).filter_by(kind=_ORIGIN, value=origin))


def unite(connection: Connection, project_id: str, into: str) -> None:
    """As `join`, where either may have been joined to another since, or both be one already."""
    if (one := follow(connection, project_id)) != (other := follow(connection, into)):
        join(connection, one, other)


def join(connection: Connection, project_id: str, into: str) -> None:
    """Revisions keep the id they were written with; the link and the caches lead to the joint project."""
    for branch in branch_store.current_in(connection, project_id):
        if branch.name and (namesake := branch_store.named(connection, into, branch.name)):
            branch_store.join(connection, branch.id, namesake.id)
    linked = (projects.c.id == project_id) | (projects.c.merged_into == project_id)
    connection.execute(update(projects).where(linked).values(merged_into=into))
    for table in (project_aliases, repositories, branches, entries, project_marks):
        moved = update(table).where(table.c.project_id == project_id).values(project_id=into)
        connection.execute(moved.prefix_with("OR REPLACE"))

"""What projects and branches are called, and which ids stand for one, given that some were joined."""

from collections.abc import Collection
from functools import cache

from sqlalchemy import Connection, Executable, Table, bindparam, func, select

from wherewasi.model.places import Project
from wherewasi.store.schema import branches, entries, projects


def project_ids(connection: Connection, project_id: str) -> set[str]:
    return _with_joined(connection, projects, [project_id])


def branch_ids(connection: Connection, name: str) -> set[str]:
    """Return every branch that has this name, in any project."""
    return _with_joined(
        connection, branches, connection.scalars(select(branches.c.id).filter_by(name=name)).all()
    )


def projects_by_id(connection: Connection, ids: Collection[str | None]) -> dict[str | None, Project]:
    return {old: Project(new, name) for old, new, name in _followed(connection, projects, ids)}


def branch_names(connection: Connection, ids: Collection[str | None]) -> dict[str | None, str | None]:
    return {old: name for old, _, name in _followed(connection, branches, ids)}


def kinds(connection: Connection) -> set[str]:
    return set(connection.scalars(select(entries.c.kind).distinct()))


def _with_joined(connection: Connection, table: Table, ids: Collection[str]) -> set[str]:
    return {*ids, *connection.scalars(select(table.c.id).where(table.c.merged_into.in_(ids)))}


def _followed(
    connection: Connection, table: Table, ids: Collection[str | None]
) -> list[tuple[str, str, str]]:
    return [(old, new, name) for old, new, name in connection.execute(_following(table), {"ids": list(ids)})]


@cache
def _following(table: Table) -> Executable:
    """Built once: that takes longer than running it."""
    joint = table.alias()
    return select(table.c.id, joint.c.id, joint.c.name).where(
        table.c.id.in_(bindparam("ids", expanding=True)),
        joint.c.id == func.coalesce(table.c.merged_into, table.c.id),
    )

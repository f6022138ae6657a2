"""Agents' sessions. In `entries`, `position` is when one was updated, and `retired` whether it has ended."""

import json
from collections.abc import Sequence
from typing import Any

from msgspec.structs import replace
from sqlalchemy import (
    ColumnElement,
    Connection,
    Executable,
    Select,
    bindparam,
    exists,
    func,
    or_,
    select,
    text,
)

from wherewasi.model.entries import Revision
from wherewasi.model.places import Place
from wherewasi.model.sessions import SESSION, Session
from wherewasi.store import journal
from wherewasi.store.schema import IS_OPEN_SESSION, IS_SESSION, branches, entries, revisions

# Each sort is counted apart, so that no number of other sessions can push out a plan or an open item.
_MOST_OF_ANY_SORT = 30
_MOST_WRITTEN = 15
_MOST_WITH_STEPS = 50
_MOST_WITH_OPEN_ITEMS = 100


def save(connection: Connection, session: Session, now: float) -> None:
    details = {"project_id": session.project_id, "at": session.started_at, "body": session.body(), "now": now}
    journal.put(connection, session.id, kind=SESSION, **details)  # type: ignore[arg-type]


def with_id(connection: Connection, entry_id: str) -> Session | None:
    return next(iter(_load(connection, _WITH_ID, entry=entry_id)), None)


def newest(connection: Connection, project_id: str, most: int) -> list[Session]:
    """By when they started."""
    return _load(connection, _NEWEST, project=project_id, most=most)


def updated_after(connection: Connection, project_id: str, moment: float, most: int) -> list[Session]:
    return _load(connection, _UPDATED_AFTER, project=project_id, moment=moment, most=most)


def left_open(connection: Connection, project_id: str, before: float, most: int) -> list[Session]:
    return _load(connection, _LEFT_OPEN, project=project_id, moment=before, most=most)


def at_place(connection: Connection, place: Place, updated_since: float = 0) -> list[Session]:
    """Return the sessions that still matter on a place's branch, the last updated first."""
    worktree = None if place.branch.name else str(place.checkout.path)
    return _of_branch(connection, place.checkout.project.id, place.branch.id, worktree, updated_since)


def beside(connection: Connection, session: Session) -> list[Session]:
    """Return the other sessions that still matter on a session's branch, the last updated first."""
    project_id = session.project_id or ""
    if session.branch_id is None:
        found = in_project(connection, project_id)
    else:
        found = _of_branch(
            connection, project_id, session.branch_id, None if session.branch else session.worktree
        )
    return [each for each in found if each.id != session.id]


def in_project(connection: Connection, project_id: str) -> list[Session]:
    """Return the sessions that still matter on any branch, the last updated first."""
    return _that_matter(connection, _IDS_IN_PROJECT, project=project_id)


def last_written(connection: Connection, project_id: str, most: int) -> list[Session]:
    """Return those in which an agent itself wrote something, the last updated first."""
    return _load(connection, _LAST_WRITTEN, project=project_id, most=most)


def _of_branch(
    connection: Connection, project_id: str, branch_id: str, worktree: str | None, updated_since: float = 0
) -> list[Session]:
    """`worktree` is for a detached HEAD, on which several worktrees can be at once."""
    found = _that_matter(
        connection, _IDS_ON_BRANCH, project=project_id, branch=branch_id, moment=updated_since
    )
    return [each for each in found if worktree is None or each.worktree in (None, worktree)]


def _that_matter(connection: Connection, queries: Sequence[Executable], **values: object) -> list[Session]:
    """Load the sessions that `_ids_of_each_sort` finds."""
    of_any_sort, *of_other_sorts = queries
    ids = set(connection.scalars(of_any_sort, values))
    if len(ids) == _MOST_OF_ANY_SORT:  # or else these are all there are
        for query in of_other_sorts:
            ids.update(connection.scalars(query, values))
    return _load(connection, _WITH_IDS, entries=list(ids)) if ids else []


def _ids_of_each_sort(*conditions: ColumnElement[bool]) -> list[Executable]:
    ids = _select(*_IN_PROJECT, *conditions).with_only_columns(entries.c.id).order_by(*_LAST_UPDATED)
    return [
        ids.limit(_MOST_OF_ANY_SORT),
        ids.where(_IS_WRITTEN).limit(_MOST_WRITTEN),
        ids.where(_has_any("plan_steps")).limit(_MOST_WITH_STEPS),
        ids.where(_HAS_OPEN_ITEMS).limit(_MOST_WITH_OPEN_ITEMS),
    ]


def _field(name: str) -> ColumnElement[Any]:
    return func.json_extract(revisions.c.body, f"$.{name}")


def _has_any(name: str) -> ColumnElement[bool]:
    return _field(f"{name}[0]").is_not(None)


def _has_one_whose(name: str, field: str, value: str | None) -> ColumnElement[bool]:
    listed = func.json_each(revisions.c.body, f"$.{name}").table_valued("value")
    fits = func.json_extract(listed.c.value, f"$.{field}").is_not_distinct_from(value)
    return _has_any(name) & exists().select_from(listed).where(fits).correlate(revisions)


def _select(*conditions: ColumnElement[bool] | Any) -> Select[*tuple[Any, ...]]:
    joined = entries.join(revisions, revisions.c.id == entries.c.revision_id)
    return (
        select(revisions, entries.c.project_id.label("joint_project")).select_from(joined).where(*conditions)
    )


# As literal text, or SQLite cannot tell that the partial indexes apply.
_IN_PROJECT = (text(f"entries.{IS_SESSION}"), entries.c.project_id == bindparam("project"))
_LAST_UPDATED = (entries.c.position.desc(),)
_WITH_ID = _select(entries.c.id == bindparam("entry"), entries.c.kind == SESSION)
_NEWEST = _select(*_IN_PROJECT).order_by(entries.c.at.desc()).limit(bindparam("most"))
_UPDATED_AFTER = (
    _select(*_IN_PROJECT, entries.c.position >= bindparam("moment"))
    .order_by(*_LAST_UPDATED)
    .limit(bindparam("most"))
)
_LEFT_OPEN = _select(
    text(f"entries.{IS_OPEN_SESSION}"),
    entries.c.project_id == bindparam("project"),
    entries.c.position < bindparam("moment"),
).limit(bindparam("most"))
_BRANCH = _field("branch_id")
_JOINED_BRANCHES = select(branches.c.id).where(
    branches.c.project_id == bindparam("project"), branches.c.merged_into == bindparam("branch")
)
_IS_ON_BRANCH = _BRANCH.is_(None) | (bindparam("branch") == _BRANCH) | _BRANCH.in_(_JOINED_BRANCHES)
_WITH_IDS = _select(entries.c.id.in_(bindparam("entries", expanding=True))).order_by(*_LAST_UPDATED)
_IS_WRITTEN = or_(
    _field("summary").is_not(None),
    *map(_has_any, ("plan_steps", "open_items", "decisions_made", "links", "files_edited")),
)
_LAST_WRITTEN = _select(*_IN_PROJECT, _IS_WRITTEN).order_by(*_LAST_UPDATED).limit(bindparam("most"))
_HAS_OPEN_ITEMS = _has_one_whose("open_items", "resolved_at", None) | _has_one_whose(
    "links", "role", "open_item"
)
_IDS_IN_PROJECT = _ids_of_each_sort()
_IDS_ON_BRANCH = _ids_of_each_sort(entries.c.position > bindparam("moment"), _IS_ON_BRANCH)


def _load(connection: Connection, query: Executable, **values: object) -> list[Session]:
    found = []
    for row in connection.execute(query, values):
        fields = row._asdict() | {"body": json.loads(row.body)}
        project_id = fields.pop("joint_project")
        found.append(replace(Session.from_revision(Revision(**fields)), project_id=project_id))
    return found

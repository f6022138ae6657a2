"""Agents' sessions. In `entries`, `position` is when one was updated, and `retired` whether it has ended."""

import json
from dataclasses import replace
from typing import Any

from sqlalchemy import ColumnElement, Connection, Executable, Select, bindparam, func, select, text

from wherewasi.model.entries import Revision
from wherewasi.model.sessions import SESSION, Session
from wherewasi.store import journal
from wherewasi.store.schema import IS_OPEN_SESSION, IS_SESSION, branches, entries, revisions

_LOOKED_THROUGH_FOR_A_BRANCH = 100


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


def on_branch(connection: Connection, project_id: str, branch_id: str, most: int) -> list[Session]:
    """The last updated first. One that named no branch counts for all."""
    return _load(connection, _ON_BRANCH, project=project_id, branch=branch_id, most=most)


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
_HORIZON = select(entries.c.position).where(*_IN_PROJECT).order_by(*_LAST_UPDATED).correlate(None)
_HORIZON = _HORIZON.offset(_LOOKED_THROUGH_FOR_A_BRANCH).limit(1)
_BRANCH = func.json_extract(revisions.c.body, "$.branch_id")
_JOINED_BRANCHES = select(branches.c.id).where(
    branches.c.project_id == bindparam("project"), branches.c.merged_into == bindparam("branch")
)
_ON_BRANCH = (
    _select(
        *_IN_PROJECT,
        entries.c.position > func.coalesce(_HORIZON.scalar_subquery(), 0),
        _BRANCH.is_(None) | (bindparam("branch") == _BRANCH) | _BRANCH.in_(_JOINED_BRANCHES),
    )
    .order_by(*_LAST_UPDATED)
    .limit(bindparam("most"))
)


def _load(connection: Connection, query: Executable, **values: object) -> list[Session]:
    found = []
    for row in connection.execute(query, values):
        fields = row._asdict() | {"body": json.loads(row.body)}
        project_id = fields.pop("joint_project")
        found.append(replace(Session.from_revision(Revision(**fields)), project_id=project_id))
    return found

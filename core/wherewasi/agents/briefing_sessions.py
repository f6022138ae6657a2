"""Which sessions a briefing is made from: those of its own branch, and a little of the rest."""

import os
from collections.abc import Sequence
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.model.errors import WherewasiError
from wherewasi.model.sessions import Session
from wherewasi.projects.from_folder import CheckoutContext
from wherewasi.store import branches, place_names, sessions

_ELSEWHERE = 15


class BriefedSessions(Struct, frozen=True):
    own: Sequence[Session]
    """Those of the branch. This worktree's come first, and then the last updated."""
    elsewhere: Sequence[Session] = ()
    """The project's latest on other branches, deleted ones too. They give only their decisions."""
    other_branches: Sequence[Session] = ()
    """The last of `elsewhere` on each branch that is still there."""
    worktree: str | None = None


def read_sessions(engine: Engine, project_id: str, found: CheckoutContext | None) -> BriefedSessions:
    """With no checkout to go by, all of the project's sessions count as its own."""
    with engine.store.reading() as connection:
        if found is None:
            return BriefedSessions(
                _with_present_names(connection, sessions.in_project(connection, project_id))
            )
        own = _with_present_names(connection, sessions.at_place(connection, found.place))
        latest = _with_present_names(connection, sessions.last_written(connection, project_id, _ELSEWHERE))
        own_ids = {each.id for each in own}
        elsewhere = [each for each in latest if each.id not in own_ids]
        current_ids = {it.id for it in branches.current_in(connection, project_id)} if elsewhere else set()
        # The others' names have since been given to new branches.
        not_ended = [it for it in elsewhere if branches.follow(connection, it.branch_id or "") in current_ids]
    worktree = str(found.place.checkout.path)
    own.sort(key=lambda each: each.worktree not in (None, worktree))
    return BriefedSessions(own, elsewhere, _last_on_living_branches(found.repository, not_ended), worktree)


def _with_present_names(connection: Connection, found: Sequence[Session]) -> list[Session]:
    """A branch may have been renamed since."""
    names = place_names.branch_names(connection, {each.branch_id for each in found})
    return [replace(each, branch=names.get(each.branch_id) or each.branch) for each in found]


def _last_on_living_branches(repository: Repository, found: Sequence[Session]) -> list[Session]:
    names = _local_branches(repository) if found else set()
    last: dict[str | None, Session] = {}
    for session in found:
        if session.branch in names:
            last.setdefault(session.branch, session)
        elif session.branch is None and session.worktree and os.path.lexists(session.worktree):
            last.setdefault(session.worktree, session)  # a detached HEAD lasts as long as its worktree
    return list(last.values())


def _local_branches(repository: Repository) -> set[str]:
    with suppress(WherewasiError):
        return set(
            repository.git.read("for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads").split("\n")
        )
    return set()

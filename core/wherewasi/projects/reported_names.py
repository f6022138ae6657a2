"""The project and branch that another program reports by name, which may have no repository here."""

import os
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError, NotFoundError, WherewasiError
from wherewasi.model.ids import new_id
from wherewasi.model.places import Branch, Project
from wherewasi.model.remote_snapshots import absolute_folder, reported_name
from wherewasi.projects.from_folder import locate
from wherewasi.projects.from_name import ResolvedProject, resolve_folder, resolve_id, resolve_reported_name
from wherewasi.store import branches, projects, reported_names, repositories
from wherewasi.store.reported_names import Reported


def project_for(engine: Engine, given_name: str, given_folder: str | None) -> ResolvedProject:
    """Find or make the project of this name.

    The folder tells namesakes apart, and links it to a repository.
    """
    name, folder = reported_name(given_name, "project"), absolute_folder(given_folder)
    if folder is None:
        with suppress(NotFoundError):
            return resolve_reported_name(engine, name)
    with engine.store.reading() as connection:
        known = _pair(connection, name, folder)
        settled = known and resolve_id(connection, known.project_id)
    if settled and settled.folder and str(settled.folder) == folder:
        return settled
    here = _repository_at(engine, folder)
    if settled and (here is None or here.project.id == settled.project.id):
        return here or settled
    with engine.store.writing() as connection:
        project_id = _settle(connection, name, folder, here.project if here else None, engine.now())
        return here or resolve_id(connection, project_id)


def project_regardless(engine: Engine, given_name: str, given_folder: str | None) -> ResolvedProject:
    """Do the same for an import, which cannot ask. A name that several projects have gets a new one."""
    name = reported_name(given_name, "project")
    with suppress(InvalidError):
        return project_for(engine, name, given_folder)
    with engine.store.writing() as connection:
        known = _pair(connection, name, None)
        project_id = known.project_id if known else _settle(connection, name, None, None, engine.now())
        return resolve_id(connection, project_id)


def branch_in_git(engine: Engine, resolved: ResolvedProject, name: str) -> tuple[Project, Branch | None]:
    """Ask git which branch has this name now, and whether the folder still holds that project."""
    with suppress(WherewasiError):
        place = locate(engine, resolved.root, name).place
        return place.checkout.project, place.branch
    return resolved.project, None


def branch_named(connection: Connection, project_id: str, name: str, now: float) -> Branch:
    """Find or make the branch of this name. One of that name that git shows later continues it."""
    if (branch := branches.named(connection, project_id, name)) is None:
        branches.save(connection, project_id, branch := Branch(new_id(now), name))
    return branch


def _pair(connection: Connection, name: str, folder: str | None) -> Reported | None:
    return next(
        (it for it in reported_names.every(connection) if (it.name, it.folder) == (name, folder)), None
    )


def _repository_at(engine: Engine, folder: str | None) -> ResolvedProject | None:
    if folder and Path(folder).is_absolute() and os.path.isdir(folder):  # noqa: PTH112 - pathlib's can raise
        with suppress(WherewasiError):
            return resolve_folder(engine, Path(folder))
    return None


def _settle(connection: Connection, name: str, folder: str | None, here: Project | None, now: float) -> str:
    waiting = reported_names.without_repository(connection)
    placed = {each.project_id for each in waiting if each.folder}
    same = [each.project_id for each in waiting if folder and each.folder == folder]
    same += [it.project_id for it in waiting if it.name == name and it.project_id not in placed]
    project_id = here.id if here else _last_known_at(connection, folder) or next(iter(same), None)
    project_id = projects.follow(connection, project_id or projects.create(connection, name, now))
    for other in same:
        projects.unite(connection, other, project_id)
    reported_names.save(connection, Reported(name, folder, project_id))
    return project_id


def _last_known_at(connection: Connection, folder: str | None) -> str | None:
    """Find the project that a folder last held. It may be on a disk that is not mounted now."""
    for clone in repositories.every(connection) if folder else ():
        if any(str(each.path) == folder for each in repositories.checkouts_of(connection, clone.id)):
            return clone.project_id
    return next(
        (it.project_id for it in reported_names.every(connection) if folder and it.folder == folder), None
    )

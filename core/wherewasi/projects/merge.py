"""Joining two projects at the user's word, where nothing showed them to be one."""

import os
from pathlib import Path

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import short_id
from wherewasi.model.places import Project
from wherewasi.model.remote_snapshots import absolute_folder
from wherewasi.model.text import one_line, shorten
from wherewasi.projects.from_name import resolve_id, resolve_name
from wherewasi.store import projects, read_all, reported_names


class Merged(Struct, frozen=True):
    merged: Project
    into: Project
    entries: int
    """How many came over."""


def merge_projects(engine: Engine, folder: Path, one: str, into: str, force: bool = False) -> Merged:
    """Join two projects.

    Each is a name, an id, or a path from `folder`. The two may have one name, as after an import.
    """
    kept = _find(engine, folder, into, besides=None)
    merged = _find(engine, folder, one, besides=kept)
    with engine.store.writing() as connection:
        source, goal = (resolve_id(connection, projects.follow(connection, it.id)) for it in (merged, kept))
        if source.project == goal.project:
            raise InvalidError(
                f"Both names lead to the same project, {goal.project.name}.", "There is nothing to merge."
            )
        if source.folder and not force:
            raise InvalidError(
                f"{source.project.name} has a repository of its own, at {source.folder}.",
                "A merge cannot be undone. Name the project that has none first, or add --force.",
            )
        entries = read_all.entry_count(connection, source.project.id)
        projects.join(connection, source.project.id, goal.project.id)
    return Merged(source.project, goal.project, entries)


def _find(engine: Engine, folder: Path, wanted: str, besides: Project | None) -> Project:
    with engine.store.reading() as connection:
        found = _called(connection, wanted)
        found = [each for each in found if each != besides] or found
        if len(found) > 1:
            choices = ", ".join(_described(connection, each) for each in found)
            raise InvalidError(
                f"More than one project is known as “{shorten(one_line(wanted), 200)}”.",
                f"Give one's id or folder: {choices}.",
            )
    if found:
        return found[0]
    path = folder / os.path.expanduser(wanted)  # noqa: PTH111 - pathlib's can raise
    is_folder = wanted and os.path.isdir(path)  # noqa: PTH112 - likewise
    return resolve_name(engine, str(path) if is_folder else wanted).project


def _called(connection: Connection, wanted: str) -> list[Project]:
    """Find the project that the user means. A folder that one was reported from need not exist here."""
    path, name = absolute_folder(wanted), wanted.casefold()
    seen_there = {
        each.project_id for each in reported_names.every(connection) if path and each.folder == path
    }
    return [
        each
        for each in projects.every(connection)
        if each.id in seen_there or name in (each.name.casefold(), each.id, short_id(each.id))
    ]


def _described(connection: Connection, project: Project) -> str:
    seen = (each.folder for each in reported_names.every(connection) if each.project_id == project.id)
    folder = resolve_id(connection, project.id).folder or next(filter(None, seen), "no folder")
    return f"{short_id(project.id)} ({folder})"

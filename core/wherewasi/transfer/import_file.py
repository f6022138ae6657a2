"""Importing a file. An export or plain lines are checked whole before any of it is written."""

import os
from collections.abc import Iterable
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.git.default_branch import branch_names
from wherewasi.git.repository import Repository
from wherewasi.model.entries import FORGET
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.projects import watch
from wherewasi.projects.from_folder import locate
from wherewasi.store import erasure
from wherewasi.transfer.database_copy import private_copy
from wherewasi.transfer.export_merge import restore
from wherewasi.transfer.export_reader import Archive, is_export, read_archive
from wherewasi.transfer.import_result import Imported
from wherewasi.transfer.json_lines import Line, Progress, Source, open_source, read_lines
from wherewasi.transfer.plain_lines import read_plain
from wherewasi.transfer.save_plain_lines import file_lines


def import_path(engine: Engine, folder: Path, path: Path, progress: Progress = lambda *_: None) -> Imported:
    """As `import_from`, where `path` may also be a folder of br8n's."""
    if os.path.isdir(path):  # noqa: PTH112 - pathlib's can raise
        from wherewasi.transfer.br8n.import_all import import_folder

        return import_folder(engine, path, progress)
    with open_source(path) as source:
        return import_from(engine, folder, source, progress)


def import_from(
    engine: Engine, folder: Path, source: Source, progress: Progress = lambda *_: None
) -> Imported:
    """Only plain lines need `folder` to be in a repository."""
    if source.is_database:
        return _import_database(engine, folder, source, progress)
    with closing(read_lines(source, progress)) as lines:
        if (first := next(lines, None)) is None:
            return Imported()
        if is_export(first):
            return _import_export(engine, source, read_archive(source, first, lines))
        return _import_plain(engine, folder, source, chain([first], lines))


def _import_database(engine: Engine, folder: Path, source: Source, progress: Progress) -> Imported:
    from wherewasi.transfer import backups
    from wherewasi.transfer.br8n import import_all

    with private_copy(source) as copy:
        if not backups.is_journal(copy):
            return import_all.import_database(engine, source, copy, progress)
        export, watched = backups.export_of(engine, source, copy, progress)
        with open_source(export) as lines:
            imported = import_from(engine, folder, replace(lines, name=source.name), progress)
    # One who has chosen what to watch here has the last word.
    for root in () if watch.watched_checkouts(engine) else watched:
        with suppress(WherewasiError):
            if (root / ".git").exists():
                watch.watch(engine, root)
    return imported


def _import_export(engine: Engine, source: Source, archive: Archive) -> Imported:
    merged = restore(engine.store, source, archive, engine.now())
    erasure.finish(engine.store)
    offered = {each.head.entry_id for each in archive.revisions.values() if each.head.action != FORGET}
    skipped = max(len(offered) - merged.added - merged.revised, 0)
    return Imported(merged.added, skipped, merged.revised, merged.erased)


def _import_plain(engine: Engine, folder: Path, source: Source, given: Iterable[Line]) -> Imported:
    repository = Repository.at(folder)
    lines = []
    for line in given:
        with source.blaming(line.number):
            if is_export(line):
                raise InvalidError("An export starts here, after plain lines.", "Import each file apart.")
            lines.append(read_plain(line.fields))
    place = locate(engine, folder).place
    names = {line.branch for line in lines if line.branch}
    in_git = {
        name: locate(engine, folder, name).place.branch
        for name in names.intersection(branch_names(repository) if names else ())
    }
    count = file_lines(engine.store, lines, place, in_git, engine.now())
    unread = {name for line in lines for name in line.extras.get("attributes", ())}
    return Imported(count, len(lines) - count, unread_fields=tuple(sorted(unread)))

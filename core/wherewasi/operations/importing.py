"""Importing an export or plain lines: the whole file is checked, and then written in one transaction."""

from collections.abc import Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.errors import InvalidError
from wherewasi.git.branches import branch_names
from wherewasi.git.repository import Repository
from wherewasi.model.entries import FORGET
from wherewasi.operations.locating import locate
from wherewasi.store import erasure
from wherewasi.transfer.archive import Archive, is_export, read_archive
from wherewasi.transfer.filing import file_lines
from wherewasi.transfer.plain import read_plain
from wherewasi.transfer.reading import Line, Progress, Source, read_lines
from wherewasi.transfer.restoring import restore


@dataclass(frozen=True)
class Imported:
    count: int = 0
    """Entries that were not here before."""
    skipped: int = 0
    """Those that were here already, or had been forgotten."""
    revised: int = 0
    erased: int = 0
    unread_fields: tuple[str, ...] = ()
    """Fields of plain lines that mean nothing here, and are kept as attributes."""


def import_from(
    engine: Engine, folder: Path, source: Source, progress: Progress = lambda *_: None
) -> Imported:
    """Only plain lines need `folder` to be in a repository."""
    if source.is_database:
        raise InvalidError(
            f"{source.name} is an SQLite database, which this release cannot import.",
            "Give JSON Lines. For a wherewasi journal, run `wherewasi export FILE` where it is in use.",
        )
    with closing(read_lines(source, progress)) as lines:
        if (first := next(lines, None)) is None:
            return Imported()
        if is_export(first):
            return _import_export(engine, source, read_archive(source, first, lines))
        return _import_plain(engine, folder, source, chain([first], lines))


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

"""Exporting the journal: as JSON Lines that `import` reads back, or as Markdown for a notes app."""

import errno
import os
from functools import partial
from pathlib import Path
from typing import IO

from wherewasi.engine import Engine
from wherewasi.projects.from_folder import locate
from wherewasi.store import compare_copy, journal, read_all
from wherewasi.system.atomic_write import explained
from wherewasi.system.home_files import refuse_own_files
from wherewasi.transfer.earlier_copies import check_export
from wherewasi.transfer.export_writer import write_export
from wherewasi.transfer.json_lines import Progress
from wherewasi.transfer.markdown.folder import Published, Vault
from wherewasi.transfer.markdown.pages import every_page
from wherewasi.transfer.safe_replace import draft_for


def export_file(
    engine: Engine,
    path: Path,
    only: Path | None = None,
    progress: Progress = lambda *_: None,
    force: bool = False,
) -> int:
    """Write an export and return its number of entries. `only` is a folder in the one project to export."""
    project_id = _project_at(engine, only)
    with explained(path), engine.store.reading() as connection:
        refuse_own_files(engine.home, path)
        if path.is_dir():
            raise IsADirectoryError(errno.EISDIR, os.strerror(errno.EISDIR))
        if path.is_fifo() or path.is_char_device():  # these hold nothing, and are written to as they are
            with path.open("wb") as stream:
                return write_export(connection, project_id, stream, progress)
        check = partial(check_export, connection, project_id)
        with draft_for(path, check, force) as draft, draft.open("wb") as file:
            return write_export(connection, project_id, file, progress)


def export_stream(engine: Engine, file: IO[bytes], only: Path | None = None) -> int:
    project_id = _project_at(engine, only)
    with explained("the export"), engine.store.reading() as connection:
        count = write_export(connection, project_id, file, lambda *_: None)
        file.flush()
    return count


def export_markdown(
    engine: Engine, folder: Path, only: Path | None = None, progress: Progress = lambda *_: None
) -> Published:
    project_id = _project_at(engine, only)
    with explained(folder), engine.store.reading() as connection:
        total = read_all.entry_count(connection, project_id)
        vault = Vault(folder, journal.machine_id(connection), compare_copy.machine_ids(connection))
        for page in every_page(connection, project_id):
            vault.publish(page)
            progress("Writing pages", vault.published.count, total)
        project_ids = read_all.project_ids(connection, project_id) if project_id else None
        vault.remove_stale(project_ids, partial(compare_copy.is_forgotten, connection))
    return vault.published


def _project_at(engine: Engine, folder: Path | None) -> str | None:
    return locate(engine, folder).place.checkout.project.id if folder else None

"""Which of a snapshot's files to open again, and where their lines are now."""

import os
from collections.abc import Sequence

from msgspec import Struct

from wherewasi.capture.editor_context import read_lines
from wherewasi.git.repository import Repository
from wherewasi.git.worktrees import new_paths
from wherewasi.model import limits
from wherewasi.model.anchors import find, follow
from wherewasi.model.cursors import Cursor
from wherewasi.model.snapshots import ChangedFile
from wherewasi.system.paths import stays_inside

_WITHOUT_TABS = 4


class Reopening(Struct, frozen=True):
    """The files to open, at the lines where their cursors are now."""

    cursors: tuple[Cursor, ...]
    remarks: tuple[str, ...]
    """A sentence for each file that was renamed or has gone."""


def worth_opening(files: Sequence[ChangedFile]) -> list[ChangedFile]:
    """Return the editor's own files if it named any, else those at the top of the card."""
    if tabs := [file for file in files if file.tab is not None]:
        return tabs[: limits.REOPENED_FILES]
    return [it for it in files if it.status != "deleted" and not it.is_name_only][:_WITHOUT_TABS]


def find_again(repository: Repository, commit: str | None, files: Sequence[ChangedFile]) -> Reopening:
    """Find each file and line again, after renames and edits since the snapshot's `commit`."""
    missing = {file.path: file for file in files if not _is_here(repository, file.path)}

    def is_alike(old: str, new: str) -> bool:
        return find(missing[old].anchor, 1, read_lines(repository.root / new)) is not None

    moved = new_paths(repository, commit, missing, is_alike) if missing else {}
    cursors, remarks = [], []
    for file in files:
        if not _is_here(repository, path := moved.get(file.path, file.path)):
            remarks.append(f"{file.path} is no longer there.")
            continue
        if path != file.path:
            remarks.append(f"{file.path} is now {path}.")
        lines = read_lines(repository.root / path) if file.anchor else []
        cursors.append(
            Cursor(
                path, follow(file.anchor, file.line, lines) if file.line and lines else file.line, file.column
            )
        )
    return Reopening(tuple(cursors), tuple(remarks))


def _is_here(repository: Repository, path: str) -> bool:
    """Say whether the checkout has this file. An imported snapshot may name any path."""
    return stays_inside(path) and os.path.isfile(repository.root / path)  # noqa: PTH113 - pathlib's fails on a long name

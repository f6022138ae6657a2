"""Positions as editors give them, and which of them belong to a checkout."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from wherewasi.editors.paths_to_checkout import resolve_near
from wherewasi.git.repository import is_submodule
from wherewasi.model import limits
from wherewasi.model.cursors import Cursor
from wherewasi.system.paths import relative_name

_GREATEST_POSITION = 2**31 - 1


class EditorPosition(NamedTuple):
    path: str
    """Absolute."""
    line: int | None = None
    column: int | None = None
    unsaved: bool = False


def line_or_column(value: object) -> int | None:
    """A line or a column, if that is what another program gave."""
    return value if type(value) is int and 0 < value <= _GREATEST_POSITION else None


def path_in(root: Path, path: str) -> str | None:
    """Relative to the checkout, if it is one of its files and not of a repository nested in it."""
    if (real := resolve_near(root, path)) is None or not real.is_relative_to(root):
        return None
    relative = relative_name(real, root)
    if ".git" in relative.split("/") or not os.path.isfile(real):  # noqa: PTH113
        return None
    folder = relative
    while folder := folder.rpartition("/")[0]:
        if os.path.lexists(f"{root}/{folder}/.git") and not is_submodule(root / folder):
            return None
    return relative


def cursors_in(root: Path, positions: Iterable[EditorPosition]) -> tuple[Cursor, ...]:
    found: dict[str, Cursor] = {}
    for position in positions:
        if (path := path_in(root, position.path)) and path not in found:
            line = line_or_column(position.line)
            found[path] = Cursor(
                path, line, line_or_column(position.column) if line else None, position.unsaved
            )
            if len(found) == limits.OPEN_FILES:
                break
    return tuple(found.values())

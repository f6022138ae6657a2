"""One module for each family of editors. Its `read(query)` gives the open files, as `Tabs`."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from msgspec import Struct

from wherewasi.editors.catalog import Editor
from wherewasi.editors.positions import EditorPosition
from wherewasi.editors.processes import Process

LIVE = ("neovim", "emacs")
FROM_FILES = ("vscode", "jetbrains", "zed", "sublime")


class Tabs(NamedTuple):
    """An editor's open files, the active one first."""

    positions: Sequence[EditorPosition] = ()
    saved_at: float | None = None
    """When they were written to its state file. A live answer has no such time."""


class EditorQuery(Struct, frozen=True):
    root: Path
    editor: Editor
    processes: tuple[Process, ...]
    """The editor's, the likeliest first. Never empty."""
    was_seen: bool
    """Whether this run of the editor is known to have had the checkout open."""

    def is_from_this_run(self, written_at: float) -> bool:
        """A project that was last open in an earlier run still has its state on disk."""
        return written_at >= min(each.started_at for each in self.processes) - 1

"""Opening files at their lines, in the editor that was in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wherewasi.errors import UnavailableError
from wherewasi.home import Home
from wherewasi.model.cursors import Cursor


@dataclass(frozen=True)
class Opened:
    editor: str
    """Its name, as a user would say it."""
    run_here: tuple[str, ...] = ()
    """A terminal editor's command, left for a caller that has a terminal to run."""


def open_files(
    home: Home, root: Path, editor: str | None, cursors: Sequence[Cursor], command: str, has_terminal: bool
) -> Opened:
    """The first cursor's file ends up in front. `command` is the `editor.command` setting."""
    raise UnavailableError("No editor was found.", "Set `editor.command` in config.toml.")

"""Where an editor stood: which one it was, its open files, and their cursors."""

from msgspec import Struct

from wherewasi.model.reading import FileRead
from wherewasi.model.values import ComparedInPart


class Cursor(ComparedInPart, frozen=True):
    path: str
    """Relative to the checkout, with `/`."""
    line: int | None = None
    column: int | None = None
    """Both count from 1. The column counts characters."""
    unsaved: bool = False
    """If so, the line may be another than the one of that number on disk."""

    not_compared = ("unsaved",)


class EditorState(ComparedInPart, frozen=True):
    editor: str | None = None
    """A short name that is stored, such as `vscode` or `neovim`."""
    files: tuple[Cursor, ...] = ()
    """The active one first."""
    reads: tuple[FileRead, ...] = ()
    """What the tray has seen the user read, the last first."""
    as_of: float | None = None
    """When the editor had these files, if it did not say so just now: the time of its state file."""

    not_compared = ("as_of",)


class EditorView(Struct, frozen=True):
    """What the tray knows of the window that the user was last in, for a checkout."""

    editor: str | None = None
    pid: int | None = None
    reported: EditorState | None = None
    """From a plugin, which makes it needless to ask the editor."""
    reads: tuple[FileRead, ...] = ()
    """The files that have been in front on this branch, the last first."""

"""Where an editor stood: which one it was, its open files, and their cursors."""

from dataclasses import dataclass, field

from wherewasi.model.reading import FileRead


@dataclass(frozen=True)
class Cursor:
    path: str
    """Relative to the checkout, with `/`."""
    line: int | None = None
    column: int | None = None
    """Both count from 1. The column counts characters."""
    unsaved: bool = field(default=False, compare=False)
    """If so, the line may be another than the one of that number on disk."""


@dataclass(frozen=True)
class EditorState:
    editor: str | None = None
    """A short name that is stored, such as `vscode` or `neovim`."""
    files: tuple[Cursor, ...] = ()
    """The active one first."""
    reads: tuple[FileRead, ...] = ()
    """What the tray has seen the user read, the last first."""
    as_of: float | None = field(default=None, compare=False)
    """When the editor had these files, if it did not say so just now: the time of its state file."""


@dataclass(frozen=True)
class EditorView:
    """What the tray knows of the window that the user was last in, for a checkout."""

    editor: str | None = None
    pid: int | None = None
    reported: EditorState | None = None
    """From a plugin, which makes it needless to ask the editor."""
    reads: tuple[FileRead, ...] = ()
    """The files that have been in front on this branch, the last first."""

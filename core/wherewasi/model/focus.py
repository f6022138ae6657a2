"""Where the keyboard is, with all that is private about the window already dropped."""

from enum import Enum, auto
from pathlib import Path

from wherewasi.model.places import Checkout
from wherewasi.model.values import ComparedInPart


class FocusKind(Enum):
    WORK = auto()
    """An editor or terminal in a watched checkout."""
    UNWATCHED_REPOSITORY = auto()
    CALL = auto()
    ELSEWHERE = auto()
    UNKNOWN = auto()
    """Says nothing either way, so it is no absence."""


class Focus(ComparedInPart, frozen=True):
    whereabouts: FocusKind
    checkout: Checkout | None = None
    file: str | None = None
    """Relative to the checkout."""
    unwatched_root: Path | None = None
    in_terminal: bool = False
    fullscreen: bool = False
    editor: str | None = None
    """Its short name, such as `vscode`. None for a plain shell."""
    pid: int | None = None
    """The editor's process, if it is on this machine."""
    program: str | None = None
    """The path that the editor runs from, if that tells which it is."""
    file_given_at: float | None = None
    """If the file is known only from a terminal editor's arguments, when that editor was started."""

    not_compared = ("file_given_at",)

"""Where the user's work is now, and how much more came after their note."""

from msgspec import Struct

from wherewasi.model.json_output import NotInJson

NONE = "none"
PRESENT = "present"
COMMITTED = "committed"
STASHED = "stashed"
DISCARDED = "discarded"
OVERWRITTEN = "overwritten"
"""A way for one file's changes to be lost, in which it still has others. It is no state of the work."""


class Work(Struct, frozen=True):
    state: str = NONE
    ref: str | None = None
    """If stashed, the stash's name. If discarded, the id of the snapshot that has it."""
    files: int = 0
    """How many files are stashed or discarded."""
    elsewhere: str | None = None
    """Where it went if it has left this branch's checkout, as in `on fix/tax`."""
    stash_commit: NotInJson[str | None] = None
    paths: NotInJson[tuple[str, ...]] = ()
    """The files that were discarded."""


class WorkSince(Struct, frozen=True):
    commits: int = 0
    undone_commits: int = 0
    lines: int = 0
    unread_files: int = 0
    """Changed files that have no lines to count, such as binary ones."""

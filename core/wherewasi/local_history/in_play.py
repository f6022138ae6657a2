"""What is worth watching in a checkout, as of its last reading."""

from collections.abc import Mapping
from posixpath import dirname

from msgspec import Struct

from wherewasi.git.changed_files import Edit, is_editors_own
from wherewasi.git.stamps import Stamp
from wherewasi.model.data_files import could_be_data


class InPlay(Struct, frozen=True):
    files: tuple[str, ...] = ()
    """Those that are open or changed, the likeliest to be saved first."""
    stamps: Mapping[str, Stamp] = {}
    """Of the changed ones."""
    unread: frozenset[str] = frozenset()
    """Files and folders that no version is made of, such as ignored ones and logs."""
    tracked: bytes | None = None
    """The paths for a sweep, from `list_tracked`."""
    read_at: float = 0
    """When the whole worktree was last read."""
    has_new_versions: bool = False
    has_doubts: bool = False
    """Some work may have vanished, and `Keeper.settle` will tell."""

    def is_worth_reading(self, path: str) -> bool:
        if is_editors_own(path):
            return False
        if path in self.stamps:
            return True
        while path and path not in self.unread:
            path = dirname(path)
        return not path


def stays_unread(edit: Edit) -> bool:
    """Say whether saving a file again is no reason to look. Source code that is binary now may be mended."""
    if edit.file.left_out in ("binary", "data"):
        return could_be_data(edit.file.path)
    return edit.file.is_name_only

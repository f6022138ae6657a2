"""Telling a file's changes that were taken from the user, from those that they edited or undid themselves."""

import re
import time
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct, field

from wherewasi.card.work.changes import FileChange
from wherewasi.git.changed_files import Edit
from wherewasi.model.masking.mask import MASK
from wherewasi.model.patches import changed_lines
from wherewasi.model.work import DISCARDED, OVERWRITTEN

_WORD = re.compile(r"\w+")
# A version number that was replaced by the next is no loss.
_FEWEST_WORDS = 3
_TYPING_SECONDS = 5
_NEARLY_ALL = 0.8


class Witness(Struct, frozen=True):
    """What the desktop saw as files were written."""

    is_attended: bool = False
    """The user is at work in this checkout."""
    idle_seconds: float = 0
    focused_file: str | None = None
    watched_folders: Collection[str] = ()
    deleted_at: Mapping[str, float] = {}
    """When files in those folders were last deleted, as git does before it writes one."""
    at: float = field(default_factory=time.time)
    """By the clock that dates files."""

    @property
    def input_at(self) -> float:
        return self.at - self.idle_seconds

    @property
    def is_typing(self) -> bool:
        return self.idle_seconds < _TYPING_SECONDS


class Rewrite(Struct, frozen=True, kw_only=True):
    """A changed file, before and after something wrote it."""

    before: Edit
    after: Edit | None
    """None if it is no longer changed."""
    text: str | None
    """What is on disk now. None if the file has gone."""
    added_elsewhere: Sequence[set[str]]
    """The lines that each of the other changed files adds now."""
    is_by_git: bool
    is_saved_by_key: bool
    was_typed: bool
    """The user was at the keyboard for some of the changes."""
    was_overwritten: bool
    """The changes themselves came by overwriting the file."""


def may_be_lost(before: Edit, after: Edit | None) -> bool:
    """Say whether a file's new patch lacks enough of its last to be judged. This runs at every save."""
    was_emptied = before.file.status == "deleted" or " +0,0 @@" in before.patch
    if not before.is_whole or before.is_by_machine or was_emptied:
        return False
    if after is None or after.file.status == "deleted":
        return True
    if after.patch == before.patch:
        return False
    old, new = _change(before), _change(after)
    return not old.is_in(new.bare_lines) or old.has_more_than(new)


def kind_of_loss(rewrite: Rewrite, witness: Witness) -> str | None:
    """Return `discarded` or `overwritten`, or None for an ordinary edit. The work may yet be in a stash."""
    mine = {line for line in added_lines(rewrite.before) if _WORD.search(line) and MASK not in line}
    if mine and any(len(mine & lines) >= _NEARLY_ALL * len(mine) for lines in rewrite.added_elsewhere):
        return None  # they were copied there first
    if rewrite.text is None:
        return DISCARDED
    if rewrite.is_by_git:
        # `git checkout -- FILE` leaves what was staged.
        is_partial = rewrite.after and _change(rewrite.before).has_more_than(_change(rewrite.after))
        return OVERWRITTEN if is_partial else DISCARDED
    on_disk = [line.strip() for line in rewrite.text.splitlines()]
    if rewrite.is_saved_by_key or not mine or 2 * len(mine.intersection(on_disk)) >= len(mine):
        return None
    new_lines = added_lines(rewrite.after) - added_lines(rewrite.before) if rewrite.after else set()
    # Undoing all that was typed into a new file empties it too.
    may_be_undone = rewrite.after is None or (rewrite.before.file.is_new and witness.is_typing)
    is_emptied = not any(on_disk) and not may_be_undone
    if (new_lines or is_emptied) and _is_another_file(rewrite, on_disk, new_lines, mine):
        # A generator writes its file anew each time, and an undo puts the old one back.
        return None if rewrite.was_overwritten else OVERWRITTEN
    if witness.is_typing or not rewrite.was_typed:
        return None
    # An editor may save an undo some time after the last key. An undo adds no lines, though.
    return DISCARDED if new_lines or not witness.is_attended else None


def _is_another_file(rewrite: Rewrite, on_disk: list[str], new_lines: set[str], mine: set[str]) -> bool:
    """Say whether most of the file's lines were replaced, and not merely formatted."""
    before, after = rewrite.before.file, rewrite.after.file if rewrite.after else rewrite.before.file
    old_length = len(on_disk) - (after.added - after.removed) + (before.added - before.removed)
    kept = sum(bool(line) and line not in new_lines for line in on_disk)
    words = {word for line in mine for word in _WORD.findall(line)}
    lost_words = words - set(_WORD.findall(rewrite.text or ""))
    return 2 * kept < old_length and len(lost_words) >= max(_FEWEST_WORDS, len(words) / 4)


def _change(edit: Edit) -> FileChange:
    return FileChange(edit.file, tuple(changed_lines(edit.patch)))


def added_lines(edit: Edit) -> set[str]:
    """Return the lines that an edit adds, without their indentation."""
    return {line[1:] for line in _change(edit).bare_lines if line.startswith("+")}

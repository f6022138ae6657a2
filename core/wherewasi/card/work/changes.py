"""A piece of work as the lines that it changes in each file, so that two can be compared by content."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from difflib import SequenceMatcher
from functools import cached_property

from msgspec import Struct

from wherewasi.git.changed_files import Edit, fold_floods
from wherewasi.model.coverage import MANY_LINES
from wherewasi.model.patches import ChangedLine, by_path, changed_lines
from wherewasi.model.snapshots import ChangedFile, Snapshot

_WORD = re.compile(r"\w+")
_MOST_WORDS = 0.8


class FileChange(Struct, frozen=True, dict=True):
    file: ChangedFile
    lines: tuple[ChangedLine, ...] = ()

    @property
    def texts(self) -> list[str]:
        return [line.text for line in self.lines]

    def parts(self) -> list["FileChange"]:
        """Split it into its separate edits."""
        runs: list[list[ChangedLine]] = []
        for line in self.lines:
            if not runs or line.old_number > runs[-1][-1].old_number + (runs[-1][-1].text[0] == "-"):
                runs.append([])
            runs[-1].append(line)
        return [FileChange(self.file, tuple(run)) for run in runs]

    @cached_property
    def bare_lines(self) -> set[str]:
        """Return its lines without their indentation, which a formatter or a move may change."""
        return {bare(line.text) for line in self.lines}

    def is_in(self, bare_lines: Collection[str]) -> bool:
        """Say whether other changed lines hold at least half of what this one added, or else removed."""
        added = {text for text in self.bare_lines if text[0] == "+" and _WORD.search(text)}
        wanted = added or self.bare_lines
        return 2 * sum(text in bare_lines for text in wanted) >= len(wanted)

    def has_more_than(self, other: "FileChange") -> bool:
        """Say whether another change is this one with some of its lines taken back, and none put in."""
        return other.bare_lines < self.bare_lines

    def is_reworded_in(self, other: "FileChange") -> bool:
        """Say whether another change adds nearly all the words that this one does."""
        return bool(self._words) and len(self._words & other._words) >= _MOST_WORDS * len(self._words)

    def lines_in_its_place(self, others: Iterable["FileChange"]) -> int:
        """Count the lines of the edits to the same old file that are in its place, as a new try would be."""
        return sum(len(other.lines) for other in others if not self._places.isdisjoint(other._places))

    @cached_property
    def _words(self) -> set[str]:
        return {word for line in self.lines if line.text[0] == "+" for word in _WORD.findall(line.text)}

    @cached_property
    def _places(self) -> set[tuple[int, str]]:
        return {(line.old_number, line.text[0]) for line in self.lines}


def bare(changed_line: str) -> str:
    return changed_line[0] + changed_line[1:].strip()


Changes = Mapping[str, FileChange]
"""By path."""


def changes_of_edits(edits: Iterable[Edit]) -> Changes:
    """Leave out a file that is listed with no known change, as when a staged edit was undone."""
    changed = (
        edit
        for edit in fold_floods(list(edits))
        if edit.patch or (edit.file.left_out and not edit.file.unverified)
    )
    return {edit.file.path: FileChange(edit.file, tuple(changed_lines(edit.patch))) for edit in changed}


def changes_of_snapshot(snapshot: Snapshot, diff: str) -> Changes:
    patches = by_path(diff, snapshot.files)
    return {
        file.path: FileChange(file, tuple(changed_lines(patches.get(file.path, ""))))
        for file in snapshot.files
        if file.is_uncommitted and not file.unverified and (file.path in patches or file.left_out)
    }


def lines_apart(before: list[str], after: list[str], by_others: Counter[str]) -> int:
    """Count the changed lines that only one of two changes has, without those that others made."""
    if before == after:
        return 0
    old, new = Counter(before), Counter(after)
    apart = (old - new).total() + (new - old - by_others).total()
    if apart >= MANY_LINES or by_others:
        return apart
    # The same lines in another order are work too.
    matching = sum(
        block.size
        for block in SequenceMatcher(None, before, after, autojunk=len(after) > 2_000).get_matching_blocks()
    )
    return len(before) + len(after) - 2 * matching

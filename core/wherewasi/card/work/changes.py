"""A piece of work as the lines that it changes in each file, so that two can be compared by content."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property

from wherewasi.git.changed_files import Edit, fold_floods
from wherewasi.model.coverage import MANY_LINES
from wherewasi.model.patches import ChangedLine, by_path, changed_lines
from wherewasi.model.snapshots import ChangedFile, Snapshot


@dataclass(frozen=True)
class FileChange:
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
    def distinct_texts(self) -> set[str]:
        return {line.text for line in self.lines}

    def is_in(self, texts: Collection[str]) -> bool:
        """Say whether other changed lines hold at least half of what this one added, or else removed."""
        wanted = {
            text for text in self.distinct_texts if text[0] == "+" and any(map(str.isalnum, text))
        } or self.distinct_texts
        return 2 * sum(text in texts for text in wanted) >= len(wanted)

    def overlaps(self, places: Collection[tuple[int, str]]) -> bool:
        """Say whether other changes to the same old file are in the same place, as a later try would be."""
        return any(line.place in places for line in self.lines)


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

"""Rebuilding a file's saved text from its committed text and the snapshot's patch.

The patch is applied by its line numbers, never by looking for its context, so it cannot land elsewhere.
"""

import difflib
import hashlib
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from wherewasi.model.masking.mask import MASK, mask_secrets
from wherewasi.model.text import encode

_HUNK = re.compile(r"^@@ -(\d+)(?:,(\d+))? \+\d+(?:,(\d+))? @@.*\n", re.M)
_NEW_HASH = re.compile(r"^index [0-9a-f]+\.\.([0-9a-f]+)", re.M)
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_LEAST_LIKENESS = 0.6
_MOST_LINES_COMPARED = 200


class PatchMismatchError(Exception):
    """The patch was not made from this text."""


@dataclass
class Rebuilt:
    text: str = ""
    masked_lines: list[int] = field(default_factory=list)
    """The numbers of new lines in which a secret is masked."""
    committed_lines: list[int] = field(default_factory=list)
    """The numbers of lines that stay as they were committed, since their new text is masked."""


@dataclass
class _Change:
    """A run of removed lines, and the lines that were added in their place."""

    start: int
    """The index of the first removed line in the committed text."""
    removed: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)


def rebuild(committed: str, patch: str) -> Rebuilt:
    """Return the saved text. A masked line never takes the place of a real one."""
    lines = _LINE.findall(committed)
    if "\nnew file mode " in patch.partition("\n@@ ")[0]:
        # A file that left the index, or was rewritten after a rename, is stored whole.
        changes = list(_changes_to(lines, [line for change in _changes([], patch) for line in change.added]))
    else:
        changes = list(_changes(lines, patch))
    literal = _apply(lines, changes, masks_are_secrets=False)
    # A file may really hold the word `[masked]`. git's hash of it says so.
    if MASK not in patch or _has_its_hash(literal.text, patch):
        return literal
    return _apply(lines, changes, masks_are_secrets=True)


def whole_hunks(patch: str) -> str:
    """Drop the hunk that a cut went through. Return nothing if that leaves none."""
    hunks = list(_HUNK.finditer(patch))
    if not hunks:
        return ""
    last = hunks[-1]
    marks = Counter(line[0] for line in _LINE.findall(patch, last.end()))
    if (marks[" "] + marks["-"], marks[" "] + marks["+"]) == (int(last[2] or 1), int(last[3] or 1)):
        return patch
    return patch[: last.start()] if len(hunks) > 1 else ""


def _changes(committed: Sequence[str], patch: str) -> Iterator[_Change]:
    hunks = list(_HUNK.finditer(patch))
    ends = [hunk.start() for hunk in hunks[1:]] + [len(patch)]
    index = 0
    for hunk, end in zip(hunks, ends, strict=False):
        # A hunk that removes nothing is numbered by the line before it.
        start = int(hunk[1]) if hunk[2] == "0" else int(hunk[1]) - 1
        if not index <= start <= len(committed):
            raise PatchMismatchError
        index = start
        change = _Change(index)
        for mark, text in _marked_lines(patch[hunk.end() : end]):
            if mark == "+":
                change.added.append(text)
                continue
            if index >= len(committed) or (text != committed[index] and MASK not in text):
                raise PatchMismatchError
            index += 1
            if mark == "-":
                change.removed.append(text)
            else:
                yield change
                change = _Change(index)
        yield change


def _changes_to(committed: Sequence[str], saved: Sequence[str]) -> Iterator[_Change]:
    if not committed or not any(MASK in line for line in saved):
        yield _Change(0, list(committed), list(saved))
        return
    masked = _LINE.findall(mask_secrets("".join(committed)))
    for _, start, end, saved_start, saved_end in difflib.SequenceMatcher(None, masked, saved).get_opcodes():
        yield _Change(start, masked[start:end], list(saved[saved_start:saved_end]))


def _marked_lines(hunk: str) -> list[tuple[str, str]]:
    """Return each line's mark, and its text with the line ending that it has in the file."""
    lines: list[tuple[str, str]] = []
    for line in _LINE.findall(hunk):
        if line[0] == "\\" and lines:  # "\ No newline at end of file"
            mark, text = lines.pop()
            lines.append((mark, text.removesuffix("\n")))
        elif line[0] in "+- ":
            lines.append((line[0], line[1:]))
        else:
            raise PatchMismatchError
    return lines


def _has_its_hash(text: str, patch: str) -> bool:
    found = _NEW_HASH.search(patch)
    raw = encode(text)
    blob = b"blob %d\0%s" % (len(raw), raw)
    return found is not None and any(
        hashlib.new(name, blob).hexdigest().startswith(found[1]) for name in ("sha1", "sha256")
    )


def _apply(committed: Sequence[str], changes: Sequence[_Change], masks_are_secrets: bool) -> Rebuilt:
    rebuilt = Rebuilt()
    moved = _removed_secrets(committed, changes) if masks_are_secrets else {}
    lines: list[str] = []
    done = 0
    for change in changes:
        lines += committed[done : change.start]
        done = change.start + len(change.removed)
        if not masks_are_secrets or not any(MASK in line for line in change.added):
            lines += change.added
            continue
        real = list(committed[change.start : done])
        for line, is_committed in _without_masks(change, real, moved):
            lines.append(line)
            if is_committed:
                rebuilt.committed_lines.append(len(lines))
            elif MASK in line:
                rebuilt.masked_lines.append(len(lines))
    lines += committed[done:]
    # A committed last line that had no ending may now be followed by others.
    ended = [line if line.endswith("\n") else line + "\n" for line in lines[:-1]]
    rebuilt.text = "".join(ended + lines[-1:])
    return rebuilt


def _removed_secrets(committed: Sequence[str], changes: Sequence[_Change]) -> dict[str, list[str]]:
    """Return the real text of the masked lines that were removed, by their masked text without margins."""
    secrets: dict[str, list[str]] = {}
    for change in changes:
        for index, line in enumerate(change.removed, change.start):
            if MASK in line:
                secrets.setdefault(line.strip(), []).append(committed[index])
    return secrets


def _without_masks(change: _Change, real: list[str], moved: dict[str, list[str]]) -> list[tuple[str, bool]]:
    """Return the lines for a change that adds a masked one, each with whether it is a committed line."""
    unused = dict(enumerate(change.removed))
    lines = []
    for line in change.added:
        if MASK not in line:
            lines.append((line, False))
        elif (index := _most_alike(line, unused)) is not None:
            del unused[index]
            lines.append((_in_place_of(line, real[index]), True))
        elif len(namesakes := moved.get(line.strip(), [])) == 1:
            lines.append((_in_place_of(line, namesakes[0]), True))
        elif unused:
            # Which of the removed lines it replaced is not known, so all of them stay.
            return [(each, True) for each in real]
        else:
            lines.append((line, False))
    return lines


def _most_alike(line: str, removed: dict[int, str]) -> int | None:
    """Return the index of the removed line that a masked line is most likely an edit of."""
    same = [index for index, text in removed.items() if text.strip() == line.strip()]
    indexes = (same or list(removed))[:_MOST_LINES_COMPARED]
    # The mask itself would make any two secrets alike.
    texts = [removed[index].replace(MASK, "").strip()[:200] for index in indexes]
    alike = difflib.get_close_matches(line.replace(MASK, "").strip()[:200], texts, 1, _LEAST_LIKENESS)
    return indexes[texts.index(alike[0])] if alike else None


def _in_place_of(masked: str, real: str) -> str:
    """Return the real line with the masked one's indentation and ending, which a move may have changed."""
    return masked[: len(masked) - len(masked.lstrip())] + real.strip() + masked[len(masked.rstrip()) :]

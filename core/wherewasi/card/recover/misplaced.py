"""Noticing that a clean merge has put an edit into a look-alike block.

git matches lines, so when two functions with one body have changed places, it sees only two renames.
"""

from collections import Counter

_Place = tuple[str, ...]
"""The lines that open the blocks around a line, the outermost first."""


def is_misplaced(base: str, saved: str, present: str, merged: str) -> bool:
    """Say whether the merge changed another block than the saved edit did, though that one is still there."""
    present_lines = _lines_by_place(present)
    edited = _changed_places(_lines_by_place(base), _lines_by_place(saved))
    reached = _changed_places(present_lines, _lines_by_place(merged))
    missed = (edited - reached) & {place for place, _ in present_lines}
    return bool(missed and reached - edited)


def _changed_places(before: Counter[tuple[_Place, str]], after: Counter[tuple[_Place, str]]) -> set[_Place]:
    return {place for place, _ in (before - after) + (after - before)}


def _lines_by_place(text: str) -> Counter[tuple[_Place, str]]:
    """Blocks are told by indentation, and by `[section]` lines, which works in most languages."""
    counts = Counter[tuple[_Place, str]]()
    openers: list[tuple[int, str]] = []
    for line in text.split("\n"):
        words = line.strip()
        if not any(character.isalnum() for character in words):
            continue
        is_section = line.startswith("[") and words.endswith("]")
        indent = -1 if is_section else len(line) - len(line.lstrip())
        while openers and openers[-1][0] >= indent:
            openers.pop()
        counts[tuple(opener for _, opener in openers), words] += 1
        openers.append((indent, words))
    return counts

"""A patch as runs of changed lines, and where each run lies in another version of the file."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from msgspec import Struct

from wherewasi.model.patches import hunk_lines
from wherewasi.model.snapshots import SnippetLine
from wherewasi.model.symbols import defined_by, enclosing_symbol

# These bound the time that a card takes, whatever the size of a patch.
_PATCH_CHARS = 40_000
_LINE_CHARS = 300
_CONTEXT = 3
_LONGEST_FUNCTION = 300
_IMPORT = re.compile(r"(?:import|from|use|using|require|#include)\b|.*\brequire\(")


class Run(Struct, frozen=True, dict=True):
    """Changed lines with no unchanged one between them."""

    path: str
    before: Sequence[SnippetLine]
    changed: Sequence[SnippetLine]
    after: Sequence[SnippetLine]

    @cached_property
    def removed(self) -> list[str]:
        return [_stripped(line) for line in self.changed if line.mark == "-"]

    @cached_property
    def added(self) -> list[str]:
        return [_stripped(line) for line in self.changed if line.mark == "+"]

    @property
    def is_imports(self) -> bool:
        """Say whether it changes only imports or blank lines, which any work does along the way."""
        return all(not line or _IMPORT.match(line) for line in (*self.removed, *self.added))

    @property
    def starts_a_definition(self) -> bool:
        """Say whether it puts a new function or type between two others, and so is in neither."""
        code = (line for line in self.added if line and not line.startswith(("@", "#", "/", "*")))
        return not any(self.removed) and defined_by(next(code, "")) is not None


class Span(Struct, frozen=True):
    """The lines that a run replaces. It is empty where the run only adds."""

    start: int
    stop: int
    is_in_a_function: bool

    def distance(self, other: "Span") -> int:
        """Return how many unchanged lines lie between the two."""
        return max(self.start - other.stop, other.start - self.stop, 0)


def runs_of(path: str, patch: str) -> list[Run]:
    groups = groupby(hunk_lines(patch[:_PATCH_CHARS]), key=lambda line: line.mark != " ")
    parts = [[], *(list(lines) for _, lines in groups), []]
    return [
        Run(path, parts[index - 1][-_CONTEXT:], part, parts[index + 1][:_CONTEXT])
        for index, part in enumerate(parts)
        if part and part[0].mark != " "
    ]


class FileMap:
    """One version of a file, on which runs from other versions are placed by their text."""

    def __init__(self, path: str, text: str) -> None:
        self._path, self._lines = path, text.split("\n")
        stripped = [line.strip()[:_LINE_CHARS] for line in self._lines]
        counts = Counter(stripped)
        self._numbers = {line: number for number, line in enumerate(stripped, 1) if counts[line] == 1}

    def place(self, run: Run) -> Span | None:
        """Find a run by the nearest of its old lines that occurs here just once."""
        removed = run.removed
        # Each line comes with how far it is from the run's start.
        landmarks = [
            *enumerate(removed),
            *((-back, _stripped(line)) for back, line in enumerate(reversed(run.before), 1)),
            *((ahead, _stripped(line)) for ahead, line in enumerate(run.after, len(removed))),
        ]
        for offset, line in landmarks:
            if line and line in self._numbers:
                start = max(self._numbers[line] - offset, 1)
                return Span(start, start + len(removed), not run.starts_a_definition)
        return None

    def shared_function(self, one: Span, other: Span) -> str | None:
        """Name the function that holds both spans, if one does."""
        if not (one.is_in_a_function and other.is_in_a_function) or one.distance(other) > _LONGEST_FUNCTION:
            return None
        first, last = sorted(self._line_in(span) for span in (one, other))
        name = enclosing_symbol(self._path, self._lines, first)
        if not name or not name.endswith("()") or name != enclosing_symbol(self._path, self._lines, last):
            return None
        # Two classes may each have a method of that name.
        is_another = any(defined_by(line.strip()[:_LINE_CHARS]) == name for line in self._lines[first:last])
        return None if is_another else name

    @staticmethod
    def _line_in(span: Span) -> int:
        """Added lines go on with what stands above them."""
        return span.start if span.stop > span.start else max(span.start - 1, 1)


def _stripped(line: SnippetLine) -> str:
    return line.text.strip()[:_LINE_CHARS]

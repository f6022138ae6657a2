"""Both sides of a conflict, read from a file that git has marked up."""

import re
from dataclasses import dataclass

from wherewasi.model.text import shorten

_CONTEXT_LINES = 2
_LINE_CHARS = 400
_MARKER = re.compile(r"(<{7}|\|{7}|>{7})(?: .*)?|={7}")


@dataclass(frozen=True)
class Clash:
    """One place where the two sides differ."""

    line: int
    """Where it starts in the merged file, were the user's side kept."""
    before: tuple[str, ...]
    yours: tuple[str, ...]
    theirs: tuple[str, ...]
    after: tuple[str, ...]


@dataclass(frozen=True)
class ConflictSides:
    path: str
    against: str | None
    """The other branch. None where git has stopped in a merge, a rebase or the like."""
    clashes: tuple[Clash, ...] = ()
    remark: str | None = None
    """What the conflict is, if it has no lines to show."""

    @property
    def side_names(self) -> tuple[str, str]:
        # In a rebase the checked-out side is the other branch's.
        return ("Yours", self.against) if self.against else ("Checked out", "Coming in")


def find_clashes(marked_up: str) -> list[Clash]:
    """Return each pair of sides between conflict markers, with the lines around it."""
    kept: list[str] = []
    spans: list[tuple[int, int, list[str]]] = []
    yours: list[str] = []
    theirs: list[str] = []
    target = kept
    for line in marked_up.removesuffix("\n").split("\n"):
        line = line.removesuffix("\r")
        mark = line[0] if _MARKER.fullmatch(line) else None
        if mark == "<" and target is kept:
            yours, theirs = [], []
            target = yours
        elif mark == "|" and target is yours:
            target = []  # the old text, which the user's settings may have git add
        elif mark == "=" and target is not kept and target is not theirs:
            target = theirs
        elif mark == ">" and target is theirs:
            spans.append((len(kept), len(yours), theirs))
            kept += yours
            target = kept
        else:
            target.append(shorten(line.expandtabs(4), _LINE_CHARS))
    return [
        Clash(
            start + 1,
            tuple(kept[max(start - _CONTEXT_LINES, 0) : start]),
            tuple(kept[start : start + count]),
            tuple(their_lines),
            tuple(kept[start + count : start + count + _CONTEXT_LINES]),
        )
        for start, count, their_lines in spans
    ]

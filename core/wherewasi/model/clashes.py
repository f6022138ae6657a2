"""Both sides of a conflict, read from a file that git has marked up."""

import re

from msgspec import Struct

from wherewasi.model.masking.mask import MASK, mask_secrets
from wherewasi.model.text import shorten

_CONTEXT_LINES = 2
_LINE_CHARS = 400
_MARKER = re.compile(r"(<{7}|\|{7}|>{7})(?: .*)?|={7}")
# After `|` comes the old text, which the user's settings may have git add.
_NEXT_MARKERS = {">": "<", "<": "|=", "|": "=", "=": ">"}


class Clash(Struct, frozen=True):
    """One place where the two sides differ."""

    line: int
    """Where it starts in the merged file, were the user's side kept."""
    before: tuple[str, ...]
    yours: tuple[str, ...]
    theirs: tuple[str, ...]
    after: tuple[str, ...]


class ConflictSides(Struct, frozen=True):
    path: str
    against: str | None
    """The other branch. None where git has stopped in a merge, a rebase or the like."""
    clashes: tuple[Clash, ...] = ()
    remark: str | None = None
    """What the conflict is, if it has no lines to show."""

    @property
    def side_names(self) -> tuple[str, str]:
        # In a rebase the checked-out side is the other branch's.
        return ("This branch", self.against) if self.against else ("Checked out", "Coming in")


def find_clashes(marked_up: str) -> list[Clash]:
    """Return each pair of sides between conflict markers, with the lines around it, and secrets masked."""
    yours, theirs, spans = _split_sides(marked_up)
    # Each side is masked as a whole file, since a key's middle lines look harmless.
    harmless_yours, harmless_theirs = (
        set(mask_secrets("\n".join(side)).split("\n")) for side in (yours, theirs)
    )
    return [
        Clash(
            line=own.start + 1,
            before=_shown(yours[max(own.start - _CONTEXT_LINES, 0) : own.start], harmless_yours),
            yours=_shown(yours[own], harmless_yours),
            theirs=_shown(theirs[other], harmless_theirs),
            after=_shown(yours[own.stop : own.stop + _CONTEXT_LINES], harmless_yours),
        )
        for own, other in spans
    ]


def _split_sides(marked_up: str) -> tuple[list[str], list[str], list[tuple[slice, slice]]]:
    """Return the file as each side would leave it, and where each clash is in the two."""
    yours: list[str] = []
    theirs: list[str] = []
    spans = []
    last_marker, starts = ">", (0, 0)
    for line in marked_up.removesuffix("\n").split("\n"):
        line = line.removesuffix("\r")
        if _MARKER.fullmatch(line) and line[0] in _NEXT_MARKERS[last_marker]:
            last_marker = line[0]
            if last_marker == "<":
                starts = len(yours), len(theirs)
            elif last_marker == ">":
                spans.append((slice(starts[0], len(yours)), slice(starts[1], len(theirs))))
            continue
        if last_marker in "><":
            yours.append(line)
        if last_marker in ">=":
            theirs.append(line)
    return yours, theirs, spans


def _shown(lines: list[str], harmless: set[str]) -> tuple[str, ...]:
    shown = []
    for line in lines:
        if line not in harmless:
            masked = mask_secrets(line)
            line = masked if masked != line and masked in harmless else MASK
        shown.append(shorten(line.expandtabs(4), _LINE_CHARS))
    return tuple(shown)

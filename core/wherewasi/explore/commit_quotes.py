"""The few lines worth quoting from a commit's message, from its patch, and from a conflict."""

import re
import textwrap
from collections.abc import Sequence

from wherewasi.model.clashes import ConflictSides
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.patches import main_edit
from wherewasi.model.text import shorten

_TRAILER = re.compile(r"^(?:[a-z]+(?:-[a-z]+)+: .*|\(cherry picked from .*|-{3,})$", re.M | re.I)
# A break that the author's editor made, in the middle of a sentence.
_WRAP = re.compile(r"(?<=[^\n]{40})\n(?=[A-Za-z`(\"'])")
_MESSAGE_CHARS = 600
_LINES_A_SIDE = 3
_LINE_CHARS = 120


def message(body: str) -> str:
    return shorten(mask_secrets(_WRAP.sub(" ", _TRAILER.sub("", body[:20_000]).strip())), _MESSAGE_CHARS)


def edit(path: str, patch: str) -> str:
    """The largest change, as it was and as it is. Masked whole, since a key's middle lines look harmless."""
    changed = [it for it in main_edit(mask_secrets(patch)) if it.mark != " " and it.text.strip()]
    sides = [(mark, [it.text for it in changed if it.mark == mark]) for mark in "-+"]
    return f"{path}:{changed[0].number}\n{_side_by_side(sides)}" if changed else ""


def clash(conflict: ConflictSides) -> str:
    """Quote the first place where the two sides of a conflict differ."""
    if not conflict.clashes:
        return ""
    first = conflict.clashes[0]
    mine, theirs = ([line for line in side if line.strip()] for side in (first.yours, first.theirs))
    sides = [("yours: ", mine or ["(removed)"]), ("theirs:", theirs or ["(removed)"])]
    return f"{conflict.path}:{first.line}\n{_side_by_side(sides)}"


def _side_by_side(sides: Sequence[tuple[str, list[str]]]) -> str:
    marks = [mark for mark, lines in sides for _ in lines[:_LINES_A_SIDE]]
    shown = [line.expandtabs(4).rstrip() for _, lines in sides for line in lines[:_LINES_A_SIDE]]
    texts = textwrap.dedent("\n".join(shown)).split("\n")
    return "\n".join(f"{mark} {shorten(text, _LINE_CHARS)}" for mark, text in zip(marks, texts, strict=True))

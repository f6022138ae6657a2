"""The few lines worth quoting from a commit's message, from its patch, and from a conflict."""

import re
import textwrap
from collections.abc import Sequence

from wherewasi.card.relevance.runs import runs_of
from wherewasi.model.clashes import ConflictSides
from wherewasi.model.findings import CONFLICT_OPENING
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import shorten

_TRAILER = re.compile(r"^(?:[a-z]+(?:-[a-z]+)+: .*|\(cherry picked from .*|-{3,})$", re.M | re.I)
# A break that the author's editor made, in the middle of a sentence.
_WRAP = re.compile(r"(?<=[^\n]{40})\n(?=[A-Za-z`(\"'])")
_BULLET = re.compile(r"^[ \t]*[-+*] +", re.M)
_HEADING = re.compile(r"#+ |[-=~]{3,}$")
_MESSAGE_CHARS = 600
_ENTRY_CHARS = 300
_CLASH_LINES_A_SIDE = 4
_DIFF_LINES_A_SIDE = 8
_CONTEXT_LINES = 2
_LINE_CHARS = 120


def message(body: str) -> str:
    """Quote a message without its trailers, and with bullets that cannot be taken for a diff's marks."""
    unwrapped = _WRAP.sub(" ", _TRAILER.sub("", body[:20_000]).strip())
    return shorten(_BULLET.sub("• ", mask_secrets(unwrapped)), _MESSAGE_CHARS)


def edit(path: str, patch: str, line: int | None = None) -> str:
    """Quote the change nearest to a line, or else the largest.

    The patch is masked whole, since a key's middle lines look harmless.
    """
    runs = runs_of(path, mask_secrets(patch))
    runs = [run for run in runs if not run.is_imports] or [
        run for run in runs if any(run.removed + run.added)
    ]
    if not runs:
        return ""
    if line is None:
        run = max(runs, key=lambda each: len(each.changed))
    else:
        run = min(runs, key=lambda each: abs(each.changed[0].number - line))
    sides = [
        (" ", [each.text for each in run.before[-_CONTEXT_LINES:]]),
        *((mark, [each.text for each in run.changed if each.mark == mark]) for mark in "-+"),
        (" ", [each.text for each in run.after[:_CONTEXT_LINES]]),
    ]
    return f"{path}:{run.changed[0].number}\n{_marked(sides, _DIFF_LINES_A_SIDE)}"


def changelog_entry(path: str, patch: str) -> str:
    added = (line for run in runs_of(path, mask_secrets(patch)) for line in run.added)
    lines = [line for line in added if line and not _HEADING.match(line)]
    text = shorten(_BULLET.sub("", "\n".join(lines)).replace("\n", " "), _ENTRY_CHARS)
    return f"{path}: {text}" if text else ""


def clash(path: str, conflict: ConflictSides | None) -> str:
    """Name a conflict, and quote the first place where its two sides differ."""
    if conflict is None or not conflict.clashes:
        return CONFLICT_OPENING + path
    first = conflict.clashes[0]
    mine, theirs = ([line for line in side if line.strip()] for side in (first.yours, first.theirs))
    sides = [("here:  ", mine or ["(removed)"]), ("theirs:", theirs or ["(removed)"])]
    return f"{CONFLICT_OPENING}{path}:{first.line}\n{_marked(sides, _CLASH_LINES_A_SIDE)}"


def _marked(sides: Sequence[tuple[str, list[str]]], most: int) -> str:
    """Put its side's mark before each line. No line is blank, so a quote stays one paragraph."""
    shown: list[tuple[str, str]] = []
    for mark, lines in sides:
        written = [line.expandtabs(4).rstrip() for line in lines if line.strip()]
        if len(written) > most:
            indent = written[most - 1].removesuffix(written[most - 1].lstrip())
            written[most - 1 :] = [f"{indent}… {len(written) - most + 1} more lines"]
        shown += [(mark, line) for line in written]
    texts = textwrap.dedent("\n".join(line for _, line in shown)).split("\n")
    return "\n".join(
        f"{mark} {shorten(text, _LINE_CHARS)}" for (mark, _), text in zip(shown, texts, strict=True)
    )

"""Finding a line again after its file has changed, by short hashes of it and its neighbours."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Sequence

from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import encode

_REACH = 4
_DIGITS = 4
_OWN_WEIGHT = 3
_LEAST_SCORE = 0.5


def anchor_of(lines: Sequence[str], number: int) -> str:
    """Sixteen bits a line: enough to find it in a file, and too few to tell what it says."""
    around = range(number - 1 - _REACH, number + _REACH)
    text = "\n".join(lines[index] if 0 <= index < len(lines) else "" for index in around)
    # Even those bits would help to guess a weak password.
    return "".join(_mark(line) for line in mask_secrets(text).split("\n"))


def follow(anchor: str | None, number: int, lines: Sequence[str]) -> int:
    """Where line `number` is now. With no trace of it left, it keeps its number."""
    return min(max(find(anchor, number, lines) or number, 1), max(len(lines), 1))


def find(anchor: str | None, number: int, lines: Sequence[str]) -> int | None:
    marks = [_mark(line) for line in lines]
    counts, offsets, scores = Counter(marks), defaultdict(list), defaultdict[int, float](float)
    for start in range(0, len(anchor or ""), _DIGITS):
        offsets[(anchor or "")[start : start + _DIGITS]].append(start // _DIGITS - _REACH)
    offsets.pop(_mark(""), None)  # which also stands for the lines beyond a file's ends
    for index, mark in enumerate(marks, 1):
        for offset in offsets.get(mark, ()):
            # A lone bracket says little, and a far neighbour less than a near one.
            weight = 1 - abs(offset) / 10 if offset else _OWN_WEIGHT
            scores[index - offset] += weight / counts[mark]
    best = max(scores, key=lambda it: (round(scores[it], 6), -abs(it - number)), default=number)
    return best if scores[best] >= _LEAST_SCORE else None


def _mark(line: str) -> str:
    return f"{zlib.crc32(encode(line.strip())) & 0xFFFF:04x}"

"""Finding one given text in prose and in diffs, and putting the mask in its place."""

import re
from collections.abc import Iterable, Iterator
from itertools import takewhile

from wherewasi.model import limits
from wherewasi.model.masking.mask import MASK
from wherewasi.model.patches import SECTION

Span = tuple[int, int]

_CUT = "…"
_SHORTEST_CUT_START = 8
_SHORTEST_EXCERPT = 16
_SIDES = ("+ ", "- ")
_NAMES_A_PATH = re.compile(r"^(?:diff --git|---|\+\+\+|(?:rename|copy) (?:from|to)|Binary files) ")
_HUNK_START = re.compile(r"@@+ [^@]*@@+")
_NEW_HASH = re.compile(r"(?<=\.\.)[0-9a-f]+")


class ErasedText:
    """A text to erase. Its case must match, while any run of white space matches any other."""

    def __init__(self, text: str) -> None:
        words = text.split()
        self._flat = " ".join(words)
        self._pattern = re.compile(r"\s+".join(map(re.escape, words)))
        self._lines = {line.strip() for line in text.split("\n")} - {""}
        self.first_word = words[0][:_SHORTEST_CUT_START] if words else ""
        """Prose without this does not hold the text, even cut short."""
        self.longest_words = {max(line.split(), key=len) for line in self._lines} | {self.first_word}
        """A diff with none of these holds no line of the text."""

    @property
    def is_erasable(self) -> bool:
        return len(self._flat) >= limits.SHORTEST_ERASED_CHARS and self._flat not in MASK

    def first_span(self, prose: str) -> Span | None:
        found = self._pattern.search(prose)
        return found.span() if found else None

    def mask(self, prose: str) -> str:
        """Mask the text, and also its start where a limit has cut it short."""
        *cut_pieces, rest = self._pattern.sub(MASK, prose).split(_CUT)
        return _CUT.join([*map(self._mask_cut_start, cut_pieces), rest])

    def mask_excerpt(self, excerpt: str) -> str:
        """Mask each of the text's lines, in what was quoted from something that held all of it."""
        for line in sorted(self._lines, key=len, reverse=True):
            if (part := ErasedText(line)).is_erasable:
                excerpt = part.mask(excerpt)
        return excerpt

    def mask_diff(self, diff: str) -> str:
        """Mask the text in a diff, whose lines and their markers all stay."""
        if not any(word in diff for word in self.longest_words):
            return diff
        return "".join(map(self._mask_patch, SECTION.split(diff)))

    def _mask_cut_start(self, piece: str) -> str:
        start = piece.find(self.first_word, max(0, len(piece) - len(self._flat)))
        while 0 <= start <= len(piece) - _SHORTEST_CUT_START:
            if self._flat.startswith(" ".join(piece[start:].split())):
                return piece[:start] + MASK
            start = piece.find(self.first_word, start + 1)
        return piece

    def _mask_patch(self, patch: str) -> str:
        original = patch.split("\n")
        lines = list(original)
        hunks = _hunks(lines)
        header_end = hunks[0].start - 1 if hunks else len(lines)
        for number in range(header_end):
            # What does not open like a patch was imported from elsewhere, and may be any text.
            opening = _NAMES_A_PATH.match(lines[number])
            if opening or not patch.startswith("diff --git "):
                lines[number] = self._mask_after(lines[number], opening)
        for hunk in hunks:
            heading = lines[hunk.start - 1]
            heading = self._mask_after(heading, _HUNK_START.match(heading))
            # git cuts the line that it quotes there, and leaves no mark.
            lines[hunk.start - 1] = self._mask_cut_start(heading)
            self._mask_hunk(lines, hunk)
        if lines == original:
            return patch
        for number in range(header_end):
            if lines[number].startswith("index "):
                # The hash of the file as it was would let one confirm a guess.
                lines[number] = _NEW_HASH.sub(lambda found: "0" * len(found[0]), lines[number], count=1)
        return "\n".join(lines)

    def _mask_after(self, line: str, opening: re.Match[str] | None) -> str:
        start = opening.end() if opening else 0
        return line[:start] + self.mask(line[start:])

    def _mask_hunk(self, lines: list[str], hunk: range) -> None:
        # Both sides are searched before either is changed, since they share their context lines.
        spans: dict[int, list[Span]] = {}
        for markers in _SIDES:
            side = {number: lines[number] for number in hunk if lines[number].startswith(tuple(markers))}
            for number, span in (*self._spans_in(side), *self._spans_at_edges(side)):
                spans.setdefault(number, []).append(span)
        for number, found in spans.items():
            lines[number] = _masked_at(lines[number], found)
        for number in hunk:
            if not lines[number].startswith(("+", "-", " ", "\\")):
                lines[number] = self.mask(lines[number])

    def _spans_in(self, side: dict[int, str]) -> Iterator[tuple[int, Span]]:
        """Yield the part of each line that a match covers. A match may run over several lines."""
        matches = self._pattern.finditer("\n".join(line[1:] for line in side.values()))
        match = next(matches, None)
        start = 0
        for number, line in side.items():
            end = start + len(line) - 1
            while match and match.start() < end:
                span = (max(match.start(), start) - start + 1, min(match.end(), end) - start + 1)
                yield number, _trimmed(line, span)
                if match.end() > end:
                    break
                match = next(matches, None)
            start = end + 1

    def _spans_at_edges(self, side: dict[int, str]) -> Iterator[tuple[int, Span]]:
        """Yield the text's lines at either end of a hunk, which may show only a part of it."""
        for numbers in (list(side), list(reversed(side))):
            if numbers and side[numbers[0]].startswith(" "):
                run = list(takewhile(lambda number: side[number][1:].strip() in self._lines, numbers))
                if sum(len(side[number][1:].strip()) for number in run) >= _SHORTEST_EXCERPT:
                    yield from ((number, _trimmed(side[number], (1, len(side[number])))) for number in run)


def sides_of(diff: str) -> tuple[str, str]:
    """Return a diff's new lines and its old ones, without their markers."""
    lines = diff.split("\n")
    new, old = ("\n".join(it[1:] for it in lines if it.startswith(tuple(markers))) for markers in _SIDES)
    return new, old


def _hunks(lines: list[str]) -> list[range]:
    """Return the numbers of each hunk's lines, without its heading."""
    headings = [number for number, line in enumerate(lines) if _HUNK_START.match(line)]
    ends = [*headings[1:], len(lines)]
    return [range(heading + 1, end) for heading, end in zip(headings, ends, strict=False)]


def _trimmed(line: str, span: Span) -> Span:
    """Narrow a span so that the line keeps its indent and its carriage return."""
    start, end = span
    covered = line[start:end]
    start += len(covered) - len(covered.lstrip())
    return start, start + len(covered.strip())


def _masked_at(line: str, spans: Iterable[Span]) -> str:
    masked = ""
    done = 0
    for start, end in sorted(spans):
        if start == end:
            continue
        if start >= done:
            masked += line[done:start] + MASK
        done = max(done, end)
    return masked + line[done:]

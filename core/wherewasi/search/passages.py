"""The part of an entry that shows why it was found."""

import re
from collections.abc import Iterator, Sequence
from itertools import islice

from wherewasi.model.search_results import HEADLINE_CHARS, Passage
from wherewasi.model.text import printable, shorten
from wherewasi.search import words
from wherewasi.search.entry_text import Contents, Part, changed_lines
from wherewasi.search.keyword_index import split_passages
from wherewasi.search.keyword_scores import Matched

_SHOWN_CHARS = 240
_LEAD_CHARS = 40
_EXAMINED = 100
# A stem need not start its word, as `copi` does not start `copy`, but all except its last letter does.
_STEM_SLACK = 1
_LEAST_CLUE = 3


def best_passage(contents: Contents, matches: Sequence[Matched], nearest: str | None) -> Passage:
    """`matches` are the terms that this entry has, and `nearest` is its closest passage in meaning."""
    best, most = None, 0.0
    enough = sum(each.rarity for each in matches)
    for part in islice(_likely_parts(contents, matches), _EXAMINED):
        if (weight := _weight(part.text, matches)) > most:
            best, most = part, weight
        if most >= enough * 0.999:
            break
    if best is None:
        best = _nearest_part(contents, nearest)
    return _window(best, matches)


def headline(contents: Contents, matches: Sequence[Matched]) -> Passage:
    text = shorten(" ".join(printable(contents.text[: 2 * HEADLINE_CHARS]).split()), HEADLINE_CHARS)
    return Passage("", text, tuple(_spans(text, matches)))


def _likely_parts(contents: Contents, matches: Sequence[Matched]) -> Iterator[Part]:
    """Reading every line of a large diff into terms would take longer than the search."""
    if not matches:
        return
    terms = [each.term.prefix or each.term.text for each in matches]
    clues = {term[: max(len(term) - _STEM_SLACK, _LEAST_CLUE)] for term in terms}

    def is_likely(text: str) -> bool:
        return any(map(text.lower().replace("_", "").__contains__, clues)) or not text.isascii()

    for part in contents.thoughts:
        yield from (Part(part.label, piece) for piece in split_passages(part.text) if is_likely(piece))
    yield from (part for part in (*contents.names, *contents.details) if is_likely(part.text))
    for path, line in changed_lines(contents.diff):
        if is_likely(text := line.text.strip()[:500]):
            yield Part(f"{path}:{line.number}", f"{line.mark} {text}")


def _nearest_part(contents: Contents, nearest: str | None) -> Part:
    for part in contents.thoughts:
        if nearest and nearest.strip() in part.text:
            return Part(part.label, nearest)
    if nearest and contents.work.startswith(nearest):
        return Part("work", nearest.removeprefix(contents.text).strip() or nearest)
    return contents.thoughts[0] if contents.thoughts else Part("draft", contents.text)


def _weight(text: str, matches: Sequence[Matched]) -> float:
    terms = set(words.terms(text))
    return sum(each.rarity for each in matches if _has(terms, each))


def _has(terms: set[str], matched: Matched) -> bool:
    prefix = matched.term.prefix
    return matched.term.text in terms or bool(prefix and any(term.startswith(prefix) for term in terms))


def _window(part: Part, matches: Sequence[Matched]) -> Passage:
    text = " ".join(printable(part.text[: _SHOWN_CHARS * 10]).split())
    spans = list(_spans(text, matches))
    start = 0
    if len(text) > _SHOWN_CHARS and spans:
        first = max(
            spans, key=lambda span: sum(0 <= other[0] - span[0] < _SHOWN_CHARS / 2 for other in spans)
        )
        lead = max(first[0] - _LEAD_CHARS, 0)
        start = lead and (text.find(" ", lead, first[0]) + 1 or lead)
    opening, end = ("…" if start else ""), start + _SHOWN_CHARS
    shift = len(opening) - start
    shown = tuple((left + shift, right + shift) for left, right in spans if start <= left and right <= end)
    return Passage(part.label, opening + text[start:end] + ("…" if end < len(text) else ""), shown)


def _spans(text: str, matches: Sequence[Matched]) -> Iterator[tuple[int, int]]:
    terms = {each.term.text for each in matches}
    prefixes = tuple(each.term.prefix for each in matches if each.term.prefix)
    pieces = [term for term in terms if words.is_unspaced(term)]
    for found in words.find_words(text):
        if words.is_unspaced(found[0]):
            yield from _runs(found[0], pieces, found.start())
        else:
            word = words.read_word(found[0])
            own = word.parts + word.extras
            if not terms.isdisjoint(own) or (prefixes and any(term.startswith(prefixes) for term in own)):
                yield found.span()


def _runs(text: str, pieces: list[str], offset: int) -> Iterator[tuple[int, int]]:
    """Overlapping pairs of characters, joined."""
    marked = [" "] * len(text)
    for piece in pieces:
        for found in re.finditer(f"(?={re.escape(piece)})", text):
            marked[found.start() : found.start() + len(piece)] = "x" * len(piece)
    return ((offset + run.start(), offset + run.end()) for run in re.finditer("x+", "".join(marked)))

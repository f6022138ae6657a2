"""Choosing the passage of a long text that is closest, in its words, to a subject."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Iterator

from msgspec import Struct

from wherewasi.explore.text.prose import HEADING
from wherewasi.search.telling_terms import shared_terms

PASSAGE_CHARS = 700

_SENTENCE_CHARS = 300
_TRIED_STARTS = 500
_SENTENCE_END = re.compile(r"(?<=[.!?])(?<!e\.g\.)(?<!i\.e\.) (?![a-z])|(?<=[。！？])")
_PIECE = re.compile(rf".{{1,{_SENTENCE_CHARS}}}(?: |$)|.{{{_SENTENCE_CHARS}}}")


class Sentence(Struct, frozen=True):
    text: str
    heading: str
    """Of its section. A heading is a sentence of its own section."""
    line: int


def sentences(prose: str) -> Iterator[Sentence]:
    """A very long one comes in pieces."""
    heading = ""
    for number, line in enumerate(prose.split("\n")):
        if line.startswith(HEADING):
            line = line.removeprefix(HEADING)
            heading = line[:_SENTENCE_CHARS]
        for whole in filter(None, _SENTENCE_END.split(line)):
            pieces = _PIECE.findall(whole) if len(whole) > _SENTENCE_CHARS else (whole,)
            yield from (Sentence(each.strip(), heading, number) for each in pieces)


def best_passage(prose: str, wanted: frozenset[str]) -> str:
    """Whole sentences, from the first that matters. With nothing in common it is the opening."""
    found = list(sentences(prose))
    hits = [shared_terms(wanted, each.text) for each in found]
    # A word that is all over the text does not say where to look.
    spread = Counter(term for each in hits for term in each)
    weights = {term: 1 + 1 / math.sqrt(count) for term, count in spread.items()}

    def score(start: int) -> float:
        near = frozenset[str]().union(*hits[start : _end(found, start)])
        return math.fsum(map(weights.__getitem__, near)) + 0.1 * len(hits[start])

    starts = (index for index, each in enumerate(hits) if each)
    likely = heapq.nlargest(_TRIED_STARTS, starts, key=lambda index: sum(weights[it] for it in hits[index]))
    start = max(sorted(likely), key=score, default=0)
    return _joined(found[start : _end(found, start)])


def _end(found: list[Sentence], start: int) -> int:
    """A passage keeps to one section, so that it never ends on the next one's heading."""
    end, length = start, 0
    while end < len(found) and (length := length + max(len(found[end].text), 20)) <= PASSAGE_CHARS:
        if end > start + 1 and found[end].heading != found[end - 1].heading:
            break
        end += 1
    return end


def _joined(found: list[Sentence]) -> str:
    lines: dict[int, list[str]] = {}
    for each in found:
        lines.setdefault(each.line, []).append(each.text)
    return "\n".join(" ".join(each) for each in lines.values())

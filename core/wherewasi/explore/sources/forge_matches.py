"""Which issues are about the hypothesis, judged here by their words, so that it is sent nowhere."""

import math
import re
from collections.abc import Mapping, Sequence

from msgspec import Struct

from wherewasi.forges.items import Issue
from wherewasi.search import words
from wherewasi.search.query import read_query

# Any hypothesis and any issue may have these.
_EMPTY_TERMS = frozenset(
    words.terms(
        """actually add always bad break broken bug cause change check code error fail failure find fix get go
        guess happen instead issue like likely look make maybe need never new now one perhaps probably
        problem see seem since something sometimes still sure suspect test thing think todo try use want way
        without won work wrong"""
    )
)
_REFERENCE = re.compile(r"https?://\S+|#\d+|\bgh-\d+", re.I)
_SENTENCE_END = re.compile(r"\n|(?<=[.!?]) ")
_READ_CHARS = 4_000
_BODY_WEIGHT = 0.7
_ENOUGH_SHARE = 0.5
_ENOUGH_IN_A_TITLE = 3
_RARE_IN = 3
_SHORTEST_IDENTIFIER = 8


class Match(Struct, frozen=True):
    issue: Issue
    words: tuple[str, ...]
    """As the user wrote them."""
    passage: str
    score: float


class _Text(Struct, frozen=True):
    issue: Issue
    title: frozenset[str]
    sentences: tuple[tuple[str, frozenset[str]], ...]

    def has(self, term: str) -> bool:
        return term in self.title or any(term in terms for _, terms in self.sentences)


def matches(subject: str, bodies: Mapping[Issue, str]) -> list[Match]:
    """The best first. A word counts for less the more of these issues have it."""
    terms = [it for it in read_query(_REFERENCE.sub(" ", subject), 0).terms if it.text not in _EMPTY_TERMS]
    written = {it.text: it.word for it in terms}
    texts = [_read(issue, body) for issue, body in bodies.items()]
    holders = {term: sum(each.has(term) for each in texts) for term in written}
    weights = {
        it.text: 1 / math.log2(2 + max(holders[it.text] - 1, 0) / _RARE_IN)
        for it in terms
        if it.counts and (len(it.text) > 1 or not it.text.isascii())
    }
    rare = {term for term, count in holders.items() if count <= _RARE_IN}
    identifiers = {it.text for it in terms if it.exact and _is_identifier(it.word)} & rare
    found = (_match(each, written, weights, identifiers, rare) for each in texts)
    return sorted(filter(None, found), key=lambda each: -each.score)


def _is_identifier(word: str) -> bool:
    """`PostgreSQL` and `TypeScript` are written like one, but say little."""
    has_three_parts = len(words.read_word(word).parts) > 2
    return len(word) >= _SHORTEST_IDENTIFIER and (has_three_parts or "_" in word or word[0].islower())


def _read(issue: Issue, body: str) -> _Text:
    sentences = tuple((it, frozenset(words.terms(it))) for it in _SENTENCE_END.split(body[:_READ_CHARS]))
    return _Text(issue, frozenset(words.terms(issue.title)), sentences)


def _match(
    text: _Text, written: dict[str, str], weights: dict[str, float], identifiers: set[str], rare: set[str]
) -> Match | None:
    """Only the title and one sentence count: a long report has most words somewhere."""

    def worth(terms: frozenset[str]) -> tuple[bool, float, int]:
        added = sum(weights[each] for each in weights.keys() & terms - text.title)
        return bool(identifiers & terms), added, len(weights.keys() & terms)

    best = max(range(len(text.sentences)), key=lambda index: worth(text.sentences[index][1]))
    in_title, in_body = weights.keys() & text.title, (weights.keys() & text.sentences[best][1]) - text.title
    named = identifiers & (text.title | text.sentences[best][1])
    gained = sum(weights[it] for it in in_title) + _BODY_WEIGHT * sum(weights[it] for it in in_body)
    share = gained / (sum(weights.values()) or 1)
    shared = _words(written, in_title | in_body | named)
    if len(weights) == 1:
        is_close = bool(in_title & rare)
    elif len(set(written.values())) == 1:  # one identifier, or a run of Chinese
        is_close = share >= _BODY_WEIGHT
    else:
        is_close = share >= _ENOUGH_SHARE and len(shared) >= (2 if in_title else 3)
    if not (named or is_close or len(_words(written, in_title & rare)) >= _ENOUGH_IN_A_TITLE):
        return None
    passage = "\n".join(sentence for sentence, _ in text.sentences[best : best + 4])
    return Match(text.issue, tuple(shared), passage, min(share + _ENOUGH_SHARE * bool(named), 1))


def _words(written: dict[str, str], terms: set[str]) -> Sequence[str]:
    return list(dict.fromkeys(word for term, word in written.items() if term in terms))

"""BM25 over FTS5's lists of occurrences.

FTS5's own `bm25()` weighs a word by the whole index, where a search is of one project, and it gives no weight
at all to a word in half of a small journal. Nor could it say which words nothing matched.
"""

import math
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from wherewasi.search.catalog import Catalog, Mask, Places, Scores, numbers
from wherewasi.search.indexing import FIELD_WEIGHTS
from wherewasi.search.query import Query, Term
from wherewasi.store import documents

_SATURATION = 1.2
_LENGTH_EFFECT = 0.6
_SHORTEST_GUESS = 4
_LONGEST_ENDING = 4
_GUESS_WEIGHT = 0.5
_FIELD_WEIGHTS = np.array(FIELD_WEIGHTS, np.float32)


@dataclass(frozen=True)
class Matched:
    term: Term
    """As it was matched, which may be by its start."""
    rarity: float
    places: Places


@dataclass(frozen=True)
class KeywordScores:
    scores: Scores
    covered: Scores
    """The share of the question that each document has, by the rarity of its terms."""
    matches: list[Matched]
    most: float
    """The score of a document of usual length that has each term once."""


def score_keywords(connection: Connection, catalog: Catalog, query: Query, scope: Mask) -> KeywordScores:
    scores, covered = np.zeros(len(scope), np.float32), np.zeros(len(scope), np.float32)
    count = int(scope.sum())
    usual_length = max(float(catalog.length.sum(where=scope)) / max(count, 1), 1)

    def add(places: Places, times: Scores, weight: float) -> float:
        rarity = math.log(1 + (count - len(places) + 0.5) / (len(places) + 0.5))
        damping = _SATURATION * (1 - _LENGTH_EFFECT + _LENGTH_EFFECT * catalog.length[places] / usual_length)
        scores[places] += weight * rarity * times * (_SATURATION + 1) / (times + damping)
        return rarity

    matches = []
    for wanted in query.terms:
        term, places, times = _find(connection, catalog, wanted, scope)
        rarity = add(places, times, 1 if term is wanted else _GUESS_WEIGHT)
        covered[places] += rarity * term.counts
        matches.append(Matched(term, rarity, places))
    for phrase in query.phrases:
        places = np.flatnonzero(catalog.having(documents.with_phrase(connection, phrase)) & scope)
        add(places, np.ones(len(places), np.float32), 1)
    most = sum(each.rarity for each in matches if each.term.counts)
    return KeywordScores(scores, covered / (most or 1), matches, most)


def _find(connection: Connection, catalog: Catalog, term: Term, scope: Mask) -> tuple[Term, Places, Scores]:
    for each in (term, *_guesses(term)):
        listed = [documents.occurrences(connection, each.prefix, as_prefix=True)] if each.prefix else []
        if not (each.prefix and each.text.startswith(each.prefix)):
            listed.append(documents.occurrences(connection, each.text))
        found = numbers(" ".join(listed).strip())
        places = catalog.places(found >> 2)
        inside = scope[places]
        if inside.any():
            distinct, which = np.unique(places[inside], return_inverse=True)
            return each, distinct, np.bincount(which, _FIELD_WEIGHTS[found[inside] & 3]).astype(np.float32)
    return term, np.zeros(0, np.int64), np.zeros(0, np.float32)


def _guesses(term: Term) -> list[Term]:
    """For a word that nothing has: `auth` may be short for a longer one, and `validat` past its stem."""
    if not term.text.isalpha() or len(term.text) < _SHORTEST_GUESS or not term.counts:
        return []
    if not term.prefix:
        return [Term(term.text, term.word, prefix=term.text)] if term.word.lower() == term.text else []
    shortest = max(_SHORTEST_GUESS, len(term.prefix) - _LONGEST_ENDING)
    return [Term(term.prefix[:end], term.word) for end in range(len(term.prefix) - 1, shortest - 1, -1)]

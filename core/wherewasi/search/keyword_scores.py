"""BM25 over FTS5's lists of occurrences.

FTS5's own `bm25()` weighs a word by the whole index, where a search is of one project, and it gives no weight
at all to a word in half of a small journal. Nor could it say which words nothing matched.
"""

import math
from collections.abc import Mapping

import numpy as np
from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.search.catalog import Catalog, Mask, Scores
from wherewasi.search.postings import Places
from wherewasi.search.query import Query, Term
from wherewasi.store import search_documents

_SATURATION = 1.2
_LENGTH_EFFECT = 0.6
_SHORTEST_GUESS = 4
_LONGEST_ENDING = 4
_GUESS_WEIGHT = 0.5


class Matched(Struct, frozen=True):
    term: Term
    """As it was matched, which may be by its start."""
    rarity: float
    places: Places

    def is_in(self, place: int) -> bool:
        index = np.searchsorted(self.places, place)
        return bool(index < len(self.places) and self.places[index] == place)


class KeywordScores(Struct, frozen=True):
    strength: Scores
    """BM25, where a document of usual length that has each term once gets 1."""
    covered: Scores
    """The share of the question that each document has, by the rarity of its terms."""
    exact: Scores
    """The share of the question that each has as whole identifiers or commits."""
    matches: list[Matched]


def score_keywords(
    connection: Connection, catalog: Catalog, query: Query, scope: Mask, past_terms: Mapping[int, set[str]]
) -> KeywordScores:
    """`past_terms` has, for documents searched as they once were, the terms that they had then."""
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
        later = [
            place for place, terms in past_terms.items() if wanted.text not in terms and not wanted.prefix
        ]
        within = scope.copy() if later else scope
        within[later] = False
        term, places, times = _find(connection, catalog, wanted, within)
        rarity = add(places, times, 1 if term is wanted else _GUESS_WEIGHT)
        covered[places] += rarity * term.counts
        matches.append(Matched(term, rarity, places))
    for phrase in query.phrases:
        places = np.flatnonzero(catalog.having(search_documents.with_phrase(connection, phrase)) & scope)
        add(places, np.ones(len(places), np.float32), 1)
    whole = sum(each.rarity for each in matches if each.term.counts) or 1
    return KeywordScores(scores / whole, covered / whole, _exact(matches, len(scope)) / whole, matches)


def _exact(matches: list[Matched], count: int) -> Scores:
    exact = np.zeros(count, np.float32)
    for whole in (each for each in matches if each.term.exact):
        parts = (each for each in matches if each.term.word == whole.term.word and each.term.counts)
        exact[whole.places] += sum(each.rarity for each in parts)
    return exact


def _find(connection: Connection, catalog: Catalog, term: Term, scope: Mask) -> tuple[Term, Places, Scores]:
    for each in (term, *_guesses(term)):
        places, times = catalog.with_term(connection, each.text, each.prefix)
        if (inside := scope[places]).any():
            return each, places[inside], times[inside]
    return term, np.zeros(0, np.int64), np.zeros(0, np.float32)


def _guesses(term: Term) -> list[Term]:
    """For a word that nothing has: `auth` may be short for a longer one, and `validat` past its stem."""
    if not term.text.isalpha() or len(term.text) < _SHORTEST_GUESS or not term.counts:
        return []
    if not term.prefix:
        return [Term(term.text, term.word, prefix=term.text)] if term.word.lower() == term.text else []
    shortest = max(_SHORTEST_GUESS, len(term.prefix) - _LONGEST_ENDING)
    return [Term(term.prefix[:end], term.word) for end in range(len(term.prefix) - 1, shortest - 1, -1)]

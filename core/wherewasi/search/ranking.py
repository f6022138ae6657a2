"""One ranking from words, meaning, the entries written beside each, and the author or time that is named."""

from dataclasses import dataclass

import numpy as np

from wherewasi.model.text import DAY
from wherewasi.search import words
from wherewasi.search.catalog import Catalog, Mask, Places, Scores
from wherewasi.search.keywords import KeywordScores
from wherewasi.search.periods import Period
from wherewasi.search.query import Query
from wherewasi.search.spaces import Space

_COMPARED = 100
_LEAST_RELATEDNESS = 0.25
_NEIGHBOUR_STEPS = ((1, 1.0), (-1, 0.5), (2, 0.5), (-2, 0.25))
_PERIOD_SLACK_SECONDS = 3 * DAY
_RECENT_SECONDS = 90 * DAY


@dataclass(frozen=True)
class Weights:
    """Round numbers, set by hand. Words and meaning each give 0 to 1, and the rest is on that scale."""

    words: float = 1
    meaning: float = 1
    neighbours: float = 0.3
    """The share of an entry's score that passes to the next one, which often goes on from it."""
    sitting: float = 0.3
    """The share of the best score that passes to the rest of its sitting."""
    author: float = 0.5
    period: float = 0.5
    recency: float = 0.05


def rank(
    catalog: Catalog,
    query: Query,
    scope: Mask,
    keywords: KeywordScores,
    cosines: tuple[Space, Scores] | None,
    now: float,
    weights: Weights,
) -> tuple[Places, Scores]:
    """The documents that bear on the question, in no order, and their scores."""
    by_words = _scaled(keywords.scores, 0)
    related = keywords.scores > 0
    own = weights.words * by_words
    if cosines:
        space, best = cosines
        # One that still waits for its vector is taken to mean what its words say.
        own += weights.meaning * np.where(np.isinf(best), by_words / 2, _scaled(best, space.unrelated))
        related |= best > space.unrelated + _LEAST_RELATEDNESS * (space.related - space.unrelated)
    else:
        own += weights.meaning * by_words
    strong = np.flatnonzero(related & (own > 0))
    context = _from_context(catalog, strong, own, weights)
    places = np.flatnonzero(related & scope)
    scores = own[places] + context[places]
    scores += weights.author * _by_named_author(catalog, query)[places]
    if query.period:
        scores += weights.period * nearness(query.period, catalog.at[places])
    scores += weights.recency * np.exp(-np.abs(now - catalog.at[places]) / _RECENT_SECONDS)
    return places, scores + np.abs(scores) * (catalog.weight[places] - 1)


def nearness(period: Period, at: np.ndarray) -> Scores:
    """1 inside it, and falling off outside: people misplace a day, and write things down late."""
    distance = np.full(len(at), np.inf)
    for start, end in period.spans:
        distance = np.minimum(distance, np.maximum(np.maximum(start - at, at - end), 0))
    near: Scores = np.where(distance > 0, 0.6 * np.exp(-distance / _PERIOD_SLACK_SECONDS), 1).astype(
        np.float32
    )
    return near


def _scaled(scores: Scores, least: float) -> Scores:
    """1 for the best and 0 for the hundredth. Fusing by rank would lose how far ahead the best is."""
    ahead = scores[scores > least]
    if not len(ahead):
        return np.zeros(len(scores), np.float32)
    top = ahead.max()
    floor = np.partition(ahead, -_COMPARED)[-_COMPARED] if len(ahead) > _COMPARED else least
    floor = least if floor >= top else floor
    return np.asarray((np.maximum(scores, least) - floor) / (top - floor), np.float32)


def _from_context(catalog: Catalog, strong: Places, own: Scores, weights: Weights) -> Scores:
    sittings, context = catalog.sittings, np.zeros(len(own), np.float32)
    for step, share in _NEIGHBOUR_STEPS:
        givers, takers = sittings.beside(strong, step)
        context[takers] += weights.neighbours * share * own[givers]
    best = np.zeros(len(own) + 1, np.float32)
    np.maximum.at(best, sittings.number[strong], own[strong])
    return context + weights.sitting * best[sittings.number]


def _by_named_author(catalog: Catalog, query: Query) -> Mask:
    asked = {term.text for term in query.terms}
    names = catalog.authors.names
    return catalog.authors.among(name for name in names if name and asked.intersection(words.terms(name)))

"""One ranking from words, meaning, the entries written beside each, and the author or time that is named."""

from itertools import product

import numpy as np
from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.periods import Period
from wherewasi.model.text import DAY
from wherewasi.search.catalog import Catalog, Mask, Scores
from wherewasi.search.keyword_scores import KeywordScores
from wherewasi.search.postings import Places
from wherewasi.search.query import Query

CONSIDERED = 2_000
"""So many more than a page fill it, even where one afternoon left hundreds of like snapshots."""

_CROWD = 300
_SHARP_PERIOD_SECONDS = 32 * DAY
_LEAST_RELATEDNESS = 0.35
# A reworded question's note is often only a runner-up, so a short list is filled up with these.
# An empty one stays empty: the nearest note to a question about something else is only noise.
_RUNNERS_UP = 5
_LEAST_FOR_RUNNER_UP = 0.25
_NEIGHBOUR_STEPS = ((1, 1.0), (-1, 0.5), (2, 0.5), (-2, 0.25))
_PERIOD_SLACK_SECONDS = 3 * DAY
_RECENT_SECONDS = 90 * DAY
# What the user wrote leads a draft or a finding if it answers at least this share as well.
_ENOUGH_TO_LEAD = 0.6
_JUST_BELOW = 0.01


class Weights(Struct, frozen=True):
    """Round numbers, set by hand, on a scale where a typical answer gets about 1 for words and 1 for meaning.

    Fusing by rank, or stretching each side to its best, would make a poor best match count as a good one.
    """

    words: float = 0.75
    covered: float = 0.5
    """For having the question's words at all, however long the entry is."""
    exact: float = 2
    meaning: float = 1
    neighbours: float = 0.3
    """The share of an entry's score that passes to the next one, which often goes on from it."""
    sitting: float = 0.3
    """The share of the best score that passes to the rest of its sitting."""
    author: float = 1
    period: float = 1.5
    recency: float = 0.05


class Ranked(Struct, frozen=True):
    """The documents that bear on the question, in no order."""

    places: Places
    scores: np.ndarray
    merit: np.ndarray
    """What each scores by itself, without its neighbours or its age."""
    fits: np.ndarray
    """How much of the question each has, in words and meaning, however short or long it is."""


def rank(
    catalog: Catalog,
    query: Query,
    keywords: KeywordScores,
    relatedness: Scores | None,
    fits: Scores,
    now: float,
    weights: Weights,
) -> Ranked:
    by_words = weights.words * keywords.strength + weights.covered * keywords.covered
    by_words = _above_the_crowd(by_words) + weights.exact * keywords.exact
    related = keywords.strength > 0
    if relatedness is not None:
        # One that still waits for its vector is taken to mean what its words say.
        by_meaning = np.where(np.isinf(relatedness), by_words / 2, _above_the_crowd(relatedness))
        related |= relatedness > _LEAST_RELATEDNESS
        if 0 < related.sum() < _RUNNERS_UP:
            others = np.flatnonzero(~related & (relatedness > _LEAST_FOR_RUNNER_UP))
            related[others[np.argsort(-relatedness[others])[: _RUNNERS_UP - related.sum()]]] = True
    else:
        by_meaning = by_words
    own = np.asarray(by_words + weights.meaning * by_meaning, np.float32)
    # One explore stores its findings in the same second, and that makes them no train of thought.
    # Nor does a draft gain, since its neighbours are mostly the same work again.
    strong = np.flatnonzero(related & (own > 0) & ~catalog.findings)
    context = _from_context(catalog, strong, own, weights) * ~catalog.generated
    places = np.flatnonzero(related)
    merit = own[places].astype(np.float64)
    if query.authors:
        merit += weights.author * catalog.authors.among(query.authors)[places]
    if query.period:
        start, end = query.period.spans[0]
        # A year says less than a day, and must not put all of its entries above the one that is meant.
        sharpness = min(_SHARP_PERIOD_SECONDS / max(end - start, 1), 1) ** 0.5
        merit += weights.period * sharpness * nearness(query.period, catalog, places)
    scores = (
        merit
        + context[places]
        + weights.recency * np.exp(-np.abs(now - catalog.at[places]) / _RECENT_SECONDS)
    )
    scores += np.abs(scores) * (catalog.weight[places] - 1)
    capped_fits = np.minimum(fits[places], 1)
    # A whole identifier, an author or a time that the question names is part of what it asks for.
    answering = capped_fits + keywords.exact[places] + merit - own[places]
    return Ranked(places, _written_first(scores, answering, catalog.generated[places]), merit, capped_fits)


def _written_first(scores: np.ndarray, answering: np.ndarray, is_generated: Mask) -> np.ndarray:
    """Lower each draft and finding beneath all that the user wrote which answers nearly as well."""
    # One that is beneath more written entries than any page is chosen from need not be lowered.
    least = _nth_best(scores.compress(~is_generated), limits.SEARCH_RESULTS + CONSIDERED, -np.inf)
    if not len(generated := np.flatnonzero(is_generated & (scores >= least))):
        return scores
    written = np.flatnonzero(~is_generated & (answering >= _ENOUGH_TO_LEAD * answering[generated].min()))
    written = written[np.argsort(-answering[written])]
    # For each count of the best written entries, the lowest score among them.
    ceilings = np.concatenate([[np.inf], np.minimum.accumulate(scores[written])])
    leaders = np.searchsorted(-answering[written], -_ENOUGH_TO_LEAD * answering[generated], side="right")
    # The better a score was the less it falls short of its ceiling, so those under one keep their order.
    shortfall = _JUST_BELOW / (1 + np.maximum(scores[generated], 0))
    lowered = scores.copy()
    lowered[generated] = np.minimum(scores[generated], ceilings[leaders] - shortfall)
    return lowered


def nearness(period: Period, catalog: Catalog, places: Places) -> Scores:
    """1 inside it, and falling off outside: people misplace a day, and write things down late."""
    distance = np.full(len(places), np.inf)
    for at, (start, end) in product((catalog.at[places], catalog.first_at[places]), period.spans):
        distance = np.minimum(distance, np.maximum(np.maximum(start - at, at - end), 0))
    near: Scores = np.where(distance > 0, 0.6 * np.exp(-distance / _PERIOD_SLACK_SECONDS), 1).astype(
        np.float32
    )
    return near


def _above_the_crowd(scores: Scores) -> Scores:
    """What hundreds of entries score says nothing, and must not add up between neighbours."""
    crowd = _nth_best(scores.compress(scores > 0), _CROWD, 0)
    return np.asarray(np.maximum(scores, 0) - crowd, np.float32)


def _nth_best(scores: np.ndarray, number: int, otherwise: float) -> float:
    return float(np.partition(scores, -number)[-number]) if len(scores) > number else otherwise


def _from_context(catalog: Catalog, strong: Places, own: Scores, weights: Weights) -> Scores:
    sittings, context = catalog.sittings, np.zeros(len(own), np.float32)
    for step, share in _NEIGHBOUR_STEPS:
        givers, takers = sittings.beside(strong, step)
        context[takers] += weights.neighbours * share * own[givers]
    best = np.zeros(len(own) + 1, np.float32)
    np.maximum.at(best, sittings.number[strong], own[strong])
    return context + weights.sitting * best[sittings.number]

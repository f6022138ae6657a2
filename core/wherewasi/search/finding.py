"""One search, from a question and its filters to results, inside one read of the store."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from wherewasi.model.coverage import GAP, RICH, SPARSE, Coverage
from wherewasi.model.results import Filters, Results
from wherewasi.model.text import counted
from wherewasi.search import band, hits, spaces, words
from wherewasi.search.authors import with_authors
from wherewasi.search.catalog import Catalog, Mask, Scores
from wherewasi.search.keywords import score_keywords
from wherewasi.search.query import Query, read_query
from wherewasi.search.ranking import Weights, nearness, rank
from wherewasi.search.spaces import Space
from wherewasi.store import labels
from wherewasi.store.database import Store


@dataclass(frozen=True)
class Search:
    query: Query
    filters: Filters
    limit: int
    now: float
    meant: tuple[Space, Scores] | None = None
    """The question as a vector, and the space that it is in."""
    weights: Weights = Weights()


def understand(store: Store, catalog: Catalog, text: str, now: float, unfinished: bool = False) -> Query:
    with catalog.lock, store.reading() as connection:
        catalog.refresh(connection, None)
        return with_authors(connection, catalog, read_query(text, now, unfinished))


def find(store: Store, catalog: Catalog, search: Search) -> Results:
    # The lock comes first, so that the catalog is never ahead of what this transaction sees.
    with catalog.lock, store.reading() as connection:
        return _find(connection, catalog, search)


def _find(connection: Connection, catalog: Catalog, search: Search) -> Results:
    query, meant = search.query, search.meant
    if meant and spaces.stored(connection) != meant[0]:
        meant = None  # another process has just switched the model
    catalog.refresh(connection, meant[0] if meant else None)
    scope = _scope(connection, catalog, search.filters)
    if not query.text:
        return _list(connection, catalog, search, scope)
    keywords = score_keywords(connection, catalog, query, scope)
    best, each = catalog.cosines(meant[1], scope) if meant else (None, None)
    relatedness = meant[0].relatedness(best) if meant and best is not None else None
    places, scores = rank(catalog, query, keywords, relatedness, search.now, search.weights)
    chosen = hits.choose(catalog, places, scores, search.limit, keywords.covered)
    found = hits.describe(connection, catalog, chosen, keywords.matches, each, search.filters.as_of)
    score, unmatched = band.measure(keywords, relatedness, int(scope.sum())), band.unmatched(keywords)
    return Results(tuple(found), band.judge(score, unmatched), score, unmatched, by_meaning=meant is not None)


def _scope(connection: Connection, catalog: Catalog, filters: Filters) -> Mask:
    scope = catalog.alive.copy()
    if filters.project_id:
        scope &= catalog.projects.among([None, *labels.project_ids(connection, filters.project_id)])
    if filters.branch is not None:
        scope &= catalog.branches.among(labels.branch_ids(connection, filters.branch))
    if filters.kinds:
        scope &= catalog.kinds.among(filters.kinds)
    if filters.tags:
        tagged = np.zeros(len(scope), np.bool_)
        for tag in filters.tags:
            tagged[catalog.with_term(connection, words.tag_term(tag))[0]] = True
        scope &= tagged
    if filters.since is not None:
        scope &= catalog.at >= filters.since
    if filters.as_of is not None:
        scope &= catalog.first_at <= filters.as_of
    return scope


def _list(connection: Connection, catalog: Catalog, search: Search, scope: Mask) -> Results:
    """A question that is only a time gets what happened then, notes first. No question gets the newest."""
    places, period = np.flatnonzero(scope), search.query.period
    if period:
        places = places[nearness(period, catalog.at[places]) == 1]
    age = np.abs(search.now - catalog.at[places])
    typed = catalog.likeness[places] == 0
    chosen = hits.choose(catalog, places, 1 / (1 + np.log1p(age)) + typed * bool(period), search.limit)
    found = tuple(hits.describe(connection, catalog, chosen, (), None, search.filters.as_of))
    if not period:
        return Results(found, Coverage(GAP, ("nothing was asked, so these are the newest entries",)))
    name, score = (RICH, 1) if typed.any() else (SPARSE, 0.5) if found else (GAP, 0)
    return Results(found, Coverage(name, (f"{counted(len(places), 'entry', 'entries')} from then",)), score)

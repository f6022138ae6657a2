"""One search, from a question and its filters to results, inside one read of the store."""

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.model.coverage import GAP, RICH, SPARSE, Coverage
from wherewasi.model.findings import FINDING
from wherewasi.model.search_results import Filters, Results
from wherewasi.model.text import counted
from wherewasi.search import coverage, fold, hits, vector_space
from wherewasi.search.authors import with_authors
from wherewasi.search.catalog import Catalog, Mask, Scores
from wherewasi.search.filters import scope_of
from wherewasi.search.keyword_scores import KeywordScores, score_keywords
from wherewasi.search.other_projects import OtherProjects, look_elsewhere
from wherewasi.search.query import Query, read_query
from wherewasi.search.rank import Ranked, Weights, nearness, rank
from wherewasi.search.vector_space import Space
from wherewasi.store.database import Store

_WHOLLY = 0.999


class Search(Struct, frozen=True):
    query: Query
    filters: Filters
    limit: int
    now: float
    meant: tuple[Space, Scores] | None = None
    """The question as a vector, and the space that it is in."""
    weights: Weights = Weights()
    counts_elsewhere: bool = False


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
    if meant and vector_space.stored(connection) != meant[0]:
        meant = None  # another process has just switched the model
    catalog.refresh(connection, meant[0] if meant else None)
    scope, past_terms = scope_of(connection, catalog, search.filters)
    keywords = score_keywords(connection, catalog, query, scope, past_terms)
    if not query.text:
        return _list(connection, catalog, search, scope, keywords)
    best, each = catalog.cosines(meant[1], scope) if meant else (None, None)
    relatedness = meant[0].relatedness(best) if meant and best is not None else None
    fits = coverage.fit(keywords, relatedness)
    ranked = rank(catalog, query, keywords, relatedness, fits, search.now, search.weights)
    chosen = _choose(connection, catalog, search, ranked, keywords)
    if best is not None:
        chosen = [replace(it, cosine=float(best[it.place])) for it in chosen]
    found = hits.describe(connection, catalog, chosen, keywords.matches, each, search.filters.as_of)
    score = coverage.measure(fits, int(scope.sum()), by_meaning=meant is not None)
    unmatched, others = coverage.unmatched(keywords), OtherProjects()
    # A question that is well answered here, in all of its words, is spared the second look.
    if search.counts_elsewhere and search.filters.project_id and (unmatched or score < coverage.RICH_FROM):
        others = look_elsewhere(connection, catalog, query, meant, search.filters, scope, relatedness)
    searched = "this project" if search.filters.project_id else "your journal"
    return Results(
        tuple(found),
        coverage.judge(score, searched, unmatched, others.words, others.matches),
        score,
        unmatched,
        by_meaning=meant is not None,
        elsewhere=others.matches,
        words_elsewhere=others.words,
        searched=searched,
    )


def _list(
    connection: Connection, catalog: Catalog, search: Search, scope: Mask, keywords: KeywordScores
) -> Results:
    """No question gets the newest. A time alone gets what happened then, and what has those words."""
    places, period = np.flatnonzero(scope), search.query.period
    scores = 1 / (1 + np.log1p(np.abs(search.now - catalog.at[places])))
    trust, score = Coverage(GAP, ("nothing was asked, so these are the newest entries",)), 0.0
    if period:
        then, typed = nearness(period, catalog, places) == 1, ~catalog.generated[places]
        literal = keywords.covered[places] > _WHOLLY
        scores += then * (1 + typed) + literal * (0 if period.relative else 3)
        places, scores = places[then | literal], scores[then | literal]
        is_rich = (then & typed).any() or (literal.any() and not period.relative)
        name, score = (RICH, 1) if is_rich else (SPARSE, 0.5) if len(places) else (GAP, 0)
        reasons = [f"{counted(int(then.sum()), 'entry', 'entries')} from then"]
        if literal.any():
            reasons.append(f"{literal.sum():,} with those words")
        trust = Coverage(name, tuple(reasons))
    equal = np.zeros(len(places))
    chosen = _choose(connection, catalog, search, Ranked(places, scores, equal, equal), keywords)
    found = hits.describe(connection, catalog, chosen, keywords.matches, None, search.filters.as_of)
    return Results(tuple(found), trust, score)


def _choose(
    connection: Connection, catalog: Catalog, search: Search, ranked: Ranked, keywords: KeywordScores
) -> list[fold.Chosen]:
    """Whoever asks for findings alone gets each of them."""
    folds_findings = search.filters.kinds != (FINDING,)
    return fold.choose(connection, catalog, ranked, keywords.matches, search.limit, folds_findings)

"""Counting what other projects hold on a question. Only their names and the counts leave this module."""

from collections import Counter

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.model.places import Project
from wherewasi.model.search_results import Elsewhere, Filters
from wherewasi.search import coverage
from wherewasi.search.catalog import Catalog, Mask, Scores
from wherewasi.search.filters import scope_of
from wherewasi.search.keyword_scores import score_keywords
from wherewasi.search.query import Query
from wherewasi.search.vector_space import Space
from wherewasi.store import place_names


class OtherProjects(Struct, frozen=True):
    matches: tuple[Elsewhere, ...] = ()
    words: tuple[str, ...] = ()
    """Those of the question that their entries have."""


def look_elsewhere(
    connection: Connection,
    catalog: Catalog,
    query: Query,
    meant: tuple[Space, Scores] | None,
    filters: Filters,
    searched: Mask,
    relatedness_here: Scores | None,
) -> OtherProjects:
    """Count the entries that would be no gap in a search of every project, and fit better than any here."""
    everywhere, past_terms = scope_of(connection, catalog, replace(filters, project_id=None))
    if not (scope := everywhere & ~searched).any():
        return OtherProjects()
    # A word's rarity depends on the entries that are searched, so both sides are scored again, together.
    keywords = score_keywords(connection, catalog, query, everywhere, past_terms)
    relatedness = None
    if meant and relatedness_here is not None:
        relatedness_there = meant[0].relatedness(catalog.cosines(meant[1], scope)[0])
        relatedness = np.where(searched, relatedness_here, relatedness_there)
    fits = coverage.fit(keywords, relatedness)
    least = coverage.SPARSE_FROM + coverage.luck(int(everywhere.sum()), by_meaning=meant is not None)
    places = np.flatnonzero((fits >= least) & (fits > fits.max(where=searched, initial=0)))
    # Like drafts will be shown as one, so they count as one.
    likeness = catalog.likeness[places]
    _, distinct = np.unique(np.where(likeness, likeness, -1 - places), return_index=True)
    by_code = np.bincount(catalog.projects.codes[places[distinct]], minlength=len(catalog.projects.names))
    by_id = {name: int(by_code[code]) for name, code in catalog.projects.names.items() if by_code[code]}
    counts = Counter[Project]()
    for project_id, project in place_names.projects_by_id(connection, by_id).items():
        counts[project] += by_id[project_id]
    return OtherProjects(
        tuple(Elsewhere(project, count) for project, count in counts.most_common()),
        tuple(each.term.word for each in keywords.matches if scope[each.places].any()),
    )

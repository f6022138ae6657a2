"""From a search's filters to the documents that it may find."""

from collections.abc import Collection, Iterator

import numpy as np
from sqlalchemy import Connection

from wherewasi.model.search_results import Filters
from wherewasi.search import words
from wherewasi.search.catalog import Catalog, Mask
from wherewasi.search.entry_text import Contents
from wherewasi.search.hits import values_as_of
from wherewasi.search.keyword_index import load_contents
from wherewasi.store import journal, place_names, search_documents

_READ_AT_ONCE = 500


def scope_of(connection: Connection, catalog: Catalog, filters: Filters) -> tuple[Mask, dict[int, set[str]]]:
    """Also the terms that were then in each memory which has changed since `as_of`, by its place."""
    scope = catalog.alive.copy()
    if filters.project_id:
        scope &= catalog.projects.among([None, *place_names.project_ids(connection, filters.project_id)])
    if filters.branch is not None:
        scope &= catalog.branches.among(place_names.branch_ids(connection, filters.branch))
    if filters.kinds:
        scope &= catalog.kinds.among(filters.kinds)
    if filters.entry_ids is not None:
        scope &= _among_entries(connection, catalog, filters.entry_ids)
    changed = np.zeros(0, np.int64)
    if filters.as_of is not None:
        scope &= catalog.first_at <= filters.as_of
        changed = np.flatnonzero(scope & (catalog.at > filters.as_of))
    if tags := set(map(words.tag_term, filters.tags)):
        tagged = np.zeros(len(scope), np.bool_)
        for tag in tags:
            tagged[catalog.with_term(connection, tag)[0]] = True
        scope &= tagged
    if filters.since is not None:
        scope &= catalog.at >= filters.since
    past_terms = {}
    # The index describes them as they are now.
    for place, at, contents in _as_they_were(connection, catalog, changed.tolist(), filters.as_of):
        has_tag = not tags or not tags.isdisjoint(map(words.tag_term, contents.tags))
        scope[place] = has_tag and (filters.since is None or at >= filters.since)
        parts = (*contents.thoughts, *contents.names, *contents.details)
        past_terms[place] = set(words.terms("\n".join(part.text for part in parts)))
    return scope, past_terms


def _among_entries(connection: Connection, catalog: Catalog, wanted: Collection[str]) -> Mask:
    numbers: list[int] = []
    for start in range(0, len(catalog.ids), _READ_AT_ONCE):
        entry_ids = search_documents.entry_ids(
            connection, catalog.ids[start : start + _READ_AT_ONCE].tolist()
        )
        numbers += [number for number, entry_id in entry_ids.items() if entry_id in wanted]
    return np.isin(catalog.ids, numbers)


def _as_they_were(
    connection: Connection, catalog: Catalog, places: list[int], as_of: float | None
) -> Iterator[tuple[int, float, Contents]]:
    for start in range(0, len(places), _READ_AT_ONCE):
        numbers = {int(catalog.ids[place]): place for place in places[start : start + _READ_AT_ONCE]}
        entry_ids = search_documents.entry_ids(connection, numbers)
        chains = journal.histories(connection, entry_ids.values())
        for number, entry_id in entry_ids.items():
            if values := values_as_of(connection, chains.get(entry_id, []), as_of):
                yield numbers[number], values[-1].at, load_contents(connection, values)

"""From ranked documents to results: each with its passage, its place and its earlier values."""

from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection

from wherewasi.model.checkpoint import SUPERSEDED
from wherewasi.model.entries import Revision, in_effect_order, surviving
from wherewasi.model.memories import earlier_values
from wherewasi.model.search_results import Hit
from wherewasi.search.catalog import Catalog, Scores
from wherewasi.search.fold import Chosen
from wherewasi.search.keyword_index import load_contents
from wherewasi.search.keyword_scores import Matched
from wherewasi.search.passages import best_passage, headline
from wherewasi.store import journal, memories, place_names, search_documents


def describe(
    connection: Connection,
    catalog: Catalog,
    chosen: Sequence[Chosen],
    matches: Sequence[Matched],
    cosines: Scores | None,
    as_of: float | None,
) -> list[Hit]:
    places = np.array([each.place for each in chosen], np.int64)
    entry_ids = search_documents.entry_ids(connection, catalog.ids[places].tolist())
    chains = journal.histories(connection, entry_ids.values())
    nearest = catalog.nearest_passages(cosines, places) if cosines is not None else {}
    texts = search_documents.passage_texts(connection, nearest.values())
    currents = [each for chain in chains.values() for each in chain]
    projects = place_names.projects_by_id(connection, {each.project_id for each in currents})
    branches = place_names.branch_names(connection, {str(each.body.get("branch_id")) for each in currents})
    hits: dict[str, Hit] = {}
    for each in chosen:
        values = values_as_of(connection, chains.get(entry_ids[int(catalog.ids[each.place])], []), as_of)
        if not values or values[-1].entry_id in hits:
            continue
        current, contents = values[-1], load_contents(connection, values)
        own = [matched for matched in matches if matched.is_in(each.place)]
        hits[current.entry_id] = Hit(
            current.entry_id,
            current.kind,
            contents.text,
            current.at,
            best_passage(contents, own, texts.get(nearest.get(each.place, 0))),
            round(each.score, 4),
            headline=headline(contents, own),
            project=projects.get(current.project_id),
            branch=branches.get(contents.branch_id) or contents.branch,
            author=contents.author,
            ref=contents.ref,
            type=contents.type,
            tags=contents.tags,
            drafted=contents.silent,
            planned_at=contents.planned_at,
            earlier=earlier_values(values),
            similar=each.similar,
            status=SUPERSEDED if each.is_superseded else None,
            similarity=round(each.cosine, 3) if np.isfinite(each.cosine) else None,
        )
    return list(hits.values())


def values_as_of(connection: Connection, chain: list[Revision], as_of: float | None) -> list[Revision]:
    values = in_effect_order(surviving(chain))
    if values and values[-1].is_fact:
        values = memories.values(connection, values[-1]) or values
    return [each for each in values if as_of is None or each.at <= as_of]

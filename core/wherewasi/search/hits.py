"""From ranked documents to results: each with its passage, its place and its earlier values."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection

from wherewasi.model.entries import Revision, in_effect_order, surviving
from wherewasi.model.memories import earlier_values
from wherewasi.model.search_results import Hit
from wherewasi.search.catalog import Catalog, Scores
from wherewasi.search.keyword_index import load_contents
from wherewasi.search.keyword_scores import Matched
from wherewasi.search.passages import best_passage, headline
from wherewasi.search.postings import Places
from wherewasi.search.rank import Ranked
from wherewasi.store import journal, memories, place_names, search_documents

# Enough to fill a page even where one afternoon left hundreds of like snapshots.
_CONSIDERED = 2_000
_AS_GOOD = 0.1


@dataclass(frozen=True)
class Chosen:
    place: int
    score: float
    similar: int
    cosine: float = -np.inf


def choose(catalog: Catalog, ranked: Ranked, limit: int) -> list[Chosen]:
    """The best, and of equals the newest. Like snapshots fold into the last that matches as well."""
    places, scores, merit = ranked.places, ranked.scores, ranked.merit
    if len(places) > (most := limit + _CONSIDERED):
        best = np.argpartition(scores, -most)[-most:]
        places, scores, merit = places[best], scores[best], merit[best]
    order = np.lexsort((places, catalog.at[places], scores))[::-1]
    likenesses, shown, chosen = catalog.likeness[places], set[int](), list[Chosen]()
    for index in order:
        place, similar = places[index], 0
        if likeness := int(likenesses[index]):
            if likeness in shown:
                continue
            shown.add(likeness)
            alike = likenesses == likeness
            fit = places[alike & (merit >= merit[alike].max() - _AS_GOOD)]
            place, similar = fit[catalog.at[fit].argmax()], int(alike.sum()) - 1
        chosen.append(Chosen(int(place), float(scores[index]), similar))
        if len(chosen) == limit:
            break
    return chosen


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
        own = [matched for matched in matches if _holds(matched.places, each.place)]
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
            similarity=round(each.cosine, 3) if np.isfinite(each.cosine) else None,
        )
    return list(hits.values())


def values_as_of(connection: Connection, chain: list[Revision], as_of: float | None) -> list[Revision]:
    values = in_effect_order(surviving(chain))
    if values and values[-1].is_fact:
        values = memories.values(connection, values[-1]) or values
    return [each for each in values if as_of is None or each.at <= as_of]


def _holds(ordered: Places, place: int) -> bool:
    index = np.searchsorted(ordered, place)
    return bool(index < len(ordered) and ordered[index] == place)

"""Choosing a page of results, on which the drafts and findings that repeat another are folded into it."""

from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.model.entries import Revision, surviving
from wherewasi.model.findings import FINDING, Exploration, Finding
from wherewasi.model.snapshots import Snapshot
from wherewasi.search.catalog import Catalog
from wherewasi.search.keyword_scores import Matched
from wherewasi.search.rank import CONSIDERED, Ranked
from wherewasi.store import explorations, journal, search_documents

# Results beyond the page are read this many at a time, to be folded into it or to take the freed rows.
_READ_AHEAD = 50
_AS_GOOD = 0.1
_FITS_AS_WELL = 0.15
_SHARED_WORDS = 0.7


class Chosen(Struct, frozen=True):
    place: int
    score: float
    fit: float
    similar: int
    is_superseded: bool = False
    cosine: float = -np.inf


class _Generated(Struct, frozen=True):
    """What tells whether one draft or finding repeats another."""

    kind: str
    project_id: str | None
    branch_id: str | None
    headline: frozenset[str]
    matched: frozenset[str]
    """The question's terms that it has."""
    key: str | None = None
    is_superseded: bool = False


def choose(
    connection: Connection,
    catalog: Catalog,
    ranked: Ranked,
    matches: Sequence[Matched],
    limit: int,
    folds_findings: bool,
) -> list[Chosen]:
    """Return the best, and of equals the newest."""
    remaining = _best_first(catalog, ranked, limit + CONSIDERED)
    candidates = list(islice(remaining, limit))
    if not (generated := _read_generated(connection, catalog, candidates, matches)):
        return candidates
    while True:
        more = list(islice(remaining, max(_READ_AHEAD, len(candidates))))
        candidates += more
        generated |= _read_generated(connection, catalog, more, matches)
        folded = _fold(candidates, generated, folds_findings)
        if len(folded) >= limit or not more:
            return folded[:limit]


def _best_first(catalog: Catalog, ranked: Ranked, most: int) -> Iterator[Chosen]:
    """Yield one of each run of snapshots with the very same draft: the last that matches as well."""
    places, scores, merit, fits = ranked.places, ranked.scores, ranked.merit, ranked.fits
    if len(places) > most:
        best = np.argpartition(scores, -most)[-most:]
        places, scores, merit, fits = places[best], scores[best], merit[best], fits[best]
    likenesses, shown = catalog.likeness[places], set[int]()
    for index in np.lexsort((places, catalog.at[places], scores))[::-1]:
        place, similar = places[index], 0
        if likeness := int(likenesses[index]):
            if likeness in shown:
                continue
            shown.add(likeness)
            alike = likenesses == likeness
            as_good = places[alike & (merit >= merit[alike].max() - _AS_GOOD)]
            place, similar = as_good[catalog.at[as_good].argmax()], int(alike.sum()) - 1
        yield Chosen(int(place), float(scores[index]), float(fits[index]), similar)


def _fold(candidates: list[Chosen], generated: dict[int, _Generated], folds_findings: bool) -> list[Chosen]:
    written = [each for each in candidates if each.place not in generated]
    marked = [
        replace(each, is_superseded=generated[each.place].is_superseded)
        for each in candidates
        if each.place in generated
    ]
    rows: list[Chosen] = []
    # The findings that still stand get their rows first, so that the superseded ones fold into them.
    for each in sorted(marked, key=lambda it: it.is_superseded):
        may_fold = folds_findings or generated[each.place].kind != FINDING
        for number, row in enumerate(rows if may_fold else ()):
            fits_as_well = row.fit >= each.fit - _FITS_AS_WELL
            if fits_as_well and _repeats(generated[each.place], generated[row.place]):
                similar = row.similar + each.similar + 1
                rows[number] = replace(row, score=max(row.score, each.score), similar=similar)
                break
        else:
            rows.append(each)
    return sorted([*written, *rows], key=lambda each: -each.score)


def _repeats(one: _Generated, shown: _Generated) -> bool:
    """One that has a word of the question which the other lacks is never folded into it."""
    if (one.kind, one.project_id) != (shown.kind, shown.project_id) or not one.matched <= shown.matched:
        return False
    if one.key and one.key == shown.key:
        return True
    if one.branch_id != shown.branch_id:
        return False
    shared = 2 * len(one.headline & shown.headline) / (len(one.headline) + len(shown.headline) or 1)
    return one.is_superseded or shared >= _SHARED_WORDS


def _read_generated(
    connection: Connection, catalog: Catalog, candidates: Sequence[Chosen], matches: Sequence[Matched]
) -> dict[int, _Generated]:
    places = {int(catalog.ids[it.place]): it.place for it in candidates if catalog.generated[it.place]}
    if not places:
        return {}
    entry_ids = search_documents.entry_ids(connection, places)
    chains = journal.histories(connection, entry_ids.values())
    currents = {
        places[number]: alive[-1]
        for number, entry_id in entry_ids.items()
        if (alive := surviving(chains.get(entry_id, ())))
    }
    explored = {str(each.body.get("branch_id")) for each in currents.values() if each.kind == FINDING}
    last_runs = {branch_id: explorations.load(connection, branch_id) for branch_id in explored}
    return {
        place: _describe(
            current,
            frozenset(each.term.text for each in matches if each.is_in(place)),
            last_runs.get(str(current.body.get("branch_id"))),
        )
        for place, current in currents.items()
    }


def _describe(current: Revision, matched: frozenset[str], last_run: Exploration | None) -> _Generated:
    place = (current.kind, current.project_id, current.body.get("branch_id"))
    if current.kind != FINDING:
        return _Generated(*place, _words(Snapshot.from_revision(current).summary), matched)
    finding = Finding.from_revision(current)
    # One that is newer than the last run belongs to a run that is still going on.
    is_superseded = bool(last_run and current.at < last_run.at and finding.id not in last_run.finding_ids)
    return _Generated(*place, _words(finding.title), matched, finding.key, is_superseded)


def _words(headline: str) -> frozenset[str]:
    """A path or a version is one word, so that two files of one folder are not taken for the same."""
    return frozenset(word.strip(".,:;“”()") for word in headline.casefold().split())

"""The index's numbers as arrays, so that a search filters and scores with no row-by-row work.

A process that stays up keeps one, and reads only what is new before each search.
"""

import threading
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from wherewasi.model.findings import FINDING
from wherewasi.model.text import MINUTE
from wherewasi.search import words
from wherewasi.search.postings import Places, Posting, Postings, numbers
from wherewasi.search.vector_space import Space
from wherewasi.store import meta, search_documents, vectors

Mask = NDArray[np.bool_]
Scores = NDArray[np.float32]

# Entries this close together, in one project and on one branch, were written in one sitting.
_SITTING_GAP_SECONDS = 30 * MINUTE
# Small enough that a batch stays in the processor's cache while it is widened to floats.
_SCANNED_AT_ONCE = 256


class Labels:
    """A column of names, each held as a small number. 0 is None."""

    def __init__(self) -> None:
        self.names: dict[str | None, int] = {None: 0}
        self.codes: NDArray[np.int32] = np.zeros(0, np.int32)

    def extend(self, names: Sequence[str | None]) -> None:
        for name in set(names):
            self.names.setdefault(name, len(self.names))
        self.codes = _grown(self.codes, list(map(self.names.__getitem__, names)))

    def among(self, names: Iterable[str | None]) -> Mask:
        wanted = np.zeros(len(self.names), np.bool_)
        wanted[[self.names[name] for name in names if name in self.names]] = True
        return wanted.take(self.codes)


class Sittings:
    """For each document, its sitting and its place in the order of writing."""

    def __init__(self, alive: Mask, at: NDArray[Any], project: NDArray[Any], branch: NDArray[Any]) -> None:
        places = np.flatnonzero(alive)
        self.order = places[np.lexsort((at[places], project[places]))]
        at, project, branch = (column[self.order] for column in (at, project, branch))
        other_branch = (branch[1:] != branch[:-1]) & (branch[1:] > 0) & (branch[:-1] > 0)
        breaks = (np.diff(at) > _SITTING_GAP_SECONDS) | (project[1:] != project[:-1]) | other_branch
        self.number = np.full(len(alive), -1, np.int64)
        self.number[self.order] = np.cumsum(np.concatenate([[False], breaks]))[: len(places)]
        self.rank = np.zeros(len(alive), np.int64)
        self.rank[self.order] = np.arange(len(places))

    def beside(self, places: Places, step: int) -> tuple[Places, Places]:
        """Those of `places` with a neighbour `step` entries later in their sitting, and the neighbours."""
        ranks = self.rank[places] + step
        others = self.order[np.clip(ranks, 0, len(self.order) - 1)]
        together = (self.rank[others] == ranks) & (self.number[others] == self.number[places])
        return places[together], others[together]


class Catalog:
    """Hold `lock` from `refresh` until the arrays are no longer needed."""

    def __init__(self) -> None:
        self.lock = threading.Lock()
        self._clear()

    def _clear(self) -> None:
        self.ids: Places = np.zeros(0, np.int64)
        self.alive: Mask = np.zeros(0, np.bool_)
        self.kinds, self.projects, self.branches, self.authors = Labels(), Labels(), Labels(), Labels()
        self.first_at, self.at = np.zeros(0), np.zeros(0)
        self.length, self.weight = np.zeros(0, np.float32), np.zeros(0, np.float32)
        self.likeness: Places = np.zeros(0, np.int64)
        self._postings = Postings()
        self._removals: str | None = None
        self._clear_vectors(None)
        self._drop_derived()

    @cached_property
    def sittings(self) -> Sittings:
        return Sittings(self.alive, self.at, self.projects.codes, self.branches.codes)

    @cached_property
    def findings(self) -> Mask:
        return self.kinds.among([FINDING])

    @cached_property
    def generated(self) -> Mask:
        """What wherewasi wrote, and not the user: findings, and the drafts of silent snapshots."""
        return self.findings | self.likeness.astype(np.bool_)

    @cached_property
    def authors_by_term(self) -> dict[str, set[str]]:
        found: dict[str, set[str]] = {}
        for name in filter(None, self.authors.names):
            for term in words.terms(name):
                found.setdefault(term, set()).add(name)
        return found

    def refresh(self, connection: Connection, space: Space | None) -> None:
        """Without a space, no vectors are read."""
        if (removals := meta.read(connection, meta.INDEX_REMOVALS)) != self._removals and len(self.ids):
            self.alive = self.having(search_documents.every_id(connection))
            self._drop_derived()
            if self.alive.sum() < len(self.ids) / 2:
                self._clear()
        self._removals = removals
        known = len(self.ids)
        for rows in search_documents.after(connection, int(self.ids[-1]) if known else 0):
            self._extend(rows)
        self._postings.take_in(connection, self.ids, known)
        if space:
            self._read_vectors(connection, space)

    def with_term(self, connection: Connection, term: str, prefix: str | None = None) -> Posting:
        return self._postings.find(connection, self.ids, term, prefix)

    def having(self, ids: str) -> Mask:
        """From ids with spaces between."""
        return np.isin(self.ids, numbers(ids))

    def cosines(self, question: Scores, scope: Mask) -> tuple[Scores, Scores]:
        """Each document's best, which is -inf if it has no vector yet; and each vector's own."""
        count = len(self._owners)
        each = np.full(count, -np.inf, np.float32)
        if np.count_nonzero(scope) > len(scope) / 2:
            for start in range(0, count, _SCANNED_AT_ONCE):
                batch = slice(start, min(start + _SCANNED_AT_ONCE, count))
                each[batch] = self._matrix[batch].astype(np.float32) @ question
        else:
            wanted = np.flatnonzero(scope[self._owners])
            for start in range(0, len(wanted), _SCANNED_AT_ONCE):
                rows = wanted[start : start + _SCANNED_AT_ONCE]
                each[rows] = self._matrix[rows].astype(np.float32) @ question
        each *= self._scales
        best = np.full(len(self.ids), -np.inf, np.float32)
        np.maximum.at(best, self._owners, each)
        best[~scope] = -np.inf
        return best, each

    def nearest_passages(self, each: Scores, places: Places) -> dict[int, int]:
        """The id of each document's best passage."""
        wanted = np.zeros(len(self.ids), np.bool_)
        wanted[places] = True
        rows = np.flatnonzero(wanted[self._owners])
        return {int(self._owners[row]): int(self._passages[row]) for row in rows[np.argsort(each[rows])]}

    def _clear_vectors(self, space: Space | None) -> None:
        self._space_id, self._last_vector = space and space.id, 0
        self._matrix = np.zeros((0, space.dimensions if space else 0), np.int8)
        self._owners: Places = np.zeros(0, np.int64)
        self._passages: Places = np.zeros(0, np.int64)
        self._scales: Scores = np.zeros(0, np.float32)

    def _extend(self, rows: Sequence[Sequence[Any]]) -> None:
        ids, kinds, projects, branches, authors, first_at, at, length, weight, likeness = zip(
            *rows, strict=True
        )
        self.ids, self.alive = _grown(self.ids, ids), _grown(self.alive, [True] * len(ids))
        self.first_at, self.at = _grown(self.first_at, first_at), _grown(self.at, at)
        self.length, self.weight = _grown(self.length, length), _grown(self.weight, weight)
        self.likeness = _grown(self.likeness, likeness)
        self.kinds.extend(kinds)
        self.projects.extend(projects)
        self.branches.extend(branches)
        self.authors.extend(authors)
        self._drop_derived()

    def _drop_derived(self) -> None:
        for name in ("sittings", "findings", "generated", "authors_by_term"):
            vars(self).pop(name, None)

    def _read_vectors(self, connection: Connection, space: Space) -> None:
        if space.id != self._space_id:
            self._clear_vectors(space)
        for rows in vectors.after(connection, self._last_vector):
            ids, passages, owners, scales, packed = zip(*rows, strict=True)
            used, needed = len(self._owners), len(self._owners) + len(ids)
            if needed > len(self._matrix):
                # Spare rows, so that one new note does not copy them all. Untouched, they cost no memory.
                room = np.empty((2 * needed, space.dimensions), np.int8)
                room[:used] = self._matrix[:used]
                self._matrix = room
            self._matrix[used:needed] = np.frombuffer(b"".join(packed), np.int8).reshape(len(ids), -1)
            self._owners = _grown(self._owners, np.searchsorted(self.ids, owners))
            self._passages, self._scales = _grown(self._passages, passages), _grown(self._scales, scales)
            self._last_vector = ids[-1]


def _grown(column: NDArray[Any], more: Sequence[Any] | NDArray[Any]) -> NDArray[Any]:
    return np.concatenate([column, np.asarray(more, column.dtype)])

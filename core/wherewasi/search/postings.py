"""Which documents have a term, and how often. FTS5 takes 0.3 ms a thousand, so the longest lists are kept."""

from collections import Counter

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from wherewasi.search.keyword_index import FIELD_WEIGHTS
from wherewasi.store import search_documents

Places = NDArray[np.int64]
Posting = tuple[Places, NDArray[np.float32]]
"""Places in the catalog, ascending, and the weighted number of times that each has the term."""

_FIELD_WEIGHTS = np.array(FIELD_WEIGHTS, np.float32)
_WORTH_KEEPING = 1_000
_MOST_KEPT = 4_000_000
_MOST_PATCHED_IN = 100


class Postings:
    """The kept lists may name removed documents, which no search has in its scope."""

    def __init__(self) -> None:
        self._kept: dict[str, Posting] = {}

    def find(self, connection: Connection, ids: Places, term: str, prefix: str | None = None) -> Posting:
        """`ids` are the catalog's. With `prefix`, any term that starts so counts too."""
        if prefix:
            listed = search_documents.occurrences(connection, prefix, as_prefix=True)
            own = "" if term.startswith(prefix) else search_documents.occurrences(connection, term)
            return _counted(ids, f"{listed} {own}".strip())
        posting = self._kept.pop(term, None) or _counted(ids, search_documents.occurrences(connection, term))
        if len(posting[0]) >= _WORTH_KEEPING:
            self._kept[term] = posting
            while sum(len(places) for places, _ in self._kept.values()) > _MOST_KEPT:
                del self._kept[next(iter(self._kept))]
        return posting

    def take_in(self, connection: Connection, ids: Places, first_new: int) -> None:
        if len(ids) - first_new > _MOST_PATCHED_IN:
            self._kept.clear()
        for place in range(first_new, len(ids)) if self._kept else ():
            times: dict[str, float] = {}
            for words, weight in zip(
                search_documents.words_of(connection, int(ids[place])), FIELD_WEIGHTS, strict=True
            ):
                for term, count in Counter(words.split()).items():
                    times[term] = times.get(term, 0) + count * weight
            for term in times.keys() & self._kept.keys():
                places, counts = self._kept[term]
                self._kept[term] = np.append(places, place), np.append(counts, np.float32(times[term]))


def numbers(text: str) -> Places:
    return np.fromstring(text, np.int64, sep=" ") if text else np.zeros(0, np.int64)


def _counted(ids: Places, occurrences: str) -> Posting:
    found = numbers(occurrences)
    distinct, which = np.unique(found >> 2, return_inverse=True)
    times = np.bincount(which, _FIELD_WEIGHTS[found & 3]).astype(np.float32)
    return np.searchsorted(ids, distinct), times

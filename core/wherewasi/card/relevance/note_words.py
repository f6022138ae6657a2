"""How much of the user's note a commit says."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from wherewasi.search import words
from wherewasi.search.telling_terms import shared_terms, telling_terms

# A long message, such as a release's, has every word somewhere.
_MESSAGE_CHARS = 600
_LEAST_WORDS = 2
_LEAST_WEIGHT = 3
_SHORT_NOTE = 4
# Any change to some code has that code's names in it.
_IN_CODE = 0.6


class NoteWords:
    def __init__(self, note: str, messages: Sequence[str]) -> None:
        """A word counts for less for every further one of `messages` that has it."""
        self._terms = telling_terms(note) if note else frozenset[str]()
        uses = Counter(term for message in messages for term in shared_terms(self._terms, message))
        self._weights = {term: 1 / max(uses[term], 1) ** 0.25 for term in self._terms}
        self._written = list(dict.fromkeys(found[0] for found in words.find_words(note)))

    @staticmethod
    def brief(lines: Iterable[str]) -> str:
        return "\n".join(filter(None, lines))[:_MESSAGE_CHARS]

    def shared_with(self, message: str, code: str = "") -> tuple[tuple[str, ...], float]:
        """Return the note's words that a commit has, as the user wrote them, and their share of the note."""
        said = shared_terms(self._terms, message)
        coded = shared_terms(self._terms, code) - said
        shared = said | coded
        written = tuple(word for word in self._written if shared_terms(shared, word))
        if not said or len(shared) < _LEAST_WORDS:
            return (), 0
        weight = sum(self._weights[term] * (1 if term in said else _IN_CODE) for term in shared)
        return written, min(weight / self._expected_weight(), 1)

    def _expected_weight(self) -> float:
        """A long note says more than any commit would, so less of it is expected."""
        whole = max(sum(self._weights.values()), _LEAST_WEIGHT)
        return min(whole, math.sqrt(whole * _SHORT_NOTE))

"""The coverage band of a search: how much related material there is. It cannot promise an answer."""

import math

import numpy as np

from wherewasi.model.coverage import GAP, RICH, SPARSE, Coverage
from wherewasi.model.text import shorten
from wherewasi.search.catalog import Scores
from wherewasi.search.keyword_scores import KeywordScores

_RICH_FROM = 0.6
_SPARSE_FROM = 0.3
# The more entries there are, the closer the nearest comes by luck: not at all with ten, this with a thousand.
_MOST_LUCK = 0.4
_NAMED_WORDS = 8
_REASONS = {
    RICH: "{} has closely related entries",
    SPARSE: "{} has loosely related entries",
    GAP: "nothing in {} is closely related",
}
_NO_ENTRY_HAS = "no entry has "


def measure(keywords: KeywordScores, relatedness: Scores | None, searched: int) -> float:
    """From 0 to 1: how well the best entry has both the question's words and its meaning."""
    luck = _MOST_LUCK * min(max(math.log10(searched or 1) - 1, 0) / 2, 1)
    if relatedness is None:
        best = float(keywords.covered.max(initial=0)) - luck / 2
    else:
        # An entry with every word is related, even where they are in a diff that the model never read.
        both = keywords.covered + np.maximum(relatedness, np.square(keywords.covered))
        best = float(both.max(initial=0)) / 2 - luck
    return round(min(max(best, 0), 1), 3)


def unmatched(keywords: KeywordScores) -> tuple[str, ...]:
    found = {each.term.word for each in keywords.matches if len(each.places)}
    asked = dict.fromkeys(each.term.word for each in keywords.matches if each.term.counts)
    return tuple(word for word in asked if word not in found)


def judge(score: float, missing: tuple[str, ...], searched: str = "your journal") -> Coverage:
    band = RICH if score >= _RICH_FROM else SPARSE if score >= _SPARSE_FROM else GAP
    return naming_missing(Coverage(band, (_REASONS[band].format(searched),)), missing)


def naming_missing(coverage: Coverage, missing: tuple[str, ...]) -> Coverage:
    """Return it with these as the words that no entry has, in place of any that it named."""
    reasons = [each for each in coverage.reasons if not each.startswith(_NO_ENTRY_HAS)]
    if missing:
        named = ", ".join(f"“{shorten(word, 40)}”" for word in missing[:_NAMED_WORDS])
        more = f" and {len(missing) - _NAMED_WORDS} more" if len(missing) > _NAMED_WORDS else ""
        reasons.append(f"{_NO_ENTRY_HAS}{named}{more}")
    return Coverage(coverage.band, tuple(reasons))

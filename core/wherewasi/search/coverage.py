"""The coverage band of a search: how much related material there is. It cannot promise an answer."""

from collections.abc import Sequence

import numpy as np

from wherewasi.model.coverage import GAP, RICH, SPARSE, Coverage
from wherewasi.model.search_results import Elsewhere
from wherewasi.model.text import shorten
from wherewasi.search.catalog import Scores
from wherewasi.search.keyword_scores import KeywordScores

RICH_FROM = 0.6
SPARSE_FROM = 0.3
# The more entries there are, the closer the nearest comes by luck. Among a few dozen so little does that a
# note which shares no word with the question, and has half an answer's closeness, is usually the one meant.
_LUCK_BY_SIZE = {50: -0.05, 400: 0.32, 1000: 0.4}
_NAMED_WORDS = 8
_REASONS = {
    RICH: "{} has closely related entries",
    SPARSE: "{} has loosely related entries",
    GAP: "nothing in {} is closely related",
}


def fit(keywords: KeywordScores, relatedness: Scores | None) -> Scores:
    """Return how well each entry has both the question's words and its meaning. An answer gets about 1."""
    if relatedness is None:
        return keywords.covered
    # An entry with every word is related, even where they are in a diff that the model never read.
    both = keywords.covered + np.maximum(relatedness, np.square(keywords.covered))
    return np.asarray(both / 2, np.float32)


def luck(searched: int, by_meaning: bool) -> float:
    """Return how much of the best fit among so many entries is put down to chance."""
    sizes, shares = np.log(list(_LUCK_BY_SIZE)), list(_LUCK_BY_SIZE.values())
    share = float(np.interp(np.log(searched or 1), sizes, shares))
    return share if by_meaning else max(share, 0) / 2


def measure(fits: Scores, searched: int, by_meaning: bool) -> float:
    """Return the score, from 0 to 1, that the band is cut from."""
    if not (best := float(fits.max(initial=0))):
        return 0
    return round(min(max(best - luck(searched, by_meaning), 0), 1), 3)


def unmatched(keywords: KeywordScores) -> tuple[str, ...]:
    found = {each.term.word for each in keywords.matches if len(each.places)}
    asked = dict.fromkeys(each.term.word for each in keywords.matches if each.term.counts)
    return tuple(word for word in asked if word not in found)


def judge(
    score: float,
    searched: str,
    missing: Sequence[str],
    in_other_projects: Sequence[str] = (),
    elsewhere: Sequence[Elsewhere] = (),
) -> Coverage:
    """Choose the band, and say why. Of the `missing` words, `in_other_projects` are not denied outright."""
    band = RICH if score >= RICH_FROM else SPARSE if score >= SPARSE_FROM else GAP
    reasons = [_REASONS[band].format(searched)]
    if elsewhere:
        reasons.append(Elsewhere.summary(elsewhere))
    if nowhere := [word for word in missing if word not in in_other_projects]:
        reasons.append(f"no entry has {_quoted(nowhere)}")
    if outside := [word for word in missing if word in in_other_projects]:
        reasons.append(f"only other projects have {_quoted(outside)}")
    return Coverage(band, tuple(reasons))


def _quoted(words: Sequence[str]) -> str:
    named = ", ".join(f"“{shorten(word, 40)}”" for word in words[:_NAMED_WORDS])
    return named + (f" and {len(words) - _NAMED_WORDS} more" if len(words) > _NAMED_WORDS else "")

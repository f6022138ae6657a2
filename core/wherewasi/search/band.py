"""The coverage band of a search: how much related material there is. It cannot promise an answer."""

import math
from dataclasses import dataclass

import numpy as np

from wherewasi.model.coverage import GAP, RICH, SPARSE, Coverage
from wherewasi.model.text import shorten
from wherewasi.search.catalog import Scores
from wherewasi.search.keywords import KeywordScores
from wherewasi.search.spaces import Space

_RICH_FROM = 0.7
_SPARSE_FROM = 0.35
_NAMED_WORDS = 8


@dataclass(frozen=True)
class Evidence:
    covered: float
    """The most of the question that one entry has, by the rarity of its words."""
    known: float
    """The share of the question that any entry has."""
    strength: float
    """The best keyword score, against that of an entry with every word."""
    relatedness: float | None


def weigh(keywords: KeywordScores, cosines: tuple[Space, Scores] | None) -> Evidence:
    most = keywords.most or 1
    known = sum(each.rarity for each in keywords.matches if each.term.counts and len(each.places))
    nearest = float(cosines[1].max(initial=-np.inf)) if cosines else -math.inf
    return Evidence(
        float(keywords.covered.max(initial=0)),
        known / most,
        float(keywords.scores.max(initial=0)) / most,
        cosines[0].relatedness(nearest) if cosines and math.isfinite(nearest) else None,
    )


def score(evidence: Evidence) -> float:
    by_words = (evidence.covered + evidence.known + min(evidence.strength, 1)) / 3
    if evidence.relatedness is None:
        return by_words
    return (by_words + min(max(evidence.relatedness, 0), 1)) / 2


def unmatched(keywords: KeywordScores) -> tuple[str, ...]:
    found = {each.term.word for each in keywords.matches if len(each.places)}
    asked = dict.fromkeys(each.term.word for each in keywords.matches if each.term.counts)
    return tuple(word for word in asked if word not in found)


def judge(evidence: Evidence, missing: tuple[str, ...]) -> Coverage:
    value = score(evidence)
    band = RICH if value >= _RICH_FROM else SPARSE if value >= _SPARSE_FROM else GAP
    reason = {
        RICH: "your journal has closely related entries",
        SPARSE: "your journal has loosely related entries",
        GAP: "nothing in your journal is closely related",
    }[band]
    named = ", ".join(f"“{shorten(word, 40)}”" for word in missing[:_NAMED_WORDS])
    more = f" and {len(missing) - _NAMED_WORDS} more" if len(missing) > _NAMED_WORDS else ""
    return Coverage(band, (reason, f"no entry has {named}{more}") if missing else (reason,))

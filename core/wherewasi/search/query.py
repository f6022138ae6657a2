"""Reading a question into terms, phrases and a period. No text is an operator, so none is an error."""

import re

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.periods import Period, find_period
from wherewasi.search import words

_COMMON = """a about after again all also am an and any anything are around as at be been before being both
but by can could d did didn do does doesn doing don done during each for from had has have having he her here
hers him his how i if in into is isn it its just ll m many me might more most much my no not of off on once
only or other our out over re s she should so some such t than that the their them then there these they this
those through to too under until up us ve very was wasn we were what when where which while who whom whose why
will with would you your"""
_COMMON_WORDS = frozenset(_COMMON.split())
_COMMON_TERMS = frozenset(words.terms(_COMMON))
# With a period, these ask for whatever happened then.
_VAGUE_WORDS = frozenset(
    "work worked working happen happens happened think thinking thought notes changed".split()
)
_QUOTED = re.compile(r'["“]([^"“”]+)["”]')
_JOINED = re.compile(r"\b\w+(?:(?:[./\\-]|::)\w+)+")
_COMMIT_START = re.compile(r"[0-9a-f]{7,}|(?=.*\d)(?=.*[a-f])[0-9a-f]{4,}")
_SHORTEST_PREFIX = 2


class Term(Struct, frozen=True):
    text: str
    word: str
    """As the user wrote it."""
    counts: bool = True
    """Whether an entry must have it to cover the question."""
    prefix: str | None = None
    """Longer terms that start with this match too."""
    exact: bool = False
    """A whole identifier or the start of a commit: whoever types one wants that very thing."""


class Query(Struct, frozen=True):
    text: str
    """What to embed. Empty if the question is only a time, or nothing at all."""
    terms: tuple[Term, ...]
    phrases: tuple[tuple[str, ...], ...]
    period: Period | None
    authors: frozenset[str] = frozenset()


def read_query(text: str, now: float, unfinished: bool = False) -> Query:
    """With `unfinished`, the last word may be only the start of one."""
    period = find_period(text, now)
    start, end = period.place if period else (0, 0)
    # A lone `_` has no term, and must not stand in for the common words beside it.
    matches = [match for match in words.find_words(text) if words.read_word(match[0]).parts]
    found = [(match, start <= match.start() < end) for match in matches]
    telling = [(match, dated) for match, dated in found if match[0].casefold() not in _COMMON_WORDS]
    if period and all(dated or match[0].casefold() in _VAGUE_WORDS for match, dated in telling):
        return Query("", _terms([(match, False) for match, dated in telling if dated], None), (), period)
    if period and period.relative:
        telling = [(match, dated) for match, dated in telling if not dated]
    terms = _terms(telling or found, len(text) if unfinished else None)
    meant = text[:start] + text[end:] if period else text
    return Query(meant.strip(), terms, _phrases(meant), period)


def _terms(found: list[tuple[re.Match[str], bool]], open_end: int | None) -> tuple[Term, ...]:
    terms: dict[str, Term] = {}
    for match, dated in found:
        for term in _word_terms(match[0], counts=not dated, unfinished=match.end() == open_end):
            terms.setdefault(term.text, term)
    return tuple(terms.values())[: limits.QUERY_TERMS]


def _word_terms(written: str, counts: bool, unfinished: bool) -> list[Term]:
    word, folded = words.read_word(written), words.fold(written)
    if words.is_unspaced(written):
        return [Term(part, written, counts) for part in word.parts]
    if _COMMIT_START.fullmatch(folded):
        return [Term((word.extras or word.parts)[0], written, counts, folded, exact=True)]
    prefix = folded.replace("_", "") if unfinished and len(folded) >= _SHORTEST_PREFIX else None
    if not word.extras:
        return [Term(part, written, counts, prefix) for part in word.parts]
    parts = [Term(part, written, counts) for part in word.parts if part not in _COMMON_TERMS]
    return [*parts, Term(word.extras[0], written, counts and not parts, prefix, exact=True)]


def _phrases(text: str) -> tuple[tuple[str, ...], ...]:
    """Quoted words, and those that a path or a version joins, count more where they stand together."""
    pieces = [*_QUOTED.findall(text), *_JOINED.findall(text)]
    phrases = (
        tuple(part for match in words.find_words(piece) for part in words.read_word(match[0]).parts)
        for piece in pieces
    )
    return tuple(dict.fromkeys(each for each in phrases if 1 < len(each) <= limits.QUERY_TERMS))[:8]

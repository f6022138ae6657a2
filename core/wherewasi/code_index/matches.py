"""The definitions and chunks that best match some words. Their text is read from the checkout, not kept."""

import heapq
from collections.abc import Collection
from contextlib import suppress
from functools import cache
from pathlib import Path
from sqlite3 import Connection

from msgspec import Struct

from wherewasi.code_index import files, paths, scores
from wherewasi.code_index.chunks import FILE
from wherewasi.code_index.results import Place
from wherewasi.model.search_results import Passage
from wherewasi.model.text import one_line, shorten, well_formed
from wherewasi.search import words

_ROLE_WEIGHTS = {paths.SOURCE: 1.0, paths.TEST: 0.7, paths.OTHER: 0.7}
_PATH_WEIGHT = 0.3
_EXACT_NAME_WEIGHT = 2
_RERANKED = 200
_LINE_CHARS = 240


class Match(Struct, frozen=True):
    place: Place
    score: float
    text: str
    passage: Passage


class CodeMatches(Struct, frozen=True):
    matches: list[Match]
    share: float
    """Of the query's terms, those that the best match has."""
    unmatched: tuple[str, ...]
    """The words that are nowhere in the code."""


def find(db: Connection, root: Path, text: str, most: int) -> CodeMatches:
    terms = scores.query_terms(text)
    scored = scores.score(db, terms)
    weight_of = cache(lambda path: _ROLE_WEIGHTS[paths.role(path)])
    weighed = {
        piece: (value + _PATH_WEIGHT * scored.paths.get(path, 0)) * weight_of(path)
        for piece, value in scored.pieces.items()
        for path in (scored.file_of[piece],)
    }
    places = {
        it: scores.place(db, it) for it in heapq.nlargest(most + _RERANKED, weighed, weighed.__getitem__)
    }
    for piece, place in places.items():
        if _is_named(place, text):
            weighed[piece] *= _EXACT_NAME_WEIGHT
    best = sorted(places, key=lambda it: (-weighed[it], places[it].path, places[it].line))[:most]

    @cache
    def lines_of(path: str) -> list[str]:
        with suppress(files.LeftOutError):  # it changed a moment ago
            return files.read_text(root, path).split("\n")
        return []

    written = dict.fromkeys(found[0] for found in words.find_words(text))
    return CodeMatches(
        [_match(places[it], weighed[it], lines_of(places[it].path), terms) for it in best],
        len(scored.terms_of[best[0]]) / len(terms) if best else 0,
        tuple(it for it in written if scored.unmatched.intersection(words.read_word(it).parts)),
    )


def _is_named(place: Place, text: str) -> bool:
    if place.kind == FILE:
        return f"/{place.path}".endswith(f"/{text.strip()}")
    name, wanted = (it.replace("_", "").replace("::", ".").casefold() for it in (place.name or "", text))
    return bool(name) and f".{name}".endswith("." + "".join(wanted.split()).removesuffix("()"))


def _match(place: Place, score: float, lines: list[str], terms: Collection[str]) -> Match:
    own = lines[place.line - 1 : place.last_line] or [""]
    wanted = set(terms)
    row = max(range(len(own)), key=lambda it: len(wanted.intersection(words.terms(own[it][:_LINE_CHARS]))))
    shown = shorten(one_line(own[row]).strip(), _LINE_CHARS)
    spans = tuple(it.span() for it in words.find_words(shown) if wanted.intersection(words.terms(it[0])))
    passage = Passage(f"{well_formed(place.path)}:{place.line + row}", shown, spans)
    return Match(place, round(score, 3), "\n".join(own), passage)

"""BM25 over the pieces of a checkout, and over its files as sums of their pieces."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from sqlite3 import Connection

from msgspec import Struct

from wherewasi.code_index.chunks import FILE
from wherewasi.code_index.results import Place
from wherewasi.model import limits
from wherewasi.model.text import decode
from wherewasi.search import words

_SATURATION = 1.2
_LENGTH_SHARE = 0.75
_FILLER = frozenset(
    words.terms(
        "a an and are as at be been but by can could did do does for from had has have how i if in "
        "into is it its me my no not of on or our should so than that the their then there these they this "
        "to was we were what when where which while who why will with would you your"
    )
)
_OCCURRENCES = "SELECT doc, sum(col = 'name'), sum(col = 'body') FROM occurrences WHERE term = ? GROUP BY doc"


class Scores(Struct, frozen=True):
    pieces: dict[int, float]
    files: dict[str, float]
    paths: dict[str, float]
    """By the words of the path alone."""
    file_of: dict[int, str]
    terms_of: dict[int, set[str]]
    unmatched: frozenset[str]


def query_terms(text: str, most: int = limits.QUERY_TERMS) -> Counter[str]:
    """The first different ones, with how often each comes. Filler goes, unless it is all there is."""
    every = [
        term
        for found in words.find_words(text)
        for word in (words.read_word(found[0]),)
        for term in (*word.parts, *word.extras)
    ]
    counts = Counter([each for each in every if each not in _FILLER] or every)
    return Counter(dict(list(counts.items())[:most]))


def kept_terms(text: str) -> str:
    """For a text that is short enough to be scanned, with no index."""
    return " ".join(each for each in words.terms(text) if each not in _FILLER)


def rarity(having: int, total: int) -> float:
    return math.log(1 + (total - having + 0.5) / (having + 0.5))


def saturated(count: float, length: float, usual_length: float) -> float:
    damping = _SATURATION * (1 - _LENGTH_SHARE + _LENGTH_SHARE * length / max(usual_length, 1))
    return count * (_SATURATION + 1) / (count + damping)


def score(db: Connection, terms: Counter[str]) -> Scores:
    """A term in a definition's name, or in a file's path, counts once more at its full rarity."""
    path_of = {number: decode(path) for number, path in db.execute("SELECT id, path FROM files")}
    file_of, lengths, wholes, file_lengths = dict[int, str](), dict[int, int](), set[int](), Counter[str]()
    for piece, file_id, length, kind in db.execute("SELECT id, file_id, length, kind FROM pieces"):
        file_of[piece], lengths[piece] = path_of[file_id], length
        file_lengths[path_of[file_id]] += length
        if kind == FILE:
            wholes.add(piece)
    usual_piece, usual_file = _mean(lengths.values()), _mean(file_lengths.values())
    pieces, files, paths = defaultdict[int, float](float), *(defaultdict[str, float](float) for _ in range(2))
    terms_of, unmatched = defaultdict[int, set[str]](set), set(terms)
    for term, repeats in terms.items():
        rows, in_files = db.execute(_OCCURRENCES, (term,)).fetchall(), Counter[str]()
        stress = 1 + math.log(repeats)
        weight = stress * rarity(len(rows), len(lengths))
        named = [piece for piece, in_name, _ in rows if in_name and piece in wholes]
        for piece, in_name, in_body in rows:
            pieces[piece] += weight * (saturated(in_body, lengths[piece], usual_piece) + bool(in_name))
            in_files[file_of[piece]] += in_name + in_body
            terms_of[piece].add(term)
            unmatched.discard(term)
        weight = stress * rarity(len(in_files), len(file_lengths))
        for path, count in in_files.items():
            files[path] += weight * saturated(count, file_lengths[path], usual_file)
        for piece in named:
            paths[file_of[piece]] += stress * rarity(len(named), len(file_lengths))
    return Scores(dict(pieces), dict(files), dict(paths), file_of, dict(terms_of), frozenset(unmatched))


def place(db: Connection, piece: int) -> Place:
    query = (
        "SELECT path, name, kind, line, last_line, changed_at FROM pieces"
        " JOIN files ON files.id = file_id WHERE pieces.id = ?"
    )
    path, *rest = db.execute(query, (piece,)).fetchone()
    return Place(decode(path), *rest)


def _mean(numbers: Iterable[int]) -> float:
    listed = list(numbers)
    return sum(listed) / max(len(listed), 1)

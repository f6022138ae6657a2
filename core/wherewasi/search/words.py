"""Turning text into the index's terms, so that `getUserById` meets `get_user_by_id` and 缓存 its sentence."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from msgspec import Struct

from wherewasi.search import stemmer

RULES = f"1 {stemmer.VERSION}"
"""Changing this has every entry indexed again."""

_HAN = "\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
# Scripts that put no spaces between words, and Korean, which joins particles to them.
_UNSPACED = (
    _HAN + "\u0e00-\u0eff\u1000-\u109f\u1100-\u11ff\u1780-\u17ff\u3040-\u30ff\uac00-\ud7af\uff66-\uff9f"
)
_MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0966-\u0dff"
_EMOJI = "\u2600-\u27bf\U0001f300-\U0001faff"
_WORD = re.compile(
    rf"[{_UNSPACED}]+|[{_EMOJI}]|\b[A-Za-z](?:\+\+|#)(?![A-Za-z])|(?:[^\W{_UNSPACED}]|[{_MARKS}])+"
)
_IS_UNSPACED, _IS_HAN = re.compile(f"[{_UNSPACED}]"), re.compile(f"[{_HAN}]")
_ACCENT = re.compile("[\u0300-\u036f]")
_BOUNDARY = re.compile(
    r"_+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})|(?<=\d)(?=[A-Za-z])|(?<=[A-Za-z])(?=\d)"
)
_HASH = re.compile(r"(?=.*\d)[0-9a-f]{7,}")
_LONGEST_TERM = 64
_LONGEST_CACHED = 200


class Word(Struct, frozen=True):
    parts: tuple[str, ...]
    """Its terms, in the order that a phrase has them."""
    extras: tuple[str, ...] = ()
    """An identifier as a whole, or the single characters of a Chinese word."""


def find_words(text: str) -> Iterator[re.Match[str]]:
    return _WORD.finditer(text)


def terms(text: str) -> list[str]:
    """The extras come last, so that they split no phrase."""
    words = [read_word(each) for each in _WORD.findall(text)]
    return [
        *(term for word in words for term in word.parts),
        *(term for word in words for term in word.extras),
    ]


def read_word(written: str) -> Word:
    return _read_cached(written) if len(written) <= _LONGEST_CACHED else _read(written)


def is_unspaced(written: str) -> bool:
    return bool(_IS_UNSPACED.match(written))


def fold(written: str) -> str:
    return _without_accents(written).casefold()


def tag_term(tag: str) -> str:
    """No word has a colon, so only the filter finds this."""
    return "tag:" + fold(tag.strip().lstrip("#")).encode("utf-8", "replace").hex()


def _read(written: str) -> Word:
    plain = _without_accents(written)
    if is_unspaced(plain):
        pairs = tuple(plain[start : start + 2] for start in range(max(len(plain) - 1, 1)))
        return Word(pairs, tuple(_IS_HAN.findall(plain)) if len(plain) > 1 else ())
    if _HASH.fullmatch(plain.lower()) or len(plain) > _LONGEST_CACHED:
        return Word((plain.casefold()[:_LONGEST_TERM],))
    parts = [part.casefold() for part in _BOUNDARY.split(plain) if part]
    return Word(tuple(map(_stem, parts)), (_stem("".join(parts)),) if len(parts) > 1 else ())


_read_cached = lru_cache(maxsize=50_000)(_read)


def _without_accents(written: str) -> str:
    if written.isascii():
        return written
    bare = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFKD", written)))
    # A compatibility form can hold punctuation, as ⑴ does, where FTS5 would split the term.
    return "".join(each for each in bare if each.isalnum() or each == "_" or not each.isascii())


def _stem(part: str) -> str:
    if not part.isalpha():
        return part[:_LONGEST_TERM]
    return stemmer.stem(part)[:_LONGEST_TERM]

"""Cutting a file into pieces: each definition, and chunks of whatever lies outside them."""

from collections.abc import Iterator
from itertools import groupby

from msgspec import Struct

from wherewasi.code_index import paths

CHUNK = "text"
FILE = "file"
_CHUNK_LINES = 40
# A comment, a decorator or an attribute belongs to the definition below it.
_LEADS = ("#", "//", "/*", "*", "@")


class Chunk(Struct, frozen=True):
    kind: str
    name: str | None
    line: int
    last_line: int
    text: str
    """Without the definitions inside it, so that each line is in one piece."""


def cut(path: str, text: str) -> Iterator[Chunk]:
    lines, found = text.removesuffix("\n").split("\n"), []
    if grammar := paths.GRAMMARS.get(paths.ending(path)):
        from wherewasi.code_index.grammars import definitions

        found = definitions(grammar, text)
    owners: list[int | None] = [None] * len(lines)
    for number, each in enumerate(found):
        start, end = min(each.line, len(lines)) - 1, min(each.last_line, len(lines))
        while start and owners[start - 1] == owners[start] and lines[start - 1].lstrip().startswith(_LEADS):
            start -= 1
        owners[start:end] = [number] * (end - start)
    texts: list[list[str]] = [[] for _ in found]
    for owner, run in groupby(range(len(lines)), owners.__getitem__):
        rows = list(run)
        if owner is None:
            yield from _chunks(lines, rows[0], rows[-1] + 1)
        else:
            texts[owner] += lines[rows[0] : rows[-1] + 1]
    for each, own in zip(found, texts, strict=True):
        yield Chunk(each.kind, each.name, each.line, min(each.last_line, len(lines)), "\n".join(own))


def _chunks(lines: list[str], start: int, end: int) -> Iterator[Chunk]:
    for first in range(start, end, _CHUNK_LINES):
        last = min(first + _CHUNK_LINES, end)
        if (text := "\n".join(lines[first:last])).strip():
            yield Chunk(CHUNK, None, first + 1, last, text)

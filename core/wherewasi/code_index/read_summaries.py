"""What a briefing is told about the code. It only reads what the last indexing left."""

from itertools import chain, zip_longest
from typing import Literal

from msgspec import Struct

from wherewasi.code_index.cache import Cache
from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.projects.from_name import ResolvedProject
from wherewasi.search import words

_NOTES = "SELECT note, priority, file, area, terms FROM notes WHERE kind = ? ORDER BY rowid"
_LESSONS = "SELECT note, 'low', file, NULL, terms FROM lessons ORDER BY at DESC LIMIT 200"


class CodeNote(Struct, frozen=True):
    note: str
    priority: Literal["high", "medium", "low"]
    file: str | None
    area: str | None


def notes_for(engine: Engine, resolved: ResolvedProject, scope: str | None, most: int) -> list[CodeNote]:
    """Features, files that were looked up and lessons take turns. Those that match the scope come first."""
    kinds = [Cache.of_project(engine.home, resolved.project.id).glance(_LESSONS)]
    if resolved.folder:
        index = Cache.of_checkout(engine.home, resolved.folder)
        kinds[:0] = index.glance(_NOTES, "feature"), index.glance(_NOTES, "topic")
    wanted = set(words.terms((scope or "")[: limits.QUERY_CHARS]))
    rows = [
        (len(wanted.intersection(row[-1].split())) if wanted else 0, row)
        for row in chain.from_iterable(zip_longest(*kinds))
        if row
    ]
    rows.sort(key=lambda each: -each[0])
    return [
        CodeNote(note, "high" if matches else priority, file, area)
        for matches, (note, priority, file, area, _) in rows[: max(most, 0)]
    ]

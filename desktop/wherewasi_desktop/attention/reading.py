"""Counts how long each file is in front of the user. No Qt, and no clock."""

from pathlib import Path

from msgspec.structs import replace

from wherewasi.model.cursors import Cursor
from wherewasi.model.reading import FileRead, latest_reads
from wherewasi.model.text import DAY, MINUTE

# Someone who reads still scrolls now and then.
_LONGEST_STILLNESS = 2 * MINUTE
# Looks come every second. A longer gap was a sleep.
_LONGEST_GAP = 5


class ReadingLog:
    def __init__(self) -> None:
        self._reads: dict[Path, dict[str, FileRead]] = {}
        self._in_front: tuple[Path, str] | None = None
        self._looked_at = 0.0

    def look(
        self,
        now: float,
        root: Path | None,
        cursor: Cursor | None,
        idle_seconds: float,
        given_at: float | None = None,
    ) -> None:
        """Record which file is in front now, if any. The time since the last look goes to the one before."""
        elapsed = now - self._looked_at if 0 <= now - self._looked_at <= _LONGEST_GAP else 0
        if idle_seconds >= _LONGEST_STILLNESS:
            root = None
        if self._in_front:
            self._add(self._in_front[0], Cursor(self._in_front[1]), elapsed, self._looked_at)
        self._in_front, self._looked_at = (root, cursor.path) if root and cursor else None, now
        if root and cursor:
            self._add(root, cursor, 0, now)
            reads = self._reads[root]
            reads[cursor.path] = replace(reads[cursor.path], given_at=given_at)

    def of(self, root: Path) -> tuple[FileRead, ...]:
        return latest_reads(self._reads.get(root, {}).values())

    def forget(self, root: Path) -> None:
        """Start afresh in a checkout, whose branch has changed."""
        self._reads.pop(root, None)
        self._in_front = None

    def _add(self, root: Path, cursor: Cursor, seconds: float, at: float) -> None:
        reads = self._reads.setdefault(root, {})
        known = reads.get(cursor.path)
        if known is None or at - known.at >= DAY / 2:
            self._reads[root] = reads = {read.path: read for read in self.of(root)}
            known = FileRead(cursor.path, 0, at)
        line, column = (cursor.line, cursor.column) if cursor.line else (known.line, known.column)
        reads[cursor.path] = FileRead(cursor.path, known.seconds + seconds, at, line, column, known.given_at)

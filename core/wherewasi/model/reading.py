"""Which files the user has had in front of them, and for how long."""

from collections.abc import Iterable

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.text import DAY

GLANCE_SECONDS = 5
"""A file that was in front for less was only passed through."""


class FileRead(Struct, frozen=True):
    path: str
    seconds: float
    at: float
    """When it was last in front."""
    line: int | None = None
    column: int | None = None
    given_at: float | None = None
    """If it is known only from a terminal editor's arguments, when that editor was started."""

    @property
    def known_until(self) -> float:
        """This is the last time at which it is known to have been in front. A later edit outweighs it."""
        return self.given_at or self.at + GLANCE_SECONDS


def latest_reads(reads: Iterable[FileRead]) -> tuple[FileRead, ...]:
    """Keep each file's newest record, the last looked at first. Another day's drop off as today's begin."""
    by_path = {read.path: read for read in sorted(reads, key=lambda read: read.at)}
    newest_first = sorted(by_path.values(), key=lambda read: -read.at)
    recent = [read for read in newest_first if newest_first[0].at - read.at < DAY / 2]
    kept = recent[:1] + [read for read in recent[1:] if read.seconds >= GLANCE_SECONDS]
    return tuple(kept[: limits.READ_FILES])

"""What was last read from each calendar, as a small file: start times, and never a title or an address."""

import json
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import asdict

from wherewasi.calendars.sources import Source
from wherewasi.model.errors import UnavailableError
from wherewasi.model.text import DAY, MINUTE, ago, counted
from wherewasi.system.atomic_write import write_atomically
from wherewasi.system.home import Home, make_private_folder

HORIZON_SECONDS = 14 * DAY
REFRESH_SECONDS = 15 * MINUTE
# Just after waking, the network is often not up yet.
_RETRY_SECONDS = 3 * MINUTE


class SavedTimes(Struct, frozen=True):
    tried_at: float
    stamp: str = ""
    emails: tuple[str, ...] = ()
    """The setting as it was then."""
    read_at: float | None = None
    starts: tuple[float, ...] = ()
    remarks: tuple[str, ...] = ()
    """On single events that could not be read."""
    problem: str | None = None
    """The cause and remedy, if the last try failed. `starts` are then from the time before."""

    def is_stale(self, source: Source, emails: tuple[str, ...], now: float) -> bool:
        wait = _RETRY_SECONDS if self.problem and source.url else REFRESH_SECONDS
        return not 0 <= now - self.tried_at < wait or (self.stamp, self.emails) != (source.stamp(), emails)

    def describe(self, now: float) -> str:
        coming = sum(start > now for start in self.starts)
        if self.read_at is None:
            return self.problem or ""
        age = ago(now - self.read_at)
        if self.problem:
            return self.problem + (f" The times that were read {age} are still used." if coming else "")
        found = f"{counted(coming, 'start time')} in the next {HORIZON_SECONDS // DAY} days, read {age}."
        return " ".join((found, *self.remarks))


Agenda = Mapping[str, SavedTimes]
"""By each source's key."""


def stale(agenda: Agenda, sources: list[Source], emails: tuple[str, ...], now: float) -> list[Source]:
    return [it for it in sources if it.key not in agenda or agenda[it.key].is_stale(it, emails, now)]


def starts(agenda: Agenda, sources: list[Source]) -> list[float]:
    return sorted({start for it in sources if it.key in agenda for start in agenda[it.key].starts})


def load(home: Home) -> Agenda:
    """It is only a cache, so one that is damaged counts as empty."""
    try:
        return {key: _reading(**kept) for key, kept in json.loads(_file(home).read_bytes()).items()}
    except (OSError, ValueError, TypeError, AttributeError):
        return {}


def save(home: Home, agenda: Agenda) -> None:
    make_private_folder(home.data_dir)
    text = json.dumps({key: asdict(reading) for key, reading in agenda.items()})
    try:
        write_atomically(_file(home), text.encode(), synced=False)
    except OSError as error:
        raise UnavailableError(
            f"Cannot write {_file(home)}: {error.strerror}.", "Check that the disk has space."
        ) from error


def discard(home: Home) -> None:
    _file(home).unlink(missing_ok=True)


def _file(home: Home) -> Path:
    return home.data_dir / "calendar.json"


def _reading(
    tried_at: float,
    stamp: str,
    emails: list[str],
    read_at: float | None,
    starts: list[float],
    remarks: list[str],
    problem: str | None,
) -> SavedTimes:
    times = tuple(map(float, starts))
    return SavedTimes(
        float(tried_at), stamp, tuple(emails), read_at and float(read_at), times, tuple(remarks), problem
    )

"""Reading calendars again. It loads the parser and the HTTP client, so the tray leaves it to a child."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from msgspec.structs import replace

from wherewasi.calendars import saved_times
from wherewasi.calendars.download import fetch
from wherewasi.calendars.events import EventStarts, find_starts
from wherewasi.calendars.saved_times import Agenda, SavedTimes
from wherewasi.calendars.sources import Source, sources_in
from wherewasi.config.settings import CalendarSettings
from wherewasi.git.runner import Git
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import HOUR
from wherewasi.system.deadlines import within
from wherewasi.system.home import Home


def refresh(home: Home, settings: CalendarSettings, clock: Callable[[], float], only_stale: bool) -> Agenda:
    """Each is saved as it is read, so that a slow one does not hold back the others."""
    sources, before = sources_in(settings, home.config_dir), saved_times.load(home)
    known = {source.key: before[source.key] for source in sources if source.key in before}
    wanted = saved_times.stale(known, sources, settings.emails, clock()) if only_stale else sources
    emails = settings.emails or (_git_emails() if wanted else ())
    for source in sorted(wanted, key=lambda each: bool(each.url)):
        now = clock()
        tried = replace(
            known.get(source.key, SavedTimes(now)), tried_at=now, stamp=source.stamp(), emails=settings.emails
        )
        known[source.key] = _attempt(source, tried, partial(_read, source, now, emails, not settings.emails))
        saved_times.save(home, known)
    return known


def _attempt(source: Source, tried: SavedTimes, read: Callable[[], EventStarts]) -> SavedTimes:
    try:
        found = within(limits.CALENDAR_SECONDS, read)
    except WherewasiError as error:
        return replace(tried, problem=f"{error.message} {error.hint}")
    except TimeoutError:
        cause = f"Reading the calendar {source.label} took over {limits.CALENDAR_SECONDS:g} s."
        return replace(tried, problem=f"{cause} Check the connection, or publish a shorter span of it.")
    return replace(tried, read_at=tried.tried_at, starts=found.earliest, remarks=found.remarks, problem=None)


def _read(source: Source, now: float, emails: tuple[str, ...], trusts_owner: bool) -> EventStarts:
    span = (now - HOUR, now + saved_times.HORIZON_SECONDS)
    return find_starts(fetch(source), source.label, span, emails, trusts_owner)


def _git_emails() -> tuple[str, ...]:
    try:
        email = Git(Path("/")).probe("config", "--global", "--includes", "user.email")
    except WherewasiError:
        return ()
    return (email.strip().lower(),) if email else ()

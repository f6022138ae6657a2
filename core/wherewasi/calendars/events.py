"""The times at which a calendar's meetings start."""

import re
import warnings
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, tzinfo
from functools import partial
from zoneinfo import ZoneInfo

import icalendar
import recurring_ical_events
from icalendar.timezone import tzp

from wherewasi.calendars.split_events import Outline, Properties, read_outlines, value, value_of
from wherewasi.model.text import DAY, counted

_TIMING = ("DTSTART", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID")
# Wider than any two zones are apart, for dates that are compared before their zone is known.
_MARGIN_SECONDS = 2 * DAY
_MOST_STARTS = 1_000
_DATE = re.compile(r"\d{8}")
_UNTIL = re.compile(r"UNTIL=(\d{8})", re.IGNORECASE)
_UNTIL_A_DATE = re.compile(r"UNTIL=\d{8}(?=;|$)")
_INCESSANT = re.compile(r"FREQ=(?:SECONDLY|MINUTELY)|INTERVAL=0+(?!\d)", re.IGNORECASE)
_EMAIL = re.compile(r"[\w.+'-]{1,64}@[\w.-]+")
_DECLINED = re.compile(r';PARTSTAT="?DECLINED', re.IGNORECASE)
_EMAIL_PARAMETER = re.compile(r';EMAIL="?([^";:]+)', re.IGNORECASE)
# A calendar that Outlook publishes lists no attendees, and says this only in the title.
_CALLED_OFF = re.compile(r"(?:cancell?ed(?: event)?|declined):", re.IGNORECASE)
_ALL_DAY_FLAGS = ("X-MICROSOFT-CDO-ALLDAYEVENT", "X-MICROSOFT-MSNCALENDAR-ALLDAYEVENT")


@dataclass
class EventStarts:
    starts: set[float] = field(default_factory=set)
    unreadable: int = 0
    unzoned: int = 0

    @property
    def earliest(self) -> tuple[float, ...]:
        return tuple(sorted(self.starts)[:_MOST_STARTS])

    @property
    def remarks(self) -> tuple[str, ...]:
        counts = {
            f"Left out {counted(self.unreadable, 'event')} that could not be read.": self.unreadable,
            f"Took {counted(self.unzoned, 'event')} in an unknown time zone as local.": self.unzoned,
        }
        return tuple(remark for remark, count in counts.items() if count)


def find_starts(
    content: bytes, label: str, span: tuple[float, float], emails: Collection[str], trusts_owner: bool = True
) -> EventStarts:
    """With `trusts_owner`, the address that the calendar gives as its owner's is the user's too."""
    found = EventStarts()
    first, last = (
        datetime.fromtimestamp(moment, UTC)
        for moment in (span[0] - _MARGIN_SECONDS, span[1] + _MARGIN_SECONDS)
    )
    with warnings.catch_warnings(action="ignore"):
        for outline in read_outlines(content, label):
            if value(outline.own, "METHOD").upper() == "CANCEL":
                continue
            heading, mine = _learn_zones(outline), {*emails, *(owners(outline.own) if trusts_owner else ())}
            for series in outline.series():
                if any(_may_fall_in(event, f"{first:%Y%m%d}", f"{last:%Y%m%d}") for event in series):
                    _add_series(found, heading, series, mine, (first, last))
    found.starts = {start for start in found.starts if span[0] <= start <= span[1]}
    return found


def _learn_zones(outline: Outline) -> list[str]:
    """Returns the lines that every series needs above it."""
    tzp.use_zoneinfo()  # forgets those of the calendar before: Outlook gives many the same name
    for zone in outline.zones:
        with suppress(Exception):  # its events are then reported, as being in an unknown zone
            icalendar.Calendar.from_ical(f"BEGIN:VCALENDAR\r\n{zone}\r\nEND:VCALENDAR\r\n")
    try:
        return [f"X-WR-TIMEZONE:{ZoneInfo(value(outline.own, 'X-WR-TIMEZONE')).key}"]
    except (ValueError, LookupError, OSError):
        return []


def _may_fall_in(event: Properties, first: str, last: str) -> bool:
    if not (start := _DATE.match(value(event, "DTSTART"))):
        return True
    if "RDATE" in event or "THISANDFUTURE" in str(event.get("RECURRENCE-ID")):
        return True
    if "RRULE" not in event:
        return first <= start[0] <= last
    return start[0] <= last and not ((until := _UNTIL.search(value(event, "RRULE"))) and until[1] < first)


def _add_series(
    found: EventStarts,
    heading: list[str],
    series: list[Properties],
    emails: Collection[str],
    span: tuple[datetime, datetime],
) -> None:
    sound = [lines for event in series if (lines := _timing_lines(event, emails))]
    found.unreadable += len(series) - len(sound)
    text = "\r\n".join(
        ["BEGIN:VCALENDAR", *heading, *(line for it in sound for line in it), "END:VCALENDAR", ""]
    )
    try:
        calendar = icalendar.Calendar.from_ical(text)
        starts = list(_occurrences(calendar, span))
    except Exception:  # the libraries raise all kinds for a rule that makes no sense
        found.unreadable += 1
        return
    found.starts.update(starts)
    found.unzoned += bool(starts) and any(map(_is_in_unknown_zone, calendar.walk("VEVENT")))


def _timing_lines(event: Properties, emails: Collection[str]) -> list[str] | None:
    """Only what says when. One that is not attended stays, since it may take an occurrence's place."""
    timing = [line for name in _TIMING for line in event.get(name, ())]
    sequence = number if (number := value(event, "SEQUENCE")).isdecimal() else 0
    status = "CONFIRMED" if is_attended(event, emails) else "CANCELLED"
    lines = ["BEGIN:VEVENT", "UID:series", f"SEQUENCE:{sequence}", f"STATUS:{status}", *timing, "END:VEVENT"]
    try:
        parsed = icalendar.Event.from_ical("\r\n".join(lines))
        is_sound = (start := parsed.decoded("DTSTART")) and not parsed.errors
        lines = [_UNTIL_A_DATE.sub(partial(_end_of_day, getattr(start, "tzinfo", None)), it) for it in lines]
    except Exception:
        return None
    return lines if is_sound and not _INCESSANT.search(value(event, "RRULE")) else None


def _end_of_day(zone: tzinfo | None, until: re.Match[str]) -> str:
    """A rule that ends on a date includes that day, where the library would stop as it begins in UTC."""
    end = datetime.fromisoformat(f"{min(until[0][-8:], '90000101')}T235959").replace(tzinfo=zone or UTC)
    return until[0][:-8] + end.astimezone(UTC).strftime("%Y%m%dT%H%M%SZ")


def _occurrences(calendar: icalendar.Component, span: tuple[datetime, datetime]) -> Iterator[float]:
    for event in recurring_ical_events.of(calendar).between(*span):
        if isinstance(start := event["DTSTART"].dt, datetime) and event["STATUS"] != "CANCELLED":
            yield start.timestamp()  # one with no zone is in the user's


def _is_in_unknown_zone(event: icalendar.Component) -> bool:
    start = event.decoded("DTSTART")
    return "TZID" in event["DTSTART"].params and isinstance(start, datetime) and start.tzinfo is None


def owners(calendar: Properties) -> set[str]:
    """Google names a person's calendar after their address, and Outlook's export gives its owner."""
    names = (value(calendar, name).lower().removeprefix("mailto:") for name in ("X-WR-CALNAME", "X-OWNER"))
    return {each for each in names if _EMAIL.fullmatch(each)}


def is_attended(event: Properties, emails: Collection[str]) -> bool:
    is_off = value(event, "STATUS").upper() == "CANCELLED" or _CALLED_OFF.match(value(event, "SUMMARY"))
    return not (is_off or _is_all_day(event) or _is_declined(event, emails))


def _is_all_day(event: Properties) -> bool:
    """Some are written as times, from one midnight to another."""
    (first_day, _, begins), (last_day, _, ends) = (
        value(event, name).upper().partition("T") for name in ("DTSTART", "DTEND")
    )
    is_flagged = any(value(event, name).upper() == "TRUE" for name in _ALL_DAY_FLAGS)
    return is_flagged or (begins == ends and first_day != last_day)


def _is_declined(event: Properties, emails: Collection[str]) -> bool:
    """Invited under two addresses, the user has declined only if both have."""
    answers = [bool(_DECLINED.search(line)) for line in event.get("ATTENDEE", ()) if _is_user(line, emails)]
    return bool(answers) and all(answers)


def _is_user(attendee: str, emails: Collection[str]) -> bool:
    """iCloud gives an account's path as the value, and the address as a parameter."""
    addresses = (value_of(attendee).lower().removeprefix("mailto:"), *_EMAIL_PARAMETER.findall(attendee))
    return any(address.strip().lower() in emails for address in addresses)

"""Finding the time that a question names, such as "last Tuesday" or "in March". English only."""

import re
from collections.abc import Callable
from datetime import date, datetime, time, timedelta

from msgspec import Struct

from wherewasi.model.text import DAY, HOUR, MINUTE
from wherewasi.model.times import is_moment, read_moment

_MONTHS = "january february march april may june july august september october november december".split()
_DAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_COUNTS = dict(zip("one two three four five six seven eight nine ten".split(), range(1, 11), strict=True))
_COUNTS |= {"a": 1, "an": 1, "a couple of": 2, "a few": 3, "few": 3}
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_UNIT_SECONDS = {"minute": MINUTE, "min": MINUTE, "hour": HOUR, "h": HOUR} | {
    name: days * DAY for unit, days in _UNIT_DAYS.items() for name in (unit, unit[0])
}
_YEARS_BACK = 10

_MONTH = "(?P<month>" + "|".join([*_MONTHS, "sept", *(name[:3] for name in _MONTHS)]) + r")\b\.?"
_YEAR = r"(?P<year>(?:19[7-9]|2[01]\d)\d)\b"
_DAY = r"(?P<day>[0-3]?\d)(?:st|nd|rd|th)?\b"
_COUNT = r"(?P<count>\d{1,3}|" + "|".join(sorted(_COUNTS, key=len, reverse=True)) + ")"
_UNIT = r"(?P<unit>day|week|month|year)s?\b"
_LEAD = r"(?:in|during|from|since|of|around|early|mid|late|(?P<which>last|this))[ -]"

_LITERAL = re.compile(r'["“`][^"“”`]*["”`]|\b\w{1,12}\(')
_SINCE = re.compile(r"\bsince ", re.IGNORECASE)

_Days = tuple[date, date]
"""The first day, and the one after the last."""


class Period(Struct, frozen=True):
    spans: tuple[tuple[float, float], ...]
    """The latest first. "In March" has one for each year."""
    place: tuple[int, int]
    """Where its words stand in the question."""
    relative: bool
    """Whether its words would mean another time in an old note. "Friday" may well be meant as a word."""


def find_period(text: str, now: float) -> Period | None:
    today = datetime.fromtimestamp(now).date()  # noqa: DTZ006 - days are the user's own
    plain = _LITERAL.sub(lambda found: "\0" * len(found[0]), text)
    for pattern, read in _FORMS:
        for found in pattern.finditer(plain):
            try:
                days = read({name: (value or "").lower() for name, value in found.groupdict().items()}, today)
                if days and _SINCE.search(text, max(found.start() - 6, 0), found.start() + 6):
                    days = [(days[0][0], today + timedelta(1))]
                spans = tuple((_midnight(first), _midnight(after)) for first, after in days)
            except (ValueError, OverflowError, OSError):
                continue
            if spans and is_moment(spans[-1][0]):
                is_name = read is _calendar or (read is _weekday and found["which"].lower() in ("", "on"))
                return Period(spans, found.span(), relative=not is_name)
    return None


def read_when(text: str, now: float, end: bool = False) -> float:
    """A time by itself: exact, or a period's start or end. Raises ValueError as `read_moment` does."""
    text = text.strip()
    if text.lower() == "now":
        return now
    if length := re.fullmatch(
        r"(\d{1,4}) ?(minute|min|hour|h|day|d|week|w|month|year|y)s?(?: ago)?", text, re.I
    ):
        if is_moment(moment := now - int(length[1]) * _UNIT_SECONDS[length[2].lower()]):
            return moment
        raise ValueError("is out of range")
    for phrase in (text, f"in {text}"):
        period = find_period(phrase, now)
        if period and period.place[0] <= len(phrase) - len(text) and period.place[1] == len(phrase):
            return period.spans[0][1] - 0.001 if end else period.spans[0][0]
    return read_moment(text)


def _calendar(named: dict[str, str], today: date) -> list[_Days]:
    name, day = named.get("month"), named.get("day")
    month = 0 if not name else int(name) if name.isdigit() else [it[:3] for it in _MONTHS].index(name[:3]) + 1

    def within(year: int) -> _Days:
        if day:
            # With no year given, 29 February has to mean something in each.
            first = date(year, month, min(int(day), 28) if month == 2 and not named.get("year") else int(day))
            return first, first + timedelta(1)
        if name:
            return date(year, month, 1), _month(year, month)[1]
        return date(year, 1, 1), date(year + 1, 1, 1)

    if named.get("year"):
        return [within(int(named["year"]))]
    past = [days for back in range(_YEARS_BACK) if (days := within(today.year - back))[0] <= today]
    if named.get("which") == "last":
        return [days for days in past if days[1] <= today][:1]
    return past[:1] if named.get("which") else past


def _near_day(named: dict[str, str], today: date) -> list[_Days]:
    first = today - timedelta(2 if named["two"] else 1 if named["one"] else 0)
    return [(first, first + timedelta(1))]


def _weekday(named: dict[str, str], today: date) -> list[_Days]:
    back = (today.weekday() - _DAYS.index(named["name"] or "saturday")) % 7
    first = today - timedelta(back or (7 if named["which"] == "last" else 0))
    return [(first, first + timedelta(1 if named["name"] else 2))]


def _this_or_last(named: dict[str, str], today: date) -> list[_Days]:
    back = int(named["which"] != "this")
    if named["unit"] == "week":
        monday = today - timedelta(today.weekday() + 7 * back)
        return [(monday, monday + timedelta(7))]
    if named["unit"] == "month":
        return [_month(today.year, today.month - back)]
    return [(date(today.year - back, 1, 1), date(today.year - back + 1, 1, 1))]


def _ago(named: dict[str, str], today: date) -> list[_Days]:
    """Nobody means "two weeks ago" to the day."""
    middle, slack = today - _length(named), timedelta(_UNIT_DAYS[named["unit"]] // 2)
    return [(middle - slack, middle + slack + timedelta(1))]


def _recent(named: dict[str, str], today: date) -> list[_Days]:
    return [(today - _length(named), today + timedelta(1))]


def _length(named: dict[str, str]) -> timedelta:
    count = named["count"] or "1"
    return timedelta((_COUNTS.get(count) or int(count)) * _UNIT_DAYS[named["unit"]])


def _month(year: int, month: int) -> _Days:
    first, after = (divmod(year * 12 + month - 1 + step, 12) for step in (0, 1))
    return date(first[0], first[1] + 1, 1), date(after[0], after[1] + 1, 1)


def _midnight(day: date) -> float:
    return datetime.combine(day, time()).timestamp()


_READERS: tuple[tuple[str, Callable[[dict[str, str], date], list[_Days]]], ...] = (
    (rf"{_YEAR}-(?P<month>[01]\d)(?:-(?P<day>[0-3]\d))?\b", _calendar),
    (rf"(?<![.\d]){_DAY} (?:of )?{_MONTH}(?:,? ?{_YEAR})", _calendar),
    (rf"{_MONTH} {_DAY}(?:,? ?{_YEAR})?", _calendar),
    (rf"(?:on|since|the) {_DAY} (?:of )?{_MONTH}", _calendar),
    (rf"{_MONTH},? (?:of )?{_YEAR}", _calendar),
    (
        r"(?:(?P<two>day before yesterday)|(?P<one>yesterday|last night)|today|this (?:morning|afternoon))\b",
        _near_day,
    ),
    (rf"(?:(?P<which>last|this|on|since) )(?:(?P<name>{'|'.join(_DAYS)})|(?:the )?weekend)\b", _weekday),
    (rf"(?P<which>)(?P<name>{'|'.join(_DAYS)})\b", _weekday),
    (rf"{_COUNT} {_UNIT} ago\b", _ago),
    (rf"(?:the last|past|last(?= \d| few)) (?:{_COUNT} )?{_UNIT}", _recent),
    (r"(?P<which>this|last|previous) (?P<unit>week|month|year)\b", _this_or_last),
    (rf"{_LEAD}{_MONTH}", _calendar),
    (rf"(?:in|during|since|of|early|late) {_YEAR}", _calendar),
)
_FORMS = [(re.compile(rf"\b{pattern}", re.IGNORECASE | re.ASCII), read) for pattern, read in _READERS]

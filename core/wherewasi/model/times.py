"""Reading a moment as people and programs write it."""

import re
import sys
import warnings
from contextlib import suppress
from datetime import UTC, datetime

_EPOCH = re.compile(r"\d{9,19}(?:\.\d+)?", re.ASCII)
_COMPACT = re.compile(r"(20\d{6})(\d{4}|\d{6})", re.ASCII)
_DAY_AND_MONTH = re.compile(r"(?<![\d/-])(\d{1,2})([/-])(\d{1,2})\2\d{2,4}\b")
_DOTTED = re.compile(r"(?<![\d.])\d{1,2}\. ?\d{1,2}\. ?\d{2,4}\b")
_YEAR_FIRST = re.compile(r"\d{4}[-/.](\d{1,2})[-/.]")
_RESPELLINGS = (
    (r"(\d{4})\s?[年년]\s?(\d\d?)\s?[月월]\s?(\d\d?)\s?[日일]", r"\1-\2-\3 "),
    (r"(?<=\d) \([^()]*\)$", ""),  # JavaScript names the zone after its offset
    (r"(?i)(?:GMT|UTC) ?(?=[+-]\d)", ""),  # dateutil would read GMT+2 as POSIX does, with the sign reversed
)
_FIRST_MILLISECONDS = 10**11
_LONGEST = 100
# Windows knows no local time before 1970 or after 3000.
_LAST_MOMENT = datetime(3000 if sys.platform == "win32" else 9000, 1, 1, tzinfo=UTC).timestamp()
_FIRST_MOMENT = 2 * 86400 if sys.platform == "win32" else -_LAST_MOMENT / 4
_ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "Z": 0,
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
}  # fmt: skip


def read_moment(given: str | float) -> float:
    """Local time, unless it names a zone. Raises ValueError with the rest of the sentence "“…” ...".

    Takes ISO 8601, most written forms, and seconds since 1970, or milli-, micro- or nanoseconds.
    """
    text = str(given).strip()
    if compact := _COMPACT.fullmatch(text):
        text = "T".join(compact.groups())
    moment = _since_1970(float(text)) if _EPOCH.fullmatch(text) else _seconds(_parse(text))
    if not is_moment(moment):
        raise ValueError("is out of range")
    return moment


def moment_or_none(given: str | float | None) -> float | None:
    """Read a time that a service gave, which may be missing or make no sense."""
    with suppress(ValueError):
        return read_moment(given) if given else None
    return None


def is_moment(seconds: float) -> bool:
    """Whether it can be shown as a date in any time zone."""
    return _FIRST_MOMENT < seconds < _LAST_MOMENT


def _since_1970(number: float) -> float:
    while number >= _FIRST_MILLISECONDS:
        number /= 1000
    return number


def _seconds(moment: datetime) -> float:
    try:
        return moment.timestamp()
    except (OverflowError, OSError, ValueError) as error:
        raise ValueError("is out of range") from error


def _parse(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    # dateutil would swap a month of 13 with the day.
    if len(text) > _LONGEST or ((start := _YEAR_FIRST.match(text)) and int(start[1]) > 12):
        raise ValueError("is not a date")
    numbers = _DAY_AND_MONTH.search(text)
    if numbers and int(numbers[1]) != int(numbers[3]) and max(int(numbers[1]), int(numbers[3])) <= 12:
        raise ValueError("could be day first or month first")
    for pattern, plain in _RESPELLINGS:
        text = re.sub(pattern, plain, text)
    # What the text leaves out comes from the default, so two defaults show whether it is whole.
    one, other = _written(text, datetime(2000, 1, 1)), _written(text, datetime(2004, 3, 1))  # noqa: DTZ001
    if one.date() != other.date():
        raise ValueError("lacks its year or month")
    return one


def _written(text: str, default: datetime) -> datetime:
    from dateutil import parser

    zones = {name: hours * 3600 for name, hours in _ZONE_HOURS.items()}
    with warnings.catch_warnings(action="error"):
        try:
            return parser.parse(text, default=default, dayfirst=bool(_DOTTED.search(text)), tzinfos=zones)
        except Warning as error:
            raise ValueError("names a time zone that is not known") from error
        except (ValueError, ArithmeticError) as error:
            raise ValueError("is not a date") from error

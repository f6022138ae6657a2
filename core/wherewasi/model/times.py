"""Reading a moment as people and programs write it."""

import re
import warnings
from datetime import UTC, datetime

_EPOCH = re.compile(r"\d{9,13}(?:\.\d+)?")
_DAY_AND_MONTH = re.compile(r"(\d{1,2})([/-])(\d{1,2})\2\d{2,4}\b")
_DOTTED = re.compile(r"\d{1,2}\.\d{1,2}\.\d{2,4}\b")
_FIRST_MILLISECONDS = 10**11
_LONGEST = 100
_LAST_MOMENT = datetime(9000, 1, 1, tzinfo=UTC).timestamp()
_ZONE_HOURS = {
    "EST": -5, "EDT": -4, "CST": -6, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
    "BST": 1, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9, "KST": 9, "AEST": 10, "AEDT": 11,
}  # fmt: skip


def read_moment(given: str | float) -> float:
    """Local time, unless it names a zone. Raises ValueError with the rest of the sentence "“…” ...".

    Takes ISO 8601, most written forms, and seconds or milliseconds since 1970.
    """
    text = str(given).strip()
    try:
        if _EPOCH.fullmatch(text):
            moment = float(text) / (1000 if float(text) >= _FIRST_MILLISECONDS else 1)
        else:
            moment = _parse(text).timestamp()
    except (OverflowError, OSError) as error:
        raise ValueError("is out of range") from error
    if not is_moment(moment):
        raise ValueError("is out of range")
    return moment


def is_moment(seconds: float) -> bool:
    """Whether it can be shown as a date in any time zone."""
    return -_LAST_MOMENT / 4 < seconds < _LAST_MOMENT


def _parse(text: str) -> datetime:
    try:
        return datetime.fromisoformat(text)
    except ValueError:
        pass
    numbers = _DAY_AND_MONTH.match(text)
    if numbers and int(numbers[1]) != int(numbers[3]) and max(int(numbers[1]), int(numbers[3])) <= 12:
        raise ValueError("could be day first or month first")
    from dateutil import parser

    zones = {name: hours * 3600 for name, hours in _ZONE_HOURS.items()}
    with warnings.catch_warnings(action="error"):
        try:
            # What the text leaves out comes from the default, so two defaults show whether it is whole.
            one, other = (
                parser.parse(
                    text[:_LONGEST], default=default, dayfirst=bool(_DOTTED.match(text)), tzinfos=zones
                )
                for default in (datetime(2000, 1, 1), datetime(2004, 3, 1))  # noqa: DTZ001
            )
        except Warning as error:
            raise ValueError("names a time zone that is not known") from error
        except (ValueError, ArithmeticError) as error:
            raise ValueError("is not a date") from error
    if one != other:
        raise ValueError("lacks its year or month")
    return one

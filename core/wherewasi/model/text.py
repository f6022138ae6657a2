"""Making text safe to store and to show, and wording numbers and durations."""

import re

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]{0,40}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,500}(?:\x07|\x1b\\))")
# Control characters, and the direction overrides that can make text read as something else.
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_LINE_BREAKS = re.compile("[\t\n\r\u2028\u2029]+")

MINUTE = 60
HOUR = 60 * MINUTE
DAY = 24 * HOUR


def decode(raw: bytes) -> str:
    """Bytes as text that `encode` turns back exactly, whether or not they are UTF-8."""
    return raw.decode("utf-8", "surrogateescape")


def encode(text: str) -> bytes:
    return text.encode("utf-8", "surrogateescape")


def well_formed(text: str) -> str:
    r"""Valid Unicode, in which a byte that was not UTF-8 reads as `\xe9`."""
    if text.isascii():
        return text
    try:
        return encode(text).decode("utf-8", "backslashreplace")
    except UnicodeEncodeError:
        return text.encode("utf-8", "backslashreplace").decode()


def without_escapes(text: str) -> str:
    return _ESCAPE_SEQUENCE.sub("", text)


def printable(text: str) -> str:
    """Text that cannot steer a terminal. Line breaks and tabs stay."""
    bare = without_escapes(well_formed(text)).replace("\r\n", "\n")
    return _UNPRINTABLE.sub("\ufffd", bare)


def one_line(text: str) -> str:
    return printable(_LINE_BREAKS.sub(" ", text))


def shorten(text: str, length: int) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def duration(seconds: float) -> str:
    """`25 min`, `1 h 12 min`, `3 days`."""
    if seconds < MINUTE:
        return f"{max(int(seconds), 0)} s"
    if seconds >= 2 * DAY:
        return counted(int(seconds // DAY), "day")
    hours, minutes = divmod(int(seconds // MINUTE), 60)
    if not hours:
        return f"{minutes} min"
    return f"{hours} h {minutes} min" if minutes and hours < 10 else f"{hours} h"


def brief_duration(seconds: float) -> str:
    """`now`, `25 min`, `1 h`, `3 d`: for narrow columns."""
    for unit, name in (DAY, "d"), (HOUR, "h"), (MINUTE, "min"):
        if seconds >= unit:
            return f"{int(seconds // unit)} {name}"
    return "now"


def ago(seconds: float) -> str:
    return "just now" if seconds < MINUTE else f"{brief_duration(seconds)} ago"


def size(byte_count: int) -> str:
    return f"{byte_count // 2**20} MiB" if byte_count >= 2**20 else f"{byte_count // 2**10} KiB"

"""Times as people say them, read alike for the command line, MCP and HTTP."""

from wherewasi.model.errors import InvalidError
from wherewasi.model.periods import read_when
from wherewasi.model.text import DAY, one_line, shorten


def read_time(name: str, text: str | None, now: float, end: bool = False) -> float | None:
    """With `end`, a day or a month stands for its last moment."""
    if text is None:
        return None
    try:
        return read_when(text, now, end)
    except ValueError as error:
        raise InvalidError(
            f"{name} “{shorten(one_line(text), 60)}” {error}.",
            "Write it as 2025-03-14, 2025-03-14T09:30, “yesterday”, “last Tuesday” or “3 weeks ago”.",
        ) from error


def time_of_effect(name: str, text: str | None, now: float) -> float | None:
    """None for now: a fact of “today” is not meant to come before what was said this morning."""
    start, end = read_time(name, text, now), read_time(name, text, now, end=True)
    is_now = start is not None and end is not None and end - start < 2 * DAY and start <= now <= end
    return None if is_now else start

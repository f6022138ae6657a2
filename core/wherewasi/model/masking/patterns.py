"""What the rules share to search a text.

A pattern is compiled when it is first needed, since most texts need few. Repeats are bounded or consume
what they scan, which keeps the time linear. A repeated group is made atomic, never possessive: Python before
3.11.5, as in Debian 12, gets that wrong.
"""

import re
from functools import cache

Span = tuple[int, int]

# A string literal with its prefix, such as b"", @"" or N''. It ends with its line if it is never closed.
QUOTED = (
    r"(?:[bruLN@]|u8)?(?P<quote>\"\"\"|'''|\\?[\"'`])"
    r"(?P<quoted>(?>(?:(?!(?P=quote))(?:[^\\\r\n]|\\[^\r\n]))*))"
)


@cache
def regex(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.ASCII)


def has(pattern: str, text: str) -> bool:
    return regex(pattern).search(text) is not None

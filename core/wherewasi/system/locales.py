"""Living in a locale that is not UTF-8.

git's names are bytes, which wherewasi reads as UTF-8. So Python must read the disk's names that way too,
while what the user types and sees stays in the locale's encoding.
"""

import codecs
import locale
import os
import sys
from contextlib import suppress

from wherewasi.system.environment import set_own

_STAND_IN = "wherewasi-stand-in"
# One character each, so that columns stay aligned.
_STAND_INS = dict(zip("“”‘’…→–—·•●○│─✓✗", "\"\"''~>---**o|-+x", strict=True))


def use_utf8_names() -> None:
    """That can be chosen only as Python starts, so this may start it again. A bundle is built with it."""
    if sys.getfilesystemencoding() != "utf-8" and not sys.flags.utf8_mode and not hasattr(sys, "frozen"):
        set_own("PYTHONUTF8", "1")  # for child processes
        with suppress(OSError):
            os.execv(sys.executable, [sys.executable, "-X", "utf8", *sys.orig_argv[1:]])


def prepare_output() -> None:
    """No character may make printing fail."""
    codecs.register_error(_STAND_IN, _stand_in)
    is_chosen = sys.platform == "win32" or os.getenv("PYTHONIOENCODING")
    for stream in (sys.stdout, sys.stderr):
        if reconfigure := getattr(stream, "reconfigure", None):
            reconfigure(encoding=None if is_chosen else _other_encoding(), errors=_STAND_IN)


def typed(text: str) -> str:
    """The user's words. Bytes that were not UTF-8 are read in the locale's encoding."""
    try:
        text.encode()
    except UnicodeEncodeError:
        with suppress(UnicodeError):
            return text.encode("utf-8", "surrogateescape").decode(_other_encoding() or "utf-8")
    return text


def _other_encoding() -> str | None:
    """None for UTF-8, and for the C locale, which says nothing about the terminal."""
    with suppress(LookupError):
        if (name := codecs.lookup(locale.getencoding()).name) not in ("utf-8", "ascii"):
            return name
    return None


def _stand_in(error: UnicodeError) -> tuple[str, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    return "".join(_STAND_INS.get(each, "?") for each in error.object[error.start : error.end]), error.end

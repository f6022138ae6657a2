"""Where a calendar is, and what it may be called: an address is a secret, so only its host is ever said."""

import hashlib
import os
import re
from pathlib import Path
from urllib.parse import unquote

from wherewasi.config.settings import CalendarSettings
from wherewasi.model.text import encode, one_line
from wherewasi.model.values import Unprintable
from wherewasi.system.paths import from_uri_path

_SCHEME = re.compile(r"([a-z][a-z0-9+.-]*):/+", re.IGNORECASE)
_HOST = re.compile(r"(?:[^/?#]*@)?(\[[0-9a-f:]+\]|[\w.-]*)", re.IGNORECASE)
# An address that was pasted without its scheme is taken for a file, and is no less of a secret.
_BARE_ADDRESS = re.compile(r"(?:[^/]*@)?([\w-]+(?:\.[\w-]+)+)(?::\d+)?[/?]")
_SECURE_SCHEMES = {"webcal": "https", "webcals": "https"}


class Source(Unprintable, frozen=True):
    label: str
    key: str
    """Stands for it on disk."""
    path: Path | None = None
    url: str = ""

    def stamp(self) -> str:
        """It changes when the file does. An address has none."""
        try:
            found = self.path.stat() if self.path else None
        except (OSError, ValueError):
            return "missing"
        return f"{found.st_ino} {found.st_size} {found.st_mtime_ns}" if found else ""


def sources_in(settings: CalendarSettings, config_dir: Path) -> list[Source]:
    return [_source(given, config_dir) for given in dict.fromkeys(settings.sources)]


def _source(given: str, config_dir: Path) -> Source:
    key, scheme = hashlib.sha256(encode(given)).hexdigest()[:32], _SCHEME.match(given)
    if scheme and scheme[1].lower() == "file":
        given = from_uri_path("/" + unquote(given[scheme.end() :]))
    elif scheme:
        name, rest = scheme[1].lower(), given[scheme.end() :]
        host = found[1] if (found := _HOST.match(rest)) else ""
        return Source(
            host or "an address with no host", key, url=f"{_SECURE_SCHEMES.get(name, name)}://{rest}"
        )
    path = config_dir / os.path.expanduser(given)  # noqa: PTH111 - pathlib's fails on a name such as `~draft`
    bare = _BARE_ADDRESS.match(given)
    return Source(one_line(bare[1] if bare else path.name), key, path)

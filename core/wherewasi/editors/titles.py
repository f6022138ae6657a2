"""What an editor's title hints at. Users can change the format, so no position in it is relied on."""

import os
import re
from pathlib import Path

from msgspec import Struct

_SEPARATOR = re.compile(r"(?<!\s)(\s+[-–—]\s+)")
_APP_NAME = re.compile(
    r"(?<!\s)\s+[-–—]\s+(Visual Studio Code.*|Code - OSS|VSCodium|Cursor|Windsurf|code-server|Sublime Text.*"
    r"|GNU Emacs at .*|(Doom|Spac) ?[Ee]macs|Geany.*|Kate|KWrite|[GN]?VIM\d*|Nvim"
    r"|Notepad\+\+|Microsoft Visual Studio.*)$"
)
_ELEVATED = re.compile(r"^Administrator: +| [\[(](Administrator|Superuser|ADMIN)[\])]$")
# A network path is left out, since looking for one can take half a minute.
_ABSOLUTE = re.compile(r"/|~[/\\]|[A-Za-z]:[/\\]")
_MARKS = " *●•+"
_BRACKETED = re.compile(r"(?:\(([^()]*)\)|\[([^\[\]]*)\]|<([^<>]*)>)$")
_REMOTE = re.compile(r"\[(SSH|WSL|Codespaces|Tunnel): ")
_LONGEST_TITLE = 1000
_MOST_PARTS_IN_A_NAME = 4


class Hints(Struct, frozen=True):
    paths: tuple[Path, ...] = ()
    """Absolute, and existing."""
    names: tuple[str, ...] = ()
    """Each might be a file's name, the end of its path, or a folder's name."""
    remote: bool = False
    parts: tuple[str, ...] = ()
    """What stands between its dashes, without the app's name."""


def read_title(title: str, app_name: str = "") -> Hints:
    title = _APP_NAME.sub("", _ELEVATED.sub("", title[:_LONGEST_TITLE]))
    title = title.removesuffix(f" - {app_name}") if app_name else title
    if _REMOTE.search(title):
        return Hints(remote=True)
    words = list(dict.fromkeys(word for span in _spans(title) for word in _readings(span) if word))
    paths = [Path(os.path.expanduser(word)) for word in words if _ABSOLUTE.match(word)]  # noqa: PTH111
    relative = [word for word in words if word[0] not in "/~\\" and not _ABSOLUTE.match(word)]
    relative += [word.replace("\\", "/") for word in relative if "\\" in word]
    names = tuple(word.removeprefix("…/").removeprefix(".../") for word in relative)
    parts = tuple(filter(None, (part.strip(_MARKS) for part in _SEPARATOR.split(title)[::2])))
    # `Path.exists` raises on a name that is too long, as a title easily is.
    return Hints(tuple(path for path in paths if os.path.exists(path)), names, parts=parts)  # noqa: PTH110


def _spans(title: str) -> list[str]:
    """A name may itself hold a separator, so runs of parts count too, the longest first."""
    pieces = _SEPARATOR.split(title.replace("\0", ""))
    return [
        "".join(pieces[start : start + length])
        for length in range(2 * _MOST_PARTS_IN_A_NAME - 1, 0, -2)
        for start in range(0, len(pieces) - length + 1, 2)
    ]


def _readings(span: str) -> list[str]:
    """As it stands, then without each bracketed remark at its end, and the remarks themselves."""
    readings, remarks = [span.strip(), span.strip(_MARKS)], []
    while found := _BRACKETED.search(readings[-1]):
        readings.append(readings[-1][: found.start()].rstrip().strip(_MARKS))
        remarks.append(found[1] or found[2] or "")
        if found[3]:  # Emacs tells namesakes apart as `a.py<src>`
            readings.insert(0, f"{found[3]}/{readings[-1]}")
    # Kate puts its session, and Magit its own name, before a colon.
    return [*readings, readings[-1].partition(": ")[2], *remarks]

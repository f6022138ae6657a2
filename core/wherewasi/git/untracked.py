"""Reading untracked files, for which git has no diff."""

import stat
import sys
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.patches import new_file_patch
from wherewasi.model.text import decode
from wherewasi.system.files import open_unfollowed

# git's own test for a binary file is a NUL among this many first bytes.
_BINARY_PROBE_BYTES = 8000


class NewFile(Struct, frozen=True):
    lines: int = 0
    patch: str = ""
    left_out: str | None = None


def ends_lines_with_crlf(location: Path) -> bool | None:
    """Judge a file by its first line. Return None if it has no line ending, or cannot be read."""
    try:
        with open_unfollowed(location) as file:
            line = file.readline(_BINARY_PROBE_BYTES)
    except OSError:
        return None
    return line.endswith(b"\r\n") if line.endswith(b"\n") else None


def has_more_lines(location: Path, most: int) -> bool:
    lines = 0
    with suppress(OSError), open_unfollowed(location) as file:
        while lines <= most and (chunk := file.read(limits.MIB)):
            lines += chunk.count(b"\n")
    return lines > most


def read_untracked(root: Path, path: str, most_bytes: int) -> NewFile:
    """Count a file's lines, and put those within `most_bytes` in a patch. Links are not followed."""
    location = root / path
    try:
        mode = location.lstat().st_mode
        if stat.S_ISLNK(mode):
            return NewFile(1, new_file_patch(path, str(location.readlink()), "120000"))
        if not stat.S_ISREG(mode):  # a repository inside this one
            return NewFile()
        with open_unfollowed(location) as file:
            start = last = file.read(limits.FILE_DIFF_BYTES + 1)
            if b"\0" in start[:_BINARY_PROBE_BYTES]:
                return NewFile(left_out="binary")
            lines = start.count(b"\n")
            while chunk := file.read(limits.MIB):
                lines, last = lines + chunk.count(b"\n"), chunk
    except OSError:
        return NewFile(left_out="unreadable")
    lines += last[-1:] not in (b"", b"\n")
    # Windows has no such bit, and Python makes one up from the name's ending.
    git_mode = "100755" if mode & stat.S_IXUSR and sys.platform != "win32" else "100644"
    if len(start) <= most_bytes:
        return NewFile(lines, new_file_patch(path, decode(start), git_mode))
    kept = start[: start.rfind(b"\n", 0, most_bytes) + 1]
    return NewFile(lines, new_file_patch(path, decode(kept), git_mode) if kept else "", "limit")

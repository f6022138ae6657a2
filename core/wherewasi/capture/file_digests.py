"""Telling whether a file has changed when its content is not kept, as with a binary one."""

import hashlib
from contextlib import suppress
from pathlib import Path

from wherewasi.model import limits
from wherewasi.model.snapshots import ChangedFile
from wherewasi.system.files import open_unfollowed
from wherewasi.system.paths import stays_inside

_DIGEST_CHARS = 16
# A guess at a secret could be tried against its hash, so these are the only kinds that are read.
_HASHED = ("binary", "limit")


def digest_of(root: Path, file: ChangedFile) -> str | None:
    """Return a mark that changes with the file, or None if its patch says all."""
    if not file.left_out or file.count or not file.is_uncommitted or not stays_inside(file.path):
        return None
    with suppress(OSError):
        found = (root / file.path).lstat()
        if file.left_out in _HASHED and found.st_size <= limits.HASHED_FILE_BYTES:
            with open_unfollowed(root / file.path) as content:
                return hashlib.sha256(content.read()).hexdigest()[:_DIGEST_CHARS]
        return f"{found.st_size} {found.st_mtime_ns}"
    return None

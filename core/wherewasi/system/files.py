"""Opening, locking and replacing files."""

import errno
import os
import sys
import time
from pathlib import Path
from typing import BinaryIO

from wherewasi.model.errors import InvalidError

_REPLACE_ATTEMPTS = 40
_REPLACE_PAUSE_SECONDS = 0.05


def open_unfollowed(path: Path) -> BinaryIO:
    """For reading. A link is refused, and a pipe is not waited for."""
    if sys.platform == "win32":
        if path.is_symlink():
            raise OSError(errno.ELOOP, "It is a link", str(path))
        return path.open("rb")
    return os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb")


def is_foreign(path: Path, mark: bytes) -> bool:
    """Tell whether something is at `path` that lacks the `mark` of the file that wherewasi puts there."""
    if not os.path.lexists(path):
        return False
    if not path.is_file():
        return True
    content = path.read_bytes()
    return bool(content) and mark not in content


def refuse_foreign(path: Path, mark: bytes) -> None:
    """Raise if writing to `path` would replace a file of the user's."""
    if is_foreign(path, mark):
        raise InvalidError(
            f"{path} is there, and wherewasi did not write it, so it was left as it is.",
            "Move it away, and try again.",
        )


def is_own(about: os.stat_result) -> bool:
    """Windows gives no owner here. The folders that this is asked about are inside the user's profile."""
    if sys.platform == "win32":
        return True
    return about.st_uid == os.getuid()


def lock(descriptor: int, *, shared: bool = False, wait: bool = False) -> bool:
    """False if another holds it. The lock goes when the file is closed, however the process ends."""
    if sys.platform == "win32":
        from wherewasi.system.win32.locks import lock_file

        return lock_file(descriptor, shared, wait)
    import fcntl

    try:
        fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | (0 if wait else fcntl.LOCK_NB))
    except BlockingIOError:
        return False
    return True


def move_over(draft: Path, target: Path) -> None:
    """Windows refuses while either file is open, as it briefly is in a reader or a virus scanner."""
    for _ in range(_REPLACE_ATTEMPTS if sys.platform == "win32" else 0):
        try:
            draft.replace(target)
        except PermissionError:
            time.sleep(_REPLACE_PAUSE_SECONDS)
        else:
            return
    draft.replace(target)

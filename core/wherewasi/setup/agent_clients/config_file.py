"""Changing a text file that belongs to another program: whole or not at all, and otherwise as it was."""

import errno
import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.system.atomic_write import ANY_WRITER, written_draft
from wherewasi.system.files import move_over

_BOM = "\ufeff"
_ATTEMPTS = 5


def rewrite(file: Path, change: Callable[[str], str | None], new_mode: int = 0o600) -> bool:
    """`change` gets "" for a missing file, and returns None to delete it. False if nothing changed."""
    target = Path(os.path.realpath(file))  # it may be a link into a folder of dotfiles
    try:
        for _ in range(_ATTEMPTS):
            old = _read(target)
            text = old.removeprefix(_BOM)
            if (new := change(text)) == text or (new is None and not target.exists()):
                return False
            if new is None:
                target.unlink()
                return True
            if _replace(target, old, _BOM * (old != text) + new, new_mode):
                return True
    except OSError as error:
        raise UnavailableError(
            f"Cannot change {file}: {error.strerror}.",
            "Check that it is a file that you may write to, and that the disk has space.",
        ) from error
    except UnicodeDecodeError as error:
        raise InvalidError(
            f"{file} is not UTF-8 text, so it was left as it is.", "Save it as UTF-8, and run this again."
        ) from error
    raise UnavailableError(f"Another program keeps changing {file}.", "Close it, and run this again.")


def holds(file: Path, words: str) -> bool:
    try:
        return file.is_file() and words.encode() in file.read_bytes()
    except OSError:
        return False


def _read(file: Path) -> str:
    try:
        if not stat.S_ISREG(file.stat().st_mode):
            raise OSError(errno.EINVAL, "It is not a plain file")
        return file.read_bytes().decode()
    except FileNotFoundError:
        return ""


def _replace(file: Path, old: str, new: str, new_mode: int) -> bool:
    """False if its program wrote to it meanwhile, as a running Claude Code often does."""
    about = file.stat() if file.exists() else None
    if about and not about.st_mode & ANY_WRITER:
        raise OSError(errno.EACCES, "It is read-only")
    file.parent.mkdir(parents=True, exist_ok=True)
    mode = stat.S_IMODE(about.st_mode) if about else new_mode
    with written_draft(file, new.encode(), mode=mode) as draft:
        if sys.platform != "win32" and about:
            with suppress(PermissionError):
                os.chown(draft, about.st_uid, about.st_gid)
        if is_unchanged := _read(file) == old:
            move_over(draft, file)
        return is_unchanged

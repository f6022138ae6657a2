"""Reading and replacing the files of a worktree, never through a link and never half-way."""

import hashlib
import os
import stat
from contextlib import suppress
from pathlib import Path, PurePosixPath

from wherewasi.git.scratch import EXECUTABLE, LINK, Blob
from wherewasi.model import limits
from wherewasi.model.text import decode, encode
from wherewasi.system.atomic_write import written_draft
from wherewasi.system.files import move_over, open_unfollowed


class LeftAloneError(Exception):
    """A file cannot be brought back. The text says why, in words that follow its name."""


def read_text(root: Path, path: str) -> str | None:
    """Return a file's bytes as text, or a link's target. Return None if there is no file of that name."""
    location = root / path
    try:
        if any((root / folder).is_symlink() for folder in PurePosixPath(path).parents[:-1]):
            raise LeftAloneError("a folder above it is now a link")
        about = location.lstat()
        if stat.S_ISLNK(about.st_mode):
            return os.readlink(location)  # noqa: PTH115 - pathlib's drops a final slash
        if stat.S_ISDIR(about.st_mode):
            return None
        if not stat.S_ISREG(about.st_mode) or about.st_size > limits.COMPARED_FILE_BYTES:
            raise LeftAloneError("what is there now is too large to keep, or is not a plain file")
        with open_unfollowed(location) as file:
            return decode(file.read())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise LeftAloneError(f"it cannot be read ({error.strerror})") from error


def digest_of(text: str | None) -> str | None:
    return None if text is None else hashlib.sha256(encode(text)).hexdigest()[:16]


def replace_file(root: Path, path: str, expected: str | None, new: Blob | None, new_mode: bool) -> None:
    """Write `new`, or delete the file if that is None, provided that it still holds `expected`."""
    if read_text(root, path) != expected:
        raise LeftAloneError("it changed just now")
    try:
        if new is None:
            (root / path).unlink(missing_ok=True)
            _remove_empty_folders(root, path)
        else:
            _write(root / path, new, new_mode)
    except OSError as error:
        raise LeftAloneError(f"it cannot be written ({error.strerror})") from error


def _remove_empty_folders(root: Path, path: str) -> None:
    """Remove those above a deleted file, as git does, but not the one that the user is in."""
    with suppress(OSError):
        for folder in PurePosixPath(path).parents[:-1]:
            if (root / folder).samefile("."):
                return
            (root / folder).rmdir()


def _write(location: Path, new: Blob, new_mode: bool) -> None:
    location.parent.mkdir(parents=True, exist_ok=True)
    if not location.is_symlink():
        # An empty folder of its name gives way. One with a file in it stops the write.
        for folder, _, _ in os.walk(location, topdown=False):
            Path(folder).rmdir()
    is_link = new.mode == LINK
    replaces_a_file = location.is_file() and not location.is_symlink()
    kept_mode = stat.S_IMODE(location.stat().st_mode) if replaces_a_file else None
    with written_draft(location, b"" if is_link else encode(new.text), mode=kept_mode) as draft:
        if is_link:
            draft.unlink()
            draft.symlink_to(new.text)
        elif new_mode or not replaces_a_file:
            _set_executable(draft, new.mode == EXECUTABLE)
        move_over(draft, location)


def _set_executable(file: Path, is_program: bool) -> None:
    """Let whoever may read the file run it, or let nobody."""
    bits = stat.S_IMODE(file.stat().st_mode)
    file.chmod(bits | (bits & 0o444) >> 2 if is_program else bits & ~0o111)

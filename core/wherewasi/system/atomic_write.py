"""Writing a file whole or not at all, and explaining why a write failed."""

import errno
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from wherewasi.model.errors import (
    ForbiddenError,
    InvalidError,
    NotFoundError,
    UnavailableError,
    WherewasiError,
)
from wherewasi.system.files import move_over

PRIVATE = 0o600
_BEFORE_UMASK = 0o666
ANY_WRITER = 0o222
# Leaves room for a draft's ending in a name of 255 bytes.
_NAME_CHARS = 60


def write_atomically(path: Path, content: bytes, *, mode: int = PRIVATE, synced: bool = True) -> None:
    """Put `content` at `path`. A link there is replaced: resolve the path first to write through it."""
    if path.exists() and not path.is_file():  # such as /dev/null, behind a link
        raise OSError(errno.EINVAL, "It is not a plain file", str(path))
    with written_draft(path, content, mode=mode, synced=synced) as draft:
        move_over(draft, path)


def replace_file(path: Path, text: str) -> None:
    """Write a file that the user may edit too: it keeps its mode, and is left alone if it is read-only."""
    mode = path.stat().st_mode if path.exists() else PRIVATE
    # A rename would get past a file that was made read-only on purpose.
    if path.is_file() and not (mode & ANY_WRITER and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "It is read-only")
    path.parent.mkdir(parents=True, exist_ok=True)
    write_atomically(path, text.encode(), mode=mode)


@contextmanager
def written_draft(path: Path, content: bytes, *, mode: int | None, synced: bool = True) -> Iterator[Path]:
    """Yield a new file beside `path` that holds `content`. It is removed unless the caller moves it.

    With no `mode`, it has the permissions that the user's umask gives a new file.
    """
    draft = path.with_name(f".{path.name[:_NAME_CHARS]}.{secrets.token_hex(4)}")
    create = partial(os.open, mode=_BEFORE_UMASK if mode is None else PRIVATE)
    try:
        with open(draft, "xb", opener=create) as file:
            file.write(content)
            if synced:
                file.flush()
                os.fsync(file.fileno())
        if mode is not None and mode != PRIVATE:  # some file systems refuse any change of mode
            draft.chmod(mode)
        yield draft
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def explained(target: Path | str) -> Iterator[None]:
    try:
        yield
    except BrokenPipeError:
        raise  # The reader has seen enough, as `head` does.
    except OSError as error:
        raise _explain(error, f"Cannot write {target}: {error.strerror}.") from error


def _explain(error: OSError, message: str) -> WherewasiError:
    if isinstance(error, FileNotFoundError):
        return NotFoundError(message, "Make its folder first, or name another.")
    if isinstance(error, PermissionError) or error.errno == errno.EROFS:
        return ForbiddenError(message, "Name a place where you may write.")
    if isinstance(error, IsADirectoryError):
        return InvalidError(message, "Name a file. For a folder of notes, use `--markdown DIR`.")
    if isinstance(error, NotADirectoryError | FileExistsError):
        return InvalidError(message, "A file stands where a folder is needed. Name another place.")
    return UnavailableError(message, "Check that the disk has space, or name another place.")

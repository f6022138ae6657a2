"""Writing a file whole or not at all, for its owner alone."""

import errno
import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from wherewasi.model.errors import (
    ForbiddenError,
    InvalidError,
    NotFoundError,
    UnavailableError,
    WherewasiError,
)
from wherewasi.system.files import move_over


@contextmanager
def replacing(path: Path, synced: bool = True) -> Iterator[IO[bytes]]:
    descriptor, name = tempfile.mkstemp(prefix=".wherewasi-", suffix=".part", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            if synced:
                file.flush()
                os.fsync(descriptor)
        move_over(Path(name), path)
    except BaseException:
        Path(name).unlink(missing_ok=True)
        raise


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

"""A private copy of a database that may be in use.

SQLite makes files beside a database in WAL mode even to read it, and ignores the log if told not to.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from wherewasi.model.errors import UnavailableError
from wherewasi.transfer.json_lines import Source

_ENDINGS = ("", "-wal", "-journal")
_TRIES = 5


@contextmanager
def private_copy(source: Source) -> Iterator[Path]:
    with TemporaryDirectory(prefix="wherewasi-") as folder:
        copy = Path(folder, "copy.db")
        try:
            if source.path:
                _copy_at_rest(source.path.resolve(), copy)
            else:
                with copy.open("wb") as file:
                    shutil.copyfileobj(source.stream, file)
        except OSError as error:
            raise UnavailableError(
                f"Cannot copy {error.filename or source.name} to {folder} to read it: {error.strerror}.",
                "Check that you may read it, and that TMPDIR has room for it. Nothing was imported.",
            ) from error
        yield copy


def _copy_at_rest(path: Path, copy: Path) -> None:
    for _ in range(_TRIES):
        before = _state(path)
        for ending in _ENDINGS:
            try:
                shutil.copyfile(f"{path}{ending}", f"{copy}{ending}")
            except FileNotFoundError:
                Path(f"{copy}{ending}").unlink(missing_ok=True)
        if _state(path) == before:
            return
    raise UnavailableError(
        f"{path} keeps changing while it is read.",
        "Stop the program that uses it, and try again. Nothing was imported.",
    )


def _state(path: Path) -> list[tuple[int, int] | None]:
    return [_size_and_time(Path(f"{path}{ending}")) for ending in _ENDINGS]


def _size_and_time(file: Path) -> tuple[int, int] | None:
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_size, status.st_mtime_ns

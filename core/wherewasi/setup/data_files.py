"""Deleting a home's data and keys."""

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

from filelock import FileLock, Timeout

from wherewasi.config.credentials.stores import KeyringStore
from wherewasi.engine import Engine
from wherewasi.model.errors import UnavailableError
from wherewasi.setup.installed_parts import Addition
from wherewasi.system.home_files import WORKER_LOCK, folders_in_use, own_files_in

_WORKER_SECONDS = 30


def keyring_keys(engine: Engine) -> Iterator[Addition]:
    """Whatever the settings now say. Keys in the file go with the rest of the data."""
    store = KeyringStore(engine.home)
    for name in store.names():
        yield Addition(f"{name}, in the keyring", partial(store.remove, name))


def folders(engine: Engine) -> Iterator[Addition]:
    for folder in folders_in_use(engine.home):
        yield Addition(folder, partial(_clear, engine, folder))


def _clear(engine: Engine, folder: Path) -> None:
    engine.close()  # Windows deletes no file that is open
    if folder == engine.home.data_dir:
        _await_worker(folder)
    for file in own_files_in(engine.home, folder):
        file.unlink(missing_ok=True)
    with suppress(OSError):  # it holds something else
        folder.rmdir()


def _await_worker(folder: Path) -> None:
    try:
        with FileLock(folder / WORKER_LOCK, _WORKER_SECONDS, mode=0o600):
            return
    except Timeout as error:
        raise UnavailableError(
            "wherewasi is still indexing the journal in the background.",
            "Run this again once `wherewasi embeddings` shows no backlog.",
        ) from error

"""Starting the worker for what nobody waits on. This module loads no search code, so the tray may ask it."""

import subprocess
import threading
from contextlib import suppress

from wherewasi.engine import Engine
from wherewasi.model.text import DAY, HOUR
from wherewasi.store import meta, search_documents, splitting, vectors
from wherewasi.system.children import DETACHED
from wherewasi.system.home import Home
from wherewasi.system.own_processes import module_command

_WORKER = "wherewasi.worker"
_workers: dict[Home, subprocess.Popen[bytes]] = {}


def is_due(engine: Engine) -> bool:
    with engine.store.reading() as connection:
        if meta.read(connection, meta.ERASURE_DUE) or search_documents.queued(connection, 1):
            return True
        waiting = bool(vectors.waiting(connection, 1))
    if splitting.is_due(engine.store):
        return True
    return is_thinning_due(engine) or is_fetching_due(engine) or (waiting and is_model_wanted(engine))


def is_fetching_due(engine: Engine) -> bool:
    return engine.settings.explore.background_fetch and _has_passed(engine, meta.FETCHING_RAN, HOUR)


def is_thinning_due(engine: Engine) -> bool:
    return bool(engine.settings.thin_after_days) and _has_passed(engine, meta.THINNING_RAN, DAY)


def _has_passed(engine: Engine, mark: str, seconds: float) -> bool:
    with engine.store.reading() as connection:
        return abs(engine.now() - float(meta.read(connection, mark) or 0)) > seconds


def is_model_wanted(engine: Engine) -> bool:
    """Nothing is downloaded until the user has searched or asked for it. After that, a failure is retried."""
    if (provider := engine.settings.embeddings.provider) != "local":
        return provider != "off"
    with engine.store.reading() as connection:
        return any(meta.read(connection, name) for name in (meta.EMBEDDING_SPACE, meta.EMBEDDING_FAILURE))


def start(engine: Engine) -> None:
    """Returns at once. The worker outlives this process, and gives way to one that is already running."""
    home = engine.home
    if home in _workers and _workers[home].returncode is None:
        return
    command = [*module_command(_WORKER), str(home.config_dir), str(home.data_dir)]
    quiet = subprocess.DEVNULL
    with suppress(OSError):
        worker = subprocess.Popen(
            command, stdin=quiet, stdout=quiet, stderr=quiet, cwd=home.data_dir, **DETACHED
        )
        _workers[home] = worker
        threading.Thread(target=worker.wait, name="upkeep", daemon=True).start()

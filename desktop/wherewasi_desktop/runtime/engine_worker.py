"""Work on the store, git and the keyring for a window in its own process, away from its GUI thread."""

import threading
import time
from collections.abc import Callable
from typing import TypeVar

from wherewasi.engine import Engine
from wherewasi.system.home import Home
from wherewasi_desktop.runtime.workers import OnError, WorkerThread

Result = TypeVar("Result")


class EngineWorker:
    """A lane with an engine of its own, whose settings are read afresh for each task."""

    def __init__(self, home: Home, name: str, clock: Callable[[], float] = time.time) -> None:
        self._engine, self._worker = Engine(home, clock), WorkerThread(name, lambda _: None)

    def run(
        self, task: Callable[[Engine], Result], then: Callable[[Result], object], failed: OnError
    ) -> None:
        def attempt() -> Result:
            self._engine.reload_settings()
            return task(self._engine)

        self._worker.run(attempt, then, failed)

    def close(self, seconds: float | None = None) -> None:
        """Waits that long for what is queued."""

        def finish() -> None:
            self._worker.close()
            self._engine.close()

        (closing := threading.Thread(target=finish, daemon=True)).start()
        closing.join(seconds)

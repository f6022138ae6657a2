"""All work leaves the GUI thread through these classes. A task ends, back on it, in a result or an error."""

import logging
import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import TYPE_CHECKING, Generic, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from wherewasi.model.errors import WherewasiError
from wherewasi.system.home import Home

if TYPE_CHECKING:
    from wherewasi.engine import Engine

Result = TypeVar("Result")
OnError = Callable[[WherewasiError], object]

_log = logging.getLogger(__name__)


class WorkerThread(QObject):
    """Runs tasks on one thread, so that they run and report in the order in which they were given."""

    _ended = Signal(object)

    def __init__(self, name: str, on_error: OnError) -> None:
        super().__init__()
        self._on_error = on_error
        self._executor = ThreadPoolExecutor(max_workers=1, thread_name_prefix=name)
        self._waiting: dict[Hashable, Callable[[], None]] = {}
        self._lock = threading.RLock()
        self._closed = False
        self._ended.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def run(
        self,
        task: Callable[[], Result],
        then: Callable[[Result], object] = lambda _: None,
        failed: OnError | None = None,
        *,
        key: Hashable = None,
    ) -> None:
        """Queue a task. One that is still waiting with the same `key` is dropped, and does not report."""
        if self._closed:
            return
        key = object() if key is None else key
        with self._lock:
            dropped = self._waiting.pop(key, None)
            self._waiting[key] = partial(self._attempt, task, then, failed or self._on_error)
        if not dropped:
            self._executor.submit(self._run_next)

    def together(self) -> AbstractContextManager[object]:
        """Return a context that holds the queue, so that no task starts between those given inside it."""
        return self._lock

    def close(self) -> None:
        """Wait for the queued tasks, since a note may be among them. They no longer report."""
        self._closed = True
        self._executor.shutdown()

    def _run_next(self) -> None:
        with self._lock:
            attempt = self._waiting.pop(next(iter(self._waiting)))
        attempt()

    def _attempt(self, task: Callable[[], Result], then: Callable[[Result], object], failed: OnError) -> None:
        try:
            outcome: Callable[[], object] = partial(then, task())
        except WherewasiError as error:
            outcome = partial(failed, error)
        except Exception as error:
            _log.exception("A task failed")
            cause = f"Something unexpected went wrong ({type(error).__name__})."
            outcome = partial(failed, WherewasiError(cause, "tray.log in the data folder has the details."))
        self._ended.emit(outcome)

    def _report(self, outcome: Callable[[], object]) -> None:
        if not self._closed:
            outcome()


class EngineWorker:
    """Runs tasks for a window in its own process, giving each an engine whose settings are freshly read."""

    def __init__(self, home: Home, name: str, clock: Callable[[], float] = time.time) -> None:
        from wherewasi.engine import Engine  # late, since search and history paint before this slow import

        self._engine = Engine(home, clock)
        self._worker = WorkerThread(name, lambda _: None)

    def run(
        self, task: Callable[["Engine"], Result], then: Callable[[Result], object], failed: OnError
    ) -> None:
        def attempt() -> Result:
            self._engine.reload_settings()
            return task(self._engine)

        self._worker.run(attempt, then, failed)

    def close(self, seconds: float | None = None) -> None:
        """Wait at most `seconds` for the queued tasks, or without limit if that is None."""

        def finish() -> None:
            self._worker.close()
            self._engine.close()

        closing = threading.Thread(target=finish, daemon=True)
        closing.start()
        closing.join(seconds)


class LatestOnly(Generic[Result]):
    """Runs one task at a time. Of those that are asked for meanwhile, only the last runs and reports."""

    def __init__(self, worker: WorkerThread, failed: OnError) -> None:
        self._worker, self._failed = worker, failed
        self._waiting: tuple[Callable[[], Result], Callable[[Result], object]] | None = None
        self._is_wanted = self.is_busy = False

    def run(self, task: Callable[[], Result], then: Callable[[Result], object]) -> None:
        self._waiting, self._is_wanted = (task, then), False
        if not self.is_busy:
            self._advance()

    def drop(self) -> None:
        self._waiting, self._is_wanted = None, False

    def _advance(self) -> None:
        if not self._waiting:
            return
        (task, then), self._waiting = self._waiting, None
        self._is_wanted = self.is_busy = True

        def done(result: Result) -> None:
            if self._end():
                then(result)

        def failed(error: WherewasiError) -> None:
            if self._end():
                self._failed(error)

        self._worker.run(task, done, failed)

    def _end(self) -> bool:
        was_wanted, self.is_busy = self._is_wanted, False
        self._advance()
        return was_wanted

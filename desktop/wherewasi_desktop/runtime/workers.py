"""The one bridge to worker threads. A task ends, on the GUI thread, in a result or an error."""

import logging
import threading
from collections.abc import Callable, Hashable
from concurrent.futures import ThreadPoolExecutor
from contextlib import AbstractContextManager
from functools import partial
from typing import TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from wherewasi.model.errors import WherewasiError

Result = TypeVar("Result")
OnError = Callable[[WherewasiError], object]

_log = logging.getLogger(__name__)


class WorkerThread(QObject):
    """One thread, so its tasks run and report in the order they were given."""

    _ended = Signal(object)

    def __init__(self, name: str, on_error: OnError) -> None:
        super().__init__()
        self._on_error = on_error
        self._worker = ThreadPoolExecutor(max_workers=1, thread_name_prefix=name)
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
        """One that is still waiting with the same `key` is dropped unreported, as this does its job."""
        if self._closed:
            return
        key = object() if key is None else key
        with self._lock:
            dropped = self._waiting.pop(key, None)
            self._waiting[key] = partial(self._attempt, task, then, failed or self._on_error)
        if not dropped:
            self._worker.submit(self._run_next)

    def together(self) -> AbstractContextManager[object]:
        """No task starts between those that are given within."""
        return self._lock

    def close(self) -> None:
        """Waits for what is queued, since a note may be among it."""
        self._closed = True
        self._worker.shutdown()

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

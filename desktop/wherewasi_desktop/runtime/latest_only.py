"""Work that is asked for more often than it can be done."""

from collections.abc import Callable
from typing import Generic, TypeVar

from wherewasi.model.errors import WherewasiError
from wherewasi_desktop.runtime.workers import OnError, WorkerThread

Result = TypeVar("Result")


class LatestOnly(Generic[Result]):
    """One task is under way at most. Of those asked meanwhile only the last runs, and only it reports."""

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

"""Asking something that may be slow or stuck, without waiting for it and without threads piling up."""

import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")

_log = logging.getLogger(__name__)


@dataclass
class _Source(Generic[T]):
    thread: threading.Thread | None = None
    answer: tuple[object, float, T] | None = None
    """The last question that was answered, when, and with what."""


class TimedCalls(Generic[T]):
    """Each source has at most one thread. One that is late or fails gives its last answer, if recent."""

    def __init__(self, stand_in_seconds: float = 0) -> None:
        self._stand_in_seconds = stand_in_seconds
        self._sources: dict[str, _Source[T]] = {}
        self._lock = threading.Lock()

    def start(self, name: str, question: object, ask: Callable[[], T]) -> Callable[[float], T | None]:
        """Gives a function that waits for the answer until a deadline on the monotonic clock."""
        oldest = time.monotonic() - self._stand_in_seconds

        def run() -> None:
            try:
                answer = ask()
            except Exception as error:  # another program's format can change in any way
                _log.debug("No answer from %s: %s", name, type(error).__name__)
            else:
                source.answer = question, time.monotonic(), answer

        def wait(deadline: float) -> T | None:
            thread.join(max(deadline - time.monotonic(), 0))
            last = source.answer
            return last[2] if last and last[0] == question and last[1] >= oldest else None

        with self._lock:
            source = self._sources.setdefault(name, _Source())
            if source.thread is None or not source.thread.is_alive():
                source.thread = threading.Thread(target=run, name=f"asking {name}", daemon=True)
                source.thread.start()
            thread = source.thread
        return wait

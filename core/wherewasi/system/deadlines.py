"""Giving up on a call that has no time limit of its own."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")


_LOOK_SECONDS = 0.1


def within(seconds: float, call: Callable[[], T], stop: threading.Event | None = None) -> T:
    """Raises TimeoutError, early if `stop` is set. The call runs on, but does not keep the process alive."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(call())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, name="deadline", daemon=True).start()
    deadline = time.monotonic() + seconds
    while not outcome.done() and not (stop and stop.is_set()) and (left := deadline - time.monotonic()) > 0:
        wait([outcome], min(left, _LOOK_SECONDS) if stop else left)
    return outcome.result(0)

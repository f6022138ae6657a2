"""A clock that tests can move."""

import time


class Clock:
    """Runs with the real time, which git and the file system also use, plus whatever was skipped."""

    def __init__(self) -> None:
        self._skipped = 0.0

    def __call__(self) -> float:
        return time.time() + self._skipped

    def advance(self, seconds: float) -> None:
        self._skipped += seconds

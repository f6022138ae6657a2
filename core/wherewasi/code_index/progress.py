"""How long work tells of its progress, and learns that it should stop."""

import threading
from collections.abc import Callable

from msgspec import Struct, field

from wherewasi.model.errors import UnavailableError


class WorkProgress(Struct, frozen=True):
    progress: Callable[[str, int, int], None] | None = None
    cancelled: threading.Event = field(default_factory=threading.Event)

    def step(self, what: str, done: int, total: int) -> None:
        if self.cancelled.is_set():
            raise UnavailableError("It was cancelled.", "Ask again, and it goes on from where it stopped.")
        if self.progress:
            self.progress(what, done, total)

"""Starts the background process that indexes, embeds and thins, whenever it has work to do."""

from wherewasi.engine import Engine
from wherewasi.model.text import MINUTE
from wherewasi.search import worker_schedule

# What the worker cannot finish, such as with a server that is down, stays due.
_REST_SECONDS = 10 * MINUTE


class WorkerTimer:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._started_at: float | None = None

    def start_if_due(self) -> None:
        """Start the process if work is due. This reads the store, so call it on a worker thread."""
        now = self._engine.now()
        is_resting = self._started_at is not None and 0 <= now - self._started_at < _REST_SECONDS
        if not is_resting and worker_schedule.is_due(self._engine):
            self._started_at = now
            worker_schedule.start(self._engine)

"""Explores that run after their request has been answered. The server keeps the status of the latest."""

import logging
import threading
from collections.abc import Sequence

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.explore_replies import SourceStatus
from wherewasi.model.findings import FAILED
from wherewasi.model.ids import new_id
from wherewasi.model.places import Place
from wherewasi.net.server.json_replies import RefusedError

_KEPT = 200
_STOPPING_SECONDS = 3

_log = logging.getLogger(__name__)


class Status(Struct, frozen=True):
    """In br8n's words."""

    status: str
    finding_ids: list[str] = []
    completed_at: float | None = None
    error: str | None = None
    sources: Sequence[SourceStatus] = ()


class Explores:
    def __init__(self, engine: Engine) -> None:
        self._engine, self._lock = engine, threading.Lock()
        self._statuses: dict[str, Status] = {}
        self._running: dict[threading.Thread, threading.Event] = {}

    def start(self, place: Place, topic: str, most: int | None) -> str:
        run_id, cancelled = new_id(self._engine.now()), threading.Event()
        thread = threading.Thread(target=self._run, args=(run_id, place, topic, most, cancelled), daemon=True)
        with self._lock:
            if len(self._running) >= limits.HTTP_EXPLORES:
                raise RefusedError(
                    429, f"{limits.HTTP_EXPLORES} explores are running.", "Wait for one to end."
                )
            self._statuses[run_id], self._running[thread] = Status("searching"), cancelled
            if len(self._statuses) > _KEPT:
                del self._statuses[next(name for name, it in self._statuses.items() if it.completed_at)]
            thread.start()
        return run_id

    def status(self, run_id: str) -> Status:
        if (found := self._statuses.get(run_id)) is None:
            hint = "A status lasts until the server stops. The findings stay on the card."
            raise NotFoundError("There is no explore with that id.", hint)
        return found

    def close(self) -> None:
        with self._lock:
            running = dict(self._running)
        for cancelled in running.values():
            cancelled.set()
        for thread in running:
            thread.join(_STOPPING_SECONDS)

    def _run(
        self, run_id: str, place: Place, topic: str, most: int | None, cancelled: threading.Event
    ) -> None:
        try:
            status = self._explore(place, topic, most, cancelled)
        except WherewasiError as error:
            status = self._failed(f"{error.message} {error.hint}")
        except Exception as error:
            _log.exception("An explore failed")
            status = self._failed(f"Something unexpected went wrong ({type(error).__name__}).")
        with self._lock:
            self._statuses[run_id] = status
            del self._running[threading.current_thread()]

    def _explore(self, place: Place, topic: str, most: int | None, cancelled: threading.Event) -> Status:
        from wherewasi.explore import pipeline

        if not place.checkout.id:
            raise NotFoundError(
                f"Exploring needs a repository, and none is known here for {place.checkout.project.name}.",
                "Capture once with its `project_path`.",
            )
        done = pipeline.explore(
            self._engine, place.checkout.path, topic, place.branch.name, cancelled=cancelled
        )
        faults = " ".join(f"{each.name}: {each.detail}" for each in done.outcomes if each.status == FAILED)
        ids = [each.id for each in done.findings[:most]]
        status = "failed" if faults and not ids else "completed"
        return Status(status, ids, self._engine.now(), faults or None, done.reply()["sources"])

    def _failed(self, cause: str) -> Status:
        return Status("failed", completed_at=self._engine.now(), error=cause)

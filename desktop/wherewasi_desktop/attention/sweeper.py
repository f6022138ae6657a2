"""Looks at files' times off the GUI thread, for the writes that no watched folder reports. It runs no git."""

import logging
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import partial
from posixpath import dirname

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from wherewasi.git.stamps import Stamp, written_files
from wherewasi.local_history.in_play import InPlay
from wherewasi.local_history.sweep import Sweep
from wherewasi.model.places import Checkout
from wherewasi_desktop.runtime.workers import WorkerThread

_POLL_MS = 1200
_REST_MS = 4000
_SWEEP_SECONDS = 5
# Sweeps are spaced out, so that an active checkout's take this share of a core, and the idle ones' together.
_ACTIVE_SHARE = 0.005
_IDLE_SHARE = 0.0025

_log = logging.getLogger(__name__)


@dataclass
class _Swept:
    checkout: Checkout
    sweep: Sweep
    in_play: InPlay
    is_active: bool
    swept_at: float = 0
    seconds: float = 0
    """The processor time of its last sweep."""
    has_new_files: bool = False


class Sweeper(QObject):
    written = Signal(str, object)
    """Carries a checkout's id, and paths in it."""

    def __init__(self, watched_folders: Callable[[str], Collection[str]]) -> None:
        super().__init__()
        self._watched_folders = watched_folders
        self.attended: str | None = None
        """The id of the checkout that the user is in, which git looks at anyway."""
        self._swept: dict[str, _Swept] = {}
        self._worker = WorkerThread("sweep", lambda error: _log.warning("%s", error.message))
        self._polling = QTimer(self, singleShot=True)
        self._polling.setTimerType(Qt.TimerType.PreciseTimer)
        self._polling.timeout.connect(self._poll)

    def follow(self, checkout: Checkout, in_play: InPlay, is_active: bool) -> None:
        swept = self._swept.get(checkout.id)
        if swept is None or swept.checkout.path != checkout.path:
            swept = _Swept(checkout, Sweep(checkout.path), InPlay(), is_active, time.monotonic())
        swept.has_new_files |= in_play.stamps.keys() != swept.in_play.stamps.keys()
        swept.in_play, swept.is_active = in_play, is_active
        self._swept[checkout.id] = swept
        is_wanted = self._stamps_to_poll(swept) or not self._polling.isActive()
        if is_wanted and not 0 <= self._polling.remainingTime() <= _POLL_MS:
            self._polling.start(_POLL_MS)

    def keep_only(self, checkout_ids: Collection[str]) -> None:
        self._swept = {key: swept for key, swept in self._swept.items() if key in checkout_ids}

    def close(self) -> None:
        self._polling.stop()
        self._worker.close()

    def _poll(self) -> None:
        changed = [
            (it.checkout, stamps) for it in self._swept.values() if (stamps := self._stamps_to_poll(it))
        ]

        def look() -> dict[str, list[str]]:
            return {checkout.id: written_files(checkout.path, stamps) for checkout, stamps in changed}

        if changed:
            self._worker.run(look, self._report, key=self)
        self._polling.start(_POLL_MS if changed else _REST_MS)
        for each in self._swept.values():
            each.has_new_files = False
        self._start_due_sweeps()

    def _stamps_to_poll(self, swept: _Swept) -> dict[str, Stamp]:
        """Return those outside the watched folders, and once all, as a save may come before the watch."""
        watched = () if swept.has_new_files else self._watched_folders(swept.checkout.id)
        return {path: stamp for path, stamp in swept.in_play.stamps.items() if dirname(path) not in watched}

    def _start_due_sweeps(self) -> None:
        now = time.monotonic()
        idle_pause = sum(each.seconds for each in self._swept.values() if not each.is_active) / _IDLE_SHARE
        for each in self._swept.values():
            pause = max(each.seconds / _ACTIVE_SHARE if each.is_active else idle_pause, _SWEEP_SECONDS)
            if each.checkout.id != self.attended and each.in_play.tracked and now - each.swept_at >= pause:
                each.swept_at = now
                self._worker.run(partial(_sweep, each), self._report, key=each.checkout.id)

    def _report(self, written: dict[str, list[str]]) -> None:
        for checkout_id, paths in written.items():
            if paths:
                self.written.emit(checkout_id, paths)


def _sweep(swept: _Swept) -> dict[str, list[str]]:
    in_play, started = swept.in_play, time.thread_time()
    written = swept.sweep.written_since(
        in_play.read_at, in_play.tracked or b"", in_play.stamps, in_play.is_worth_reading
    )
    swept.seconds = time.thread_time() - started
    return {swept.checkout.id: written}

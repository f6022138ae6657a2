"""Syncs in the background, whenever the schedule says that it is due."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

from msgspec.structs import replace
from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.engine import Engine
from wherewasi.model.errors import ForbiddenError, WherewasiError
from wherewasi.model.health_checks import Check
from wherewasi.sync.status import HubStatus, hub_statuses
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.sync.hub_job import HubJob
from wherewasi_desktop.sync.schedule import SyncSchedule

_CHECK = "background sync"
# So that a card is painted first, and a snapshot goes with the note that follows it.
_AFTER_RETURN_MS = 200
_AFTER_WRITE_MS = 2000


class BackgroundSync(QObject):
    arrived = Signal()
    """A sync has brought changes, or the user has been waiting to hear that there are none."""
    changed = Signal()
    refused = Signal(object)
    """Is emitted once for each cause of a refusal. A hub that is only out of reach is not one."""

    def __init__(self, engine: Engine, store_worker: WorkerThread, is_paused: Callable[[], bool]) -> None:
        super().__init__()
        self._engine, self._worker, self._is_paused = engine, store_worker, is_paused
        self.schedule, self.job = SyncSchedule(), HubJob(engine.home, "sync")
        self.timer = QTimer(self, singleShot=True)
        self._hubs: list[HubStatus] = []
        self._refusals: list[WherewasiError] = []
        self._faults: list[WherewasiError] = []
        self._was_awaited = self._is_closed = False
        self.timer.timeout.connect(self.consider)
        self.job.answered.connect(self._answered)
        self.job.failed.connect(self._failed)

    @property
    def problems(self) -> list[Check]:
        """List the refusals, which only the user can put right."""
        return [Check(_CHECK, False, f"{each.message} {each.hint}") for each in self._refusals]

    @property
    def checks(self) -> list[Check]:
        """List the problems for `doctor`, which also tells of a hub that is out of reach."""
        return self.problems or [Check(_CHECK, False, f"{it.message} {it.hint}") for it in self._faults[:1]]

    def consider(self) -> None:
        """Sync if it is due. Call it each minute too: another process may have stored something."""
        if self._engine.settings.sync.background:
            self._worker.run(partial(hub_statuses, self._engine), self._decide, lambda _: None)
        else:
            self._decide([])

    def stored(self, *_: object) -> None:
        self._consider_within(_AFTER_WRITE_MS)

    def returned(self, *_: object) -> None:
        self.schedule.is_awaited = True
        self._consider_within(_AFTER_RETURN_MS)

    def woke(self, *_: object) -> None:
        """Forget past failures, since the machine may be on another network by now."""
        self.schedule.failures = 0
        self.returned()

    def close(self) -> None:
        self._is_closed = True
        self.timer.stop()
        self.job.process.shut_down()

    def _consider_within(self, milliseconds: int) -> None:
        if self._hubs and not 0 <= self.timer.remainingTime() <= milliseconds:
            self.timer.start(milliseconds)

    def _decide(self, found: list[HubStatus]) -> None:
        if self.job.process.is_running or self._is_closed:
            return
        before, self._hubs = self._hubs, [replace(each, waiting=0) for each in found]
        # Joined, left or synced by hand: what went wrong may have been put right.
        if self._hubs != before and (self._faults or _joined(self._hubs) != _joined(before)):
            self.schedule.failures, self.schedule.is_awaited = 0, True
        if not found:
            self.timer.stop()
            self._keep([], [])
        elif self._is_paused():
            self.timer.stop()
        elif wait := self.schedule.wait(self._engine.now(), any(each.waiting for each in found)):
            self.timer.start(math.ceil(wait * 1000))
        else:
            self.timer.stop()
            self._was_awaited, self.schedule.is_awaited = self.schedule.is_awaited, False
            self.job.start()

    def _answered(self, answer: dict[str, Any]) -> None:
        faults = answer["faults"]
        refusals: list[WherewasiError] = [
            ForbiddenError(f"Sync with {it['hub']} has stopped. {it['message']}", it["hint"])
            for it in faults
            if it["is_refusal"]
        ]
        self._keep([WherewasiError(it["message"], it["hint"]) for it in faults], refusals)
        if answer["has_news"] or (self._was_awaited and answer["is_reached"]):
            self.arrived.emit()
        self._rest(answer["is_reached"])

    def _failed(self, error: WherewasiError) -> None:
        self._keep([error], self._refusals)
        self._rest(is_reached=False)

    def _rest(self, is_reached: bool) -> None:
        def go_on(found: list[HubStatus]) -> None:
            """Note the hubs' new state, since what this sync changed is no reason for another."""
            self._hubs = [replace(each, waiting=0) for each in found]
            self.consider()

        self.schedule.record(self._engine.now(), is_reached)
        self._worker.run(partial(hub_statuses, self._engine), go_on, lambda _: None)

    def _keep(self, faults: list[WherewasiError], refusals: list[WherewasiError]) -> None:
        if faults and not refusals:  # a hub that has refused us and is now down has not taken us back
            refusals = self._refusals
        told, self._faults, self._refusals = [it.message for it in self._refusals], faults, refusals
        for refusal in refusals:
            if refusal.message not in told:
                self.refused.emit(refusal)
        if told != [each.message for each in refusals]:
            self.changed.emit()


def _joined(hubs: list[HubStatus]) -> list[tuple[str, bool]]:
    return [(each.url, each.journal) for each in hubs]

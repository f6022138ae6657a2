"""Carries out the actions on the card's alerts and asides, and a change of base.

The rarer ones are imported late, since the tray keeps all that it has loaded.
"""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from wherewasi.capture.asides import tick_off
from wherewasi.card.base import choose_base, read_base
from wherewasi.card.compare import compare
from wherewasi.engine import Engine
from wherewasi.model.alerts import FAILURE, Alert
from wherewasi.model.errors import InvalidError, WherewasiError
from wherewasi.model.ids import short_id
from wherewasi.model.places import Place
from wherewasi.model.text import counted
from wherewasi.model.upstream_changes import COLLISION, CONFLICT
from wherewasi.model.work import DISCARDED, STASHED
from wherewasi_desktop.card.state import ActionFailure, Comparing
from wherewasi_desktop.runtime.workers import WorkerThread


class AlertActions(QObject):
    compared = Signal(object, object)
    """Carries the place, and its conflicts to show."""
    bases_read = Signal(object, object)
    finished = Signal(object)
    """Carries a place whose card is now out of date."""
    stopped = Signal(object, object)
    remarked = Signal(str)

    def __init__(self, engine: Engine, git_worker: WorkerThread) -> None:
        super().__init__()
        self._engine, self._git_worker = engine, git_worker
        self._is_under_way = False

    def act(self, place: Place, alert: Alert) -> None:
        engine, subject = self._engine, alert.subject or ""
        if alert.kind in (CONFLICT, COLLISION):
            self._compare(place, subject)
        elif alert.kind == FAILURE:
            QGuiApplication.clipboard().setText(subject)
            self.remarked.emit("Copied. Paste it in a terminal in the repository.")
        elif alert.kind == STASHED:
            self._change(place, partial(_apply_stash, engine, place, subject))
        elif alert.kind == DISCARDED:
            self._change(place, partial(bring_back_work, engine, place, subject))
        else:
            self._change(place, partial(_acknowledge, engine, subject))

    def tick_off(self, place: Place, aside_id: str) -> None:
        def tick() -> None:
            tick_off(self._engine, aside_id)

        self._change(place, tick)

    def read_bases(self, place: Place) -> None:
        read = partial(read_base, self._engine, place.checkout.path, place.branch.name)
        self._git_worker.run(read, partial(self.bases_read.emit, place), partial(self._stop, place))

    def set_base(self, place: Place, name: str | None) -> None:
        def choose() -> None:
            choose_base(self._engine, place.checkout.path, place.branch.name, name)

        self._change(place, choose)

    def _compare(self, place: Place, path: str) -> None:
        def read() -> Comparing:
            conflicts = compare(self._engine, place.checkout.path, place.branch.name)
            return Comparing(
                conflicts, first=next((at for at, it in enumerate(conflicts) if it.path == path), 0)
            )

        self._git_worker.run(read, partial(self.compared.emit, place), partial(self._stop, place))

    def _change(self, place: Place, change: Callable[[], str | None]) -> None:
        """Run one change at a time, so that a double click does not make it twice."""
        if not self._is_under_way:
            self._is_under_way = True
            self._git_worker.run(change, partial(self._finish, place), partial(self._fail, place))

    def _finish(self, place: Place, remark: str | None) -> None:
        self._is_under_way = False
        self.finished.emit(place)
        if remark:
            self.remarked.emit(remark)

    def _fail(self, place: Place, error: WherewasiError) -> None:
        self._is_under_way = False
        self._stop(place, error)

    def _stop(self, place: Place, error: WherewasiError) -> None:
        self.stopped.emit(place, ActionFailure(error.message, error.hint))


def _apply_stash(engine: Engine, place: Place, stash_commit: str) -> None:
    from wherewasi.card.restore_work import apply_stash

    apply_stash(engine, place, stash_commit)


def bring_back_work(engine: Engine, place: Place, snapshot_id: str, paths: Sequence[str] = ()) -> str:
    """Bring the work back, and return what to tell the user."""
    from wherewasi.card.restore_work import bring_back

    recovered = bring_back(engine, place, snapshot_id, paths)
    losses = recovered.remarks
    if not recovered.undo:
        raise InvalidError("No file was changed.", " ".join(losses[:1]) or "The changes are there already.")
    undo = f"To undo this: wherewasi recover {short_id(recovered.undo)} --apply"
    left_out = f"{counted(len(losses), 'file')} did not come back whole. {losses[0]} " if losses else ""
    return f"Brought back the changes to {counted(len(recovered.files), 'file')}. {left_out}{undo}"


def _acknowledge(engine: Engine, checkpoint_id: str) -> None:
    from wherewasi.teams.acknowledge import acknowledge

    acknowledge(engine, checkpoint_id)

"""Carries out Take me back: first the branch, and then, with the card out of the way, the editor."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from wherewasi.card.go_back import CheckedOutElsewhereError, Destination, go_back_to
from wherewasi.card.visit_agent import AgentVisit, show_destination
from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.places import Place
from wherewasi_desktop.card.state import ActionFailure
from wherewasi_desktop.runtime.workers import WorkerThread


class GoBackController(QObject):
    started = Signal()
    switched = Signal(object)
    """The branch is checked out. The card must go now, or it would take the keyboard from the editor."""
    stopped = Signal(object, object)
    opened = Signal(bool)
    """The editor has been asked. It carries whether there was a file to open."""
    remarked = Signal(str)
    arrived = Signal()
    """All went well, and there is nothing to say."""
    failed = Signal(object)

    def __init__(self, engine: Engine, git_worker: WorkerThread) -> None:
        super().__init__()
        self._engine, self._git_worker = engine, git_worker
        # An editor may be slow to answer, and a snapshot must not wait for it.
        self._editor_worker = WorkerThread("editor", self.failed.emit)
        self._is_under_way = False

    def start(self, place: Place, path: str | None, worktree: bool) -> None:
        if not self._is_under_way:
            self._is_under_way = True
            self.started.emit()
            go = partial(go_back_to, self._engine, place, path, worktree)
            self._git_worker.run(go, partial(self._open, place), partial(self._stop, place))

    def _open(self, place: Place, destination: Destination) -> None:
        self._is_under_way = False
        remarks = " ".join(destination.remarks)
        if not (destination.cursors or destination.switched or destination.agent):
            self.stopped.emit(place, ActionFailure("There is no file to open.", remarks))
            return
        self.switched.emit(place)
        show = partial(show_destination, self._engine, destination)
        self._editor_worker.run(show, partial(self._arrived, destination))

    def _arrived(self, destination: Destination, visit: AgentVisit | None) -> None:
        self.opened.emit(bool(destination.cursors))
        remarks = list(destination.remarks)
        if visit and visit.command:
            QGuiApplication.clipboard().setText(visit.command)
            remarks.append(f"{visit.remark} (copied)")
        elif visit and not visit.is_shown:
            remarks.append(visit.remark)
        elif not (remarks or visit or destination.cursors):
            remarks.append(
                f"Switched to {destination.branch}." if destination.switched else "No file to open."
            )
        if remarks:
            self.remarked.emit(" ".join(remarks))
        else:
            self.arrived.emit()

    def close(self) -> None:
        self._editor_worker.close()

    def _stop(self, place: Place, error: WherewasiError) -> None:
        self._is_under_way = False
        is_elsewhere = isinstance(error, CheckedOutElsewhereError)
        self.stopped.emit(
            place, ActionFailure(error.message, "" if is_elsewhere else error.hint, is_elsewhere)
        )

"""The tray keeps one explore for each branch. It goes on whether or not a card shows it."""

import json
import logging

from PySide6.QtCore import QObject, Qt, Signal

from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.places import Place
from wherewasi.system.home import Home
from wherewasi_desktop.card.explore.state import Answer, ExploreRun, ExploreStage
from wherewasi_desktop.runtime.child_process import ChildProcess

# Longer than the child gives itself.
_STOPPING_MS = 6000

_log = logging.getLogger(__name__)


class ExploreRuns(QObject):
    changed = Signal(object, object)
    """Carries the place and its run. At a run's last change, it is no longer active."""

    def __init__(self, home: Home) -> None:
        super().__init__()
        self._home = home
        self._runs: dict[str, ExploreRun] = {}
        self._children: list[_ExploreChild] = []

    def of(self, place: Place) -> ExploreRun | None:
        return self._runs.get(place.branch.id)

    def start(self, place: Place) -> None:
        if (run := self.of(place)) and run.is_active:
            return
        child = _ExploreChild(self._home, place)
        child.changed.connect(self.changed)
        # Later, since a process must not be destroyed inside its own signal.
        child.gone.connect(self._release, Qt.ConnectionType.QueuedConnection)
        self._children.append(child)
        self._runs[place.branch.id] = child.run
        self.changed.emit(place, child.run)
        child.start()

    def answer(self, place: Place, answer: Answer) -> None:
        for child in self._children:
            if child.run is self.of(place):
                child.answer(answer)

    def forget(self, place: Place) -> None:
        """Drop a finished run whose result the user has seen. Its findings stay in the journal."""
        if (run := self.of(place)) and not run.is_active:
            del self._runs[place.branch.id]

    def close(self) -> None:
        """End every child, giving each the time to record what it has found."""
        for child in self._children:
            child.process.shut_down(_STOPPING_MS)

    def _release(self) -> None:
        self._children = [child for child in self._children if child is not self.sender()]


class _ExploreChild(QObject):
    """Talks to one process of `child.py`, and keeps `run` up to date with its events."""

    changed = Signal(object, object)
    gone = Signal()

    def __init__(self, home: Home, place: Place) -> None:
        super().__init__()
        self._home, self._place = home, place
        self.run = ExploreRun()
        self.process = ChildProcess("wherewasi_desktop.card.explore.child", "explore")
        self.process.readyReadStandardOutput.connect(self._read_events)
        self.process.ended.connect(self._process_ended)
        self.process.not_started.connect(self._end)

    def start(self) -> None:
        request = {"folder": str(self._place.checkout.path), "branch": self._place.branch.name}
        self.process.launch_for(self._home)
        self.process.send(json.dumps(request))

    def answer(self, answer: Answer) -> None:
        run = self.run
        if answer == Answer.CANCEL and run.is_active and not run.is_cancelled:
            run.stage, run.is_cancelled = ExploreStage.STOPPING, True
            self.process.kill_after(_STOPPING_MS)
        elif run.stage is ExploreStage.ASKING:
            run.stage = ExploreStage.PLANNING
        else:
            return
        self.process.send(answer)
        self.changed.emit(self._place, run)

    def _read_events(self) -> None:
        if not self.run.is_active:
            return
        while self.process.canReadLine():
            try:
                self.run.take(json.loads(bytes(self.process.readLine().data())))
            except (ValueError, TypeError):
                _log.warning("Explore printed a line that is not an event")
        self.changed.emit(self._place, self.run)

    def _process_ended(self) -> None:
        hint = f"Try again, or run `wherewasi explore` in a terminal. {self._home.log_file} may say why."
        self._end(None if self.run.is_cancelled else UnavailableError("Explore stopped unexpectedly.", hint))

    def _end(self, failure: WherewasiError | None) -> None:
        if self.run.is_active:
            self.run.end(failure)
            self.changed.emit(self._place, self.run)
        self.gone.emit()

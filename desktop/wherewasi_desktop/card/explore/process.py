"""The tray's end of one exploring child."""

import json
import logging
import sys

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.places import Place
from wherewasi.system.home import Home
from wherewasi.system.own_processes import module_command
from wherewasi_desktop.card.explore.state import Answer, ExploreRun, ExploreStage

# Longer than the child gives itself.
_STOPPING_MS = 6000

_log = logging.getLogger(__name__)


class ExploreProcess(QObject):
    changed = Signal()
    """Its `run` has news. The last time, that is no longer active."""
    gone = Signal()

    def __init__(self, home: Home, place: Place) -> None:
        super().__init__()
        self._home, self.place, self.run = home, place, ExploreRun()
        self._process = QProcess(self)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._finished)
        self._process.errorOccurred.connect(self._failed)
        self._patience = QTimer(self, singleShot=True, interval=_STOPPING_MS)
        self._patience.timeout.connect(self._process.kill)

    def start(self) -> None:
        folders = (str(self._home.config_dir), str(self._home.data_dir))
        program, *arguments = module_command("wherewasi_desktop.card.explore")
        self._process.start(program, [*arguments, *folders])
        self._say(json.dumps({"folder": str(self.place.checkout.path), "branch": self.place.branch.name}))

    def answer(self, answer: Answer) -> None:
        run = self.run
        if answer == Answer.CANCEL and run.is_active and not run.is_cancelled:
            run.stage, run.is_cancelled = ExploreStage.STOPPING, True
            self._patience.start()
        elif run.stage is ExploreStage.ASKING:
            run.stage = ExploreStage.PLANNING
        else:
            return
        self._say(answer)
        self.changed.emit()

    def close(self) -> None:
        """The child records what it has found, and ends."""
        self._process.blockSignals(True)
        if self._process.state() != QProcess.ProcessState.NotRunning:
            self._process.closeWriteChannel()
            if not self._process.waitForFinished(_STOPPING_MS):
                self._process.kill()
                self._process.waitForFinished(_STOPPING_MS)

    def _say(self, line: str) -> None:
        if self._process.isOpen():
            self._process.write(line.encode() + b"\n")

    def _read(self) -> None:
        if not self.run.is_active:
            return
        while self._process.canReadLine():
            try:
                self.run.take(json.loads(bytes(self._process.readLine().data())))
            except (ValueError, TypeError):
                _log.warning("Explore printed a line that is not an event")
        self.changed.emit()

    def _failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            hint = "If wherewasi was moved or reinstalled, restart the tray."
            self._end(UnavailableError(f"Cannot start explore with {sys.executable}.", hint))

    def _finished(self) -> None:
        self._patience.stop()
        if complaints := bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip():
            _log.warning("From explore: %s", complaints)
        hint = f"Try again, or run `wherewasi explore` in a terminal. {self._home.log_file} may say why."
        self._end(None if self.run.is_cancelled else UnavailableError("Explore stopped unexpectedly.", hint))

    def _end(self, failure: WherewasiError | None) -> None:
        if self.run.is_active:
            self.run.end(failure)
            self.changed.emit()
        self.gone.emit()

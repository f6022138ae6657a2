"""The tray's end of the courier."""

import json
import logging
import sys
from typing import Any

from PySide6.QtCore import QObject, QProcess, QTimer, Signal

from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import Home
from wherewasi.system.own_processes import module_command

# The network has time limits of its own. This is for a keyring whose question nobody answers.
_LONGEST_MS = 900_000
_ENDING_MS = 2000

_log = logging.getLogger(__name__)


class Trip(QObject):
    """One at a time. Each ends in one of the two signals."""

    answered = Signal(object)
    failed = Signal(object)

    def __init__(self, home: Home, name: str) -> None:
        """`name` is the one that the child knows it by."""
        super().__init__()
        self._home, self._name = home, name
        self.process = QProcess(self)
        self.process.finished.connect(self._ended)
        self.process.errorOccurred.connect(self._not_started)
        self._patience = QTimer(self, singleShot=True, interval=_LONGEST_MS)
        self._patience.timeout.connect(self.process.kill)

    @property
    def is_under_way(self) -> bool:
        return self.process.state() != QProcess.ProcessState.NotRunning

    def start(self, **request: object) -> None:
        """The request goes down a pipe, since anyone can read a command line."""
        program, *arguments = module_command("wherewasi_desktop.sync")
        self._patience.start()
        self.process.start(program, [*arguments, str(self._home.config_dir), str(self._home.data_dir)])
        if self.process.isOpen():
            self.process.write(json.dumps({"trip": self._name, **request}).encode() + b"\n")

    def close(self, grace_ms: int = 0) -> None:
        self._patience.stop()
        self.process.blockSignals(True)
        if self.is_under_way and not self.process.waitForFinished(grace_ms):
            self.process.kill()
            self.process.waitForFinished(_ENDING_MS)

    def _not_started(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._patience.stop()
            hint = "If wherewasi was moved or reinstalled, restart the tray."
            self.failed.emit(UnavailableError(f"Cannot {self._name} with {sys.executable}.", hint))

    def _ended(self) -> None:
        self._patience.stop()
        if complaints := bytes(self.process.readAllStandardError().data()).decode(errors="replace").strip():
            _log.warning("From the %s: %s", self._name, complaints)
        answer = self._read()
        if error := answer.get("error"):
            self.failed.emit(UnavailableError(**error))
        else:
            self.answered.emit(answer)

    def _read(self) -> dict[str, Any]:
        try:
            return dict(json.loads(bytes(self.process.readAllStandardOutput().data()).splitlines()[-1]))
        except (ValueError, IndexError, TypeError):
            hint = f"Try again. {self._home.log_file} may say why."
            return {"error": {"message": f"The {self._name} stopped unexpectedly.", "hint": hint}}

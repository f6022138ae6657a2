"""A large window, from the tray's side: a child process, so that its memory comes back when it closes."""

import json
import logging
import sys
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, QProcess, Signal
from PySide6.QtGui import QGuiApplication

from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import Home
from wherewasi.system.own_processes import module_command
from wherewasi_desktop.runtime.workers import OnError

# The window's process prints one for each request that it has met. A last line may hold what the user copied.
SHOWN = b"shown"
_ENDING_MS = 2000

_log = logging.getLogger(__name__)


class WindowProcess(QObject):
    opening = Signal()

    def __init__(self, home: Home, name: str, on_error: OnError) -> None:
        """`name` is the window's, and that of the package that runs it."""
        super().__init__()
        self._home, self._name, self._on_error = home, name, on_error
        self._process: QProcess | None = None
        self._sent: list[dict[str, Any]] = []

    def open(self, **request: object) -> None:
        """The request goes down a pipe, since anyone can read a command line."""
        self.opening.emit()
        if self._process is None:
            self._start()
        if self._process:
            self._sent.append(request)
            self._process.write(json.dumps(request).encode() + b"\n")

    def close(self) -> None:
        if process := self._process:
            process.blockSignals(True)
            process.closeWriteChannel()
            if not process.waitForFinished(_ENDING_MS):
                process.kill()
                process.waitForFinished(_ENDING_MS)

    def _start(self) -> None:
        self._process, self._sent = QProcess(self), []
        self._process.finished.connect(self._ended)
        self._process.errorOccurred.connect(self._failed)
        folders = (str(self._home.config_dir), str(self._home.data_dir))
        program, *arguments = module_command(f"wherewasi_desktop.{self._name}")
        self._process.start(program, [*arguments, *folders])

    def _failed(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._release()
            self._on_error(
                UnavailableError(
                    f"Cannot start the {self._name} window with {sys.executable}.",
                    "If wherewasi was moved or reinstalled, restart the tray.",
                )
            )

    def _ended(self, code: int, status: QProcess.ExitStatus) -> None:
        said = self._release()
        if code or status != QProcess.ExitStatus.NormalExit:
            hint = f"{self._home.log_file} may say why. `wherewasi --help` lists what works in a terminal."
            _log.warning("The %s window ended with status %d", self._name, code)
            self._on_error(UnavailableError(f"The {self._name} window stopped unexpectedly.", hint))
            return
        if said and said[-1] != SHOWN:
            with suppress(ValueError):
                QGuiApplication.clipboard().setText(str(json.loads(said[-1])))
        if 0 < said.count(SHOWN) < len(self._sent):
            self.open(**self._sent[-1])  # it was asked for just as it closed

    def _release(self) -> list[bytes]:
        """Returns the lines that it printed."""
        process, self._process = self._process, None
        assert process is not None
        process.deleteLater()
        if not process.isOpen():
            return []
        if complaints := bytes(process.readAllStandardError().data()).decode(errors="replace").strip():
            _log.warning("From the %s window: %s", self._name, complaints)
        return bytes(process.readAllStandardOutput().data()).splitlines()

"""The tray runs each large window as a child process, so that its memory comes back when it closes."""

import json
import logging
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication

from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import Home
from wherewasi_desktop.runtime.child_process import ChildProcess
from wherewasi_desktop.runtime.workers import OnError

# The window's process prints one for each request that it has met. A last line may hold what the user copied.
SHOWN = b"shown"
_ENDING_MS = 2000

_log = logging.getLogger(__name__)


class WindowProcess(QObject):
    opening = Signal()

    def __init__(self, home: Home, name: str, on_error: OnError) -> None:
        """`name` is both the window's name and that of the package that runs it."""
        super().__init__()
        self._home, self._name, self._on_error = home, name, on_error
        self._sent: list[dict[str, Any]] = []
        self._process = ChildProcess(f"wherewasi_desktop.{name}", f"the {name} window")
        self._process.ended.connect(self._ended)
        self._process.not_started.connect(on_error)

    def open(self, **request: object) -> None:
        """Send the window a request, after starting its process if that is not running."""
        self.opening.emit()
        if not self._process.is_running:
            self._sent = []
            self._process.launch_for(self._home)
        self._sent.append(request)
        self._process.send(json.dumps(request))

    def close(self) -> None:
        self._process.shut_down(_ENDING_MS)

    def _ended(self, has_succeeded: bool) -> None:
        lines = self._process.read_output().splitlines()
        if not has_succeeded:
            hint = f"{self._home.log_file} may say why. `wherewasi --help` lists what works in a terminal."
            _log.warning("The %s window ended with status %d", self._name, self._process.exitCode())
            self._on_error(UnavailableError(f"The {self._name} window stopped unexpectedly.", hint))
            return
        if lines and lines[-1] != SHOWN:
            with suppress(ValueError):
                QGuiApplication.clipboard().setText(str(json.loads(lines[-1])))
        if 0 < lines.count(SHOWN) < len(self._sent):
            self.open(**self._sent[-1])  # it was asked for just as it closed

"""Keeps `wherewasi serve` running while the settings ask for it, in a child that costs the tray no memory."""

import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.config.settings import ServeSettings
from wherewasi.model.errors import UnavailableError, WherewasiError
from wherewasi.model.health_checks import Check
from wherewasi.model.text import MINUTE
from wherewasi.system.home import Home
from wherewasi_desktop.runtime.child_process import ChildProcess
from wherewasi_desktop.runtime.tray_status import ServerState

# Longer than the server gives its last requests.
_STOPPING_MS = 7000
_FIRST_PAUSE_MS = 1000
_LONGEST_PAUSE_MS = 300_000
_STEADY_SECONDS = MINUTE
# One that comes straight back is not worth an interruption.
_QUIET_DEATHS = 2
# In place of remedies that name an option, which the tray's user never typed.
_REMEDIES = {
    "--port": "Stop the program that has it, or choose another port in Settings, under Devices.",
    "--tls-cert": "Give the certificate too in Settings, under Devices.",
}

_log = logging.getLogger(__name__)


class ServerProcess(QObject):
    changed = Signal()
    failed = Signal(object)
    """Is emitted once for each cause, however often the server is tried again."""

    def __init__(self, home: Home, clock: Callable[[], float] = time.monotonic) -> None:
        super().__init__()
        self._home, self._now, self._wanted = home, clock, ServeSettings()
        self.state = ServerState()
        self._output, self._is_stopping = b"", False
        self._deaths, self._serving_since = 0, 0.0
        self._told: set[str] = set()
        self.process = ChildProcess("wherewasi", "the server")
        self.process.readyReadStandardOutput.connect(self._read)
        self.process.readyReadStandardError.connect(self.process.log_stderr)
        self.process.ended.connect(self._ended)
        self.process.not_started.connect(self._not_started)
        self.pause = QTimer(self, singleShot=True)
        self.pause.timeout.connect(self._start)

    @property
    def checks(self) -> list[Check]:
        """Tell `doctor` why the server is not running, which only the tray knows."""
        return [Check("tray's server", False, self.state.problem)] if self.state.problem else []

    def apply(self, wanted: ServeSettings) -> None:
        if wanted == self._wanted:
            return
        self._wanted, self._deaths = wanted, 0
        self._told.clear()
        self.pause.stop()
        self._show(ServerState())
        if not self.process.is_running:
            self._start()
        elif not self._is_stopping:
            # The next starts only once this one has let go of the port.
            self._is_stopping = True
            self.process.closeWriteChannel()
            self.process.kill_after(_STOPPING_MS)

    def retry(self) -> None:
        if self.pause.isActive():
            self._show(ServerState())
            self.pause.start(0)

    def close(self) -> None:
        self.pause.stop()
        self.process.shut_down(_STOPPING_MS)

    def _start(self) -> None:
        """Start the server if it is enabled. It ends when its input closes, as that does with the tray."""
        if self._wanted.enabled:
            self._output = b""
            self.process.launch("serve", "--json", "--until-eof")

    def _read(self) -> None:
        """Take the server's URL from its output. That holds a token too, so it is never logged or kept."""
        printed = self.process.read_output()
        if self.state.url or self._is_stopping:
            return
        self._output += printed
        with suppress(ValueError, LookupError, TypeError):
            url = str(json.loads(self._output)["url"])
            self._output, self._serving_since = b"", self._now()
            self._show(ServerState(url))

    def _not_started(self, error: WherewasiError) -> None:
        self._is_stopping = False
        self._start_later(error)

    def _ended(self) -> None:
        if self._is_stopping:
            self._is_stopping = False
            self.pause.start(0)
            return
        if self.state.url and self._now() - self._serving_since >= _STEADY_SECONDS:
            self._deaths = 0
            self._told.clear()
        failure = _refusal(self._output)
        if failure is None:
            _log.warning("The server ended with status %d", self.process.exitCode())
            if self._deaths >= _QUIET_DEATHS:
                hint = f"{self._home.log_file} may say why, or run `wherewasi serve` in a terminal."
                failure = UnavailableError("The server keeps stopping.", hint)
        self._start_later(failure)

    def _start_later(self, failure: WherewasiError | None) -> None:
        self.pause.start(min(_FIRST_PAUSE_MS * 2**self._deaths, _LONGEST_PAUSE_MS))
        self._deaths += 1
        self._show(ServerState(problem=f"{failure.message} {failure.hint}" if failure else ""))
        if failure and failure.message not in self._told:
            self._told.add(failure.message)
            _log.warning("%s", failure.message)
            self.failed.emit(failure)

    def _show(self, state: ServerState) -> None:
        self.state = state
        self.changed.emit()


def _refusal(output: bytes) -> WherewasiError | None:
    with suppress(ValueError, LookupError, TypeError):
        error = json.loads(output)["error"]
        hint = next((words for option, words in _REMEDIES.items() if option in error["hint"]), error["hint"])
        return UnavailableError(f"The server cannot start. {error['message']}", hint)
    return None

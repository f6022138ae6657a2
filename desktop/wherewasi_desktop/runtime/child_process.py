"""The tray starts, feeds and stops all of its child processes through this class."""

import logging
import sys

from PySide6.QtCore import QProcess, QTimer, Signal

from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import Home
from wherewasi.system.own_processes import module_command

_AFTER_KILL_MS = 2000

_log = logging.getLogger(__name__)


class ChildProcess(QProcess):
    """Runs one of our modules as a program. It can be launched again once it has ended.

    Each launch ends in either `ended` or `not_started`, unless `shut_down` comes first.
    """

    ended = Signal(bool)
    """Carries whether the child exited with status 0."""
    not_started = Signal(object)
    """Carries an error to show the user."""

    def __init__(self, module: str, name: str, action: str = "") -> None:
        """The log calls it `name`. If it cannot start, the user reads "Cannot `action`" or "start `name`"."""
        super().__init__()
        self._module, self._name = module, name
        self._action = action or f"start {name}"
        self._deadline = QTimer(self, singleShot=True)
        self._deadline.timeout.connect(self.kill)
        self.finished.connect(self._report_end)
        self.errorOccurred.connect(self._report_error)

    @property
    def is_running(self) -> bool:
        return self.state() != QProcess.ProcessState.NotRunning

    def launch(self, *arguments: str) -> None:
        program, *before = module_command(self._module)
        self.start(program, [*before, *arguments])

    def launch_for(self, home: Home) -> None:
        """Launch it with the two arguments from which the child makes its `Home`."""
        self.launch(str(home.config_dir), str(home.data_dir))

    def send(self, line: str) -> None:
        """Write a line to its input. Requests go this way, since anyone can read a command line."""
        if self.isOpen():
            self.write(line.encode() + b"\n")

    def read_output(self) -> bytes:
        return bytes(self.readAllStandardOutput().data())

    def log_stderr(self) -> None:
        if text := bytes(self.readAllStandardError().data()).decode(errors="replace").strip():
            _log.warning("From %s: %s", self._name, text)

    def kill_after(self, milliseconds: int) -> None:
        """Kill it if this launch has not ended by then."""
        if self.is_running:
            self._deadline.start(milliseconds)

    def shut_down(self, grace_ms: int = 0, *, close_input: bool = True) -> None:
        """Close its input, which asks it to end, and kill it after `grace_ms`. No signal follows."""
        self._deadline.stop()
        self.blockSignals(True)
        if self.is_running and close_input:
            self.closeWriteChannel()
        if self.is_running and not self.waitForFinished(grace_ms):
            self.kill()
            self.waitForFinished(_AFTER_KILL_MS)

    def _report_end(self, code: int, status: QProcess.ExitStatus) -> None:
        self._deadline.stop()
        self.log_stderr()
        self.ended.emit(code == 0 and status == QProcess.ExitStatus.NormalExit)

    def _report_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._deadline.stop()
            hint = "If wherewasi was moved or reinstalled, restart the tray."
            self.not_started.emit(UnavailableError(f"Cannot {self._action} with {sys.executable}.", hint))

"""Pairing a phone: the window, kept in step with the server and the code."""

import time
from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, QTimer

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import one_line, shorten
from wherewasi.system.home import Home
from wherewasi_desktop.pairing.codes import Code, Codes, Ended
from wherewasi_desktop.pairing.obstacles import Obstacle, find_obstacle
from wherewasi_desktop.pairing.views.window import PairingWindow
from wherewasi_desktop.runtime.workers import EngineWorker
from wherewasi_desktop.widgets.theme import Theme, Tone

# Neither the server nor its tokens raise an event.
_POLL_MS = 500
_NAME_CHARS = 40
_Status = Code | Ended | Obstacle


class PairingController(QObject):
    def __init__(self, home: Home, theme: Theme, clock: Callable[[], float] = time.time) -> None:
        super().__init__()
        self.window = window = PairingWindow(theme)
        self._now, self._worker, self._codes = clock, EngineWorker(home, "pairing", clock), Codes()
        self._action: Callable[[Engine], object] | None = None
        self._polls = 0
        self._polling = QTimer(self, singleShot=True, interval=_POLL_MS)
        self._polling.timeout.connect(self._poll)
        window.action.clicked.connect(self._act)
        window.code_panel.read_only.clicked.connect(self._change_access)
        self._poll()

    def close(self, seconds: float | None = None) -> None:
        """With `seconds`, it waits that long for an unused code to be revoked."""
        self.window.hide()
        self._polling.stop()
        self._polls += 1
        self._worker.run(self._codes.withdraw, lambda _: None, lambda _: None)
        self._worker.close(seconds)

    def _poll(self) -> None:
        self._polling.stop()
        self._polls += 1
        read_only, show = self.window.code_panel.read_only.isChecked(), partial(self._show, self._polls)
        self._worker.run(
            lambda it: self._codes.current(it, read_only) or find_obstacle(it),
            show,
            lambda error: show(Obstacle("No code can be made", f"{error.message} {error.hint}")),
        )

    def _change_access(self) -> None:
        self.window.code_panel.clear_code()  # it would grant what the switch no longer says
        self._poll()

    def _act(self) -> None:
        if self._action:
            self.window.status_line.tell("")
            self._worker.run(self._action, lambda _: None, self._refused)
            self._poll()

    def _refused(self, error: WherewasiError) -> None:
        self.window.status_line.tell_error(error)

    def _show(self, poll: int, status: _Status) -> None:
        if poll != self._polls:
            return
        self._polling.start()
        if isinstance(status, Code):
            self._action, left = None, max(status.pairing.expires_at - self._now(), 0)
            self.window.code_panel.show_code(status.pairing.link, status.squares, status.fingerprint)
            self.window.code_panel.show_time(left, left / limits.PAIRING_SECONDS)
            self.window.show_code_panel()
        elif isinstance(status, Ended):
            self._action = self._codes.begin_again
            self._show_end(status)
        else:
            self._action = status.remedy
            self.window.explain(status.title, status.words, status.button)

    def _show_end(self, ended: Ended) -> None:
        if (phone := ended.phone) is None:
            self.window.explain("The code was revoked", "It lets no phone in.", "Make a new code")
            return
        may = "read the journal, and change nothing" if phone.read_only else "read and change the journal"
        words = f"It can {may}, while this machine is awake. Revoke it in Settings, under Devices."
        title = f"{shorten(one_line(phone.name), _NAME_CHARS)} is paired"
        self.window.explain(title, words, "Pair another", Tone.GOOD)

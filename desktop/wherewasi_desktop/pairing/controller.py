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
from wherewasi_desktop.runtime.engine_worker import Errands
from wherewasi_desktop.widgets.theme import Look, Tone

# Neither the server nor its tokens raise an event.
_LOOK_AGAIN_MS = 500
_NAME_CHARS = 40
_Sight = Code | Ended | Obstacle


class Session(QObject):
    def __init__(self, home: Home, look: Look, clock: Callable[[], float] = time.time) -> None:
        super().__init__()
        self.window = window = PairingWindow(look)
        self._now, self._errands, self._codes = clock, Errands(home, "pairing", clock), Codes()
        self._action: Callable[[Engine], object] | None = None
        self._looks = 0
        self._looking = QTimer(self, singleShot=True, interval=_LOOK_AGAIN_MS)
        self._looking.timeout.connect(self._look)
        window.action.clicked.connect(self._act)
        window.sheet.read_only.clicked.connect(self._change_access)
        self._look()

    def close(self, seconds: float | None = None) -> None:
        """With `seconds`, it waits that long for an unused code to be revoked."""
        self.window.hide()
        self._looking.stop()
        self._looks += 1
        self._errands.run(self._codes.withdraw, lambda _: None, lambda _: None)
        self._errands.close(seconds)

    def _look(self) -> None:
        self._looking.stop()
        self._looks += 1
        read_only, show = self.window.sheet.read_only.isChecked(), partial(self._show, self._looks)
        self._errands.run(
            lambda it: self._codes.current(it, read_only) or find_obstacle(it),
            show,
            lambda error: show(Obstacle("No code can be made", f"{error.message} {error.hint}")),
        )

    def _change_access(self) -> None:
        self.window.sheet.clear_code()  # it would grant what the switch no longer says
        self._look()

    def _act(self) -> None:
        if self._action:
            self.window.news.tell("")
            self._errands.run(self._action, lambda _: None, self._refused)
            self._look()

    def _refused(self, error: WherewasiError) -> None:
        self.window.news.tell_error(error)

    def _show(self, look: int, sight: _Sight) -> None:
        if look != self._looks:
            return
        self._looking.start()
        if isinstance(sight, Code):
            self._action, left = None, max(sight.pairing.expires_at - self._now(), 0)
            self.window.sheet.show_code(sight.pairing.link, sight.squares, sight.fingerprint)
            self.window.sheet.show_time(left, left / limits.PAIRING_SECONDS)
            self.window.show_sheet()
        elif isinstance(sight, Ended):
            self._action = self._codes.begin_again
            self._show_end(sight)
        else:
            self._action = sight.remedy
            self.window.explain(sight.title, sight.words, sight.button)

    def _show_end(self, ended: Ended) -> None:
        if (phone := ended.phone) is None:
            self.window.explain("The code was revoked", "It lets no phone in.", "Make a new code")
            return
        may = "read the journal, and change nothing" if phone.read_only else "read and change the journal"
        words = f"It can {may}, while this machine is awake. Revoke it in Settings, under Phone & HTTP."
        title = f"{shorten(one_line(phone.name), _NAME_CHARS)} is paired"
        self.window.explain(title, words, "Pair another", Tone.GOOD)

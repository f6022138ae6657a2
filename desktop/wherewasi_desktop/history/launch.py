"""The history window, as its process runs it. It is up before the journal is opened."""

import time
from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from PySide6.QtWidgets import QApplication

from wherewasi.config import Settings
from wherewasi.model.errors import WherewasiError
from wherewasi.model.timeline import Scope
from wherewasi.system.home import Home
from wherewasi_desktop.history.controller import Browsing
from wherewasi_desktop.history.views.window import HistoryWindow
from wherewasi_desktop.runtime.workers import Lane
from wherewasi_desktop.widgets.theme import Look, Tone

if TYPE_CHECKING:
    from wherewasi_desktop.history.queries import Librarian


class Hosted:
    def __init__(
        self, home: Home, settings: Settings, look: Look, clock: Callable[[], float] = time.time
    ) -> None:
        self._home, self._settings, self._look, self._clock = home, settings, look, clock
        self._lanes = {name: Lane(name, self._show_error) for name in ("reading", "writing", "git")}
        self._librarian: Librarian | None = None
        self.browsing: Browsing | None = None
        self.window = HistoryWindow(look)
        self.window.dismissed.connect(QApplication.exit)

    def open(self, request: dict[str, Any]) -> None:
        """Asked again for no place, it comes to the front just as it was."""
        self.window.present()
        if not self.browsing or any(request.get(key) for key in ("project_id", "folder", "fallback")):
            self._lanes["reading"].run(partial(self._start, request), self._started)

    def end(self) -> None:
        """It waits for a note or an erasure, and not for git."""
        self.window.hide()
        QApplication.sync()
        self._lanes["writing"].close()

    def close(self) -> None:
        """Waits for every lane. A process that is ending need not."""
        if self.browsing:
            self.browsing.stop()
        for lane in self._lanes.values():
            lane.close()
        if self._librarian:
            self._librarian.engine.close()

    def _start(self, request: dict[str, Any]) -> Scope:
        from wherewasi_desktop.history.queries import Librarian  # the slow import

        self._librarian = self._librarian or Librarian(self._home, self._clock)
        return self._librarian.scope_for(request)

    def _started(self, scope: Scope) -> None:
        assert self._librarian
        if not self.browsing:
            self.browsing = Browsing(self._librarian, self._lanes, self.window, self._look, self._settings)
        self.browsing.go_to(scope)

    def _show_error(self, error: WherewasiError) -> None:
        self.window.show_nothing(error.message, error.hint, Tone.BAD)

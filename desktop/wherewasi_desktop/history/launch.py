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
from wherewasi_desktop.history.controller import HistoryController
from wherewasi_desktop.history.views.window import HistoryWindow
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.theme import Theme, Tone

if TYPE_CHECKING:
    from wherewasi_desktop.history.queries import HistoryQueries


def make_app(home: Home, settings: Settings, theme: Theme) -> "HistoryApp":
    return HistoryApp(home, settings, theme)


class HistoryApp:
    def __init__(
        self, home: Home, settings: Settings, theme: Theme, clock: Callable[[], float] = time.time
    ) -> None:
        self._home = home
        self._settings = settings
        self._theme = theme
        self._clock = clock
        self._workers = {name: WorkerThread(name, self._show_error) for name in ("reading", "writing", "git")}
        self._queries: HistoryQueries | None = None
        self.controller: HistoryController | None = None
        self.window = HistoryWindow(theme)
        self.window.dismissed.connect(QApplication.exit)

    def open(self, request: dict[str, Any]) -> None:
        """Asked again for no place, it comes to the front just as it was."""
        self.window.present()
        if not self.controller or any(request.get(key) for key in ("project_id", "folder", "fallback")):
            self._workers["reading"].run(partial(self._start, request), self._started)

    def end(self) -> None:
        """Wait for a note or an erasure, and not for git."""
        self.window.hide()
        QApplication.sync()
        self._workers["writing"].close()

    def close(self) -> None:
        """Wait for every worker thread. A process that is ending need not."""
        if self.controller:
            self.controller.stop()
        for worker in self._workers.values():
            worker.close()
        if self._queries:
            self._queries.engine.close()

    def _start(self, request: dict[str, Any]) -> Scope:
        from wherewasi_desktop.history.queries import HistoryQueries  # the slow import

        self._queries = self._queries or HistoryQueries(self._home, self._clock)
        return self._queries.scope_for(request)

    def _started(self, scope: Scope) -> None:
        assert self._queries
        if not self.controller:
            self.controller = HistoryController(
                self._queries, self._workers, self.window, self._theme, self._settings
            )
        self.controller.go_to(scope)

    def _show_error(self, error: WherewasiError) -> None:
        self.window.show_nothing(error.message, error.hint, Tone.BAD)

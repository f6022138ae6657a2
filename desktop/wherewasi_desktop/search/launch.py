"""The switcher as a process of its own, for when no tray is running."""

from typing import Any

from PySide6.QtWidgets import QApplication

from wherewasi.config import Settings
from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.system.home import Home
from wherewasi_desktop.runtime.config_watcher import ConfigWatcher
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.search.controller import SearchController
from wherewasi_desktop.search.open_request import OpenRequest
from wherewasi_desktop.search.thread_source import ThreadSource
from wherewasi_desktop.widgets.theme import Theme

_NO_CARD = ["The card needs the tray.", "Start `wherewasi tray`, or run `wherewasi resume`."]


class SearchApp:
    def __init__(self, home: Home, settings: Settings, theme: Theme) -> None:
        self._engine, self._theme = Engine(home), theme
        self._engine.settings = settings
        self._worker = WorkerThread("store", self._show_error)
        source = ThreadSource(self._engine, self._worker)
        self._controller = SearchController(self._engine, source, self._worker, theme)
        self._window, going_back = self._controller.window, self._controller.going_back
        self._config_watcher = ConfigWatcher(home.config_file)
        self._config_watcher.changed.connect(self._follow_settings)
        self._window.dismissed.connect(QApplication.exit)
        self._controller.card_wanted.connect(lambda _: self._window.footer.warn(_NO_CARD))
        # With no tray to show a notice, the window stays for as long as there is something to say.
        going_back.arrived.connect(QApplication.exit)
        going_back.remarked.connect(lambda remark: self._window.footer.warn([remark]))
        going_back.failed.connect(self._show_error)

    def open(self, request: dict[str, Any]) -> None:
        self._controller.open(OpenRequest.read(request))

    def end(self) -> None:
        self._controller.put_away()
        QApplication.sync()
        self._worker.close()

    def _follow_settings(self) -> None:
        before, settings = self._engine.settings, self._engine.reload_settings()
        self._theme.set_mode(settings.theme)
        if settings.presenting != before.presenting:
            self._window.conceal(settings.presenting)

    def _show_error(self, error: WherewasiError) -> None:
        self._window.footer.warn([error.message, error.hint])


make_app = SearchApp

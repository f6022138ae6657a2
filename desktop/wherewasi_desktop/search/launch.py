"""The search window, as its process runs it."""

import threading
from typing import Any

from PySide6.QtWidgets import QApplication

from wherewasi.config import Settings
from wherewasi.system.home import Home
from wherewasi_desktop.search.controller import SearchController
from wherewasi_desktop.search.open_request import OpenRequest
from wherewasi_desktop.widgets.theme import Theme

_HAND_OVER_SECONDS = 1


class SearchApp:
    def __init__(self, home: Home, settings: Settings, theme: Theme) -> None:
        self._controller = SearchController(home, settings, theme)
        self._controller.window.dismissed.connect(QApplication.exit)

    def open(self, request: dict[str, Any]) -> None:
        self._controller.open(OpenRequest.read(request))

    def end(self) -> None:
        """End without waiting for the searches: one may be downloading, and the store is safe from a kill."""
        self._controller.window.put_away()
        QApplication.sync()
        if queries := self._controller.queries:
            last_job = threading.Thread(target=queries.hand_over)
            last_job.start()
            last_job.join(_HAND_OVER_SECONDS)


make_app = SearchApp

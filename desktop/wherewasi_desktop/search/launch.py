"""The search window, as its process runs it."""

import threading
from typing import Any

from PySide6.QtWidgets import QApplication

from wherewasi.config import Settings
from wherewasi.system.home import Home
from wherewasi_desktop.search.controller import Searching
from wherewasi_desktop.search.open_request import Opening
from wherewasi_desktop.widgets.theme import Look

_HAND_OVER_SECONDS = 1


class Hosted:
    def __init__(self, home: Home, settings: Settings, look: Look) -> None:
        self._searching = Searching(home, settings, look)
        self._searching.window.dismissed.connect(QApplication.exit)

    def open(self, request: dict[str, Any]) -> None:
        self._searching.open(Opening.read(request))

    def end(self) -> None:
        """Without waiting for the lanes: one may be downloading, and the store is safe from a kill."""
        self._searching.window.put_away()
        QApplication.sync()
        if finder := self._searching.finder:
            last_job = threading.Thread(target=finder.hand_over)
            last_job.start()
            last_job.join(_HAND_OVER_SECONDS)

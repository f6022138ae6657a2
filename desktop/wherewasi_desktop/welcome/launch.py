"""The welcome window, as its process runs it."""

from typing import Any

from PySide6.QtWidgets import QApplication

from wherewasi.config import Settings
from wherewasi.system.home import Home
from wherewasi_desktop.platforms.autostart import connect_autostart
from wherewasi_desktop.welcome.controller import WelcomeController
from wherewasi_desktop.widgets.theme import Theme

_LAST_ERRAND_SECONDS = 120


class Hosted:
    def __init__(self, home: Home, settings: Settings, theme: Theme) -> None:
        self._session = WelcomeController(home, theme, connect_autostart(home))
        self._session.window.dismissed.connect(QApplication.exit)

    def open(self, request: dict[str, Any]) -> None:
        self._session.window.present()

    def end(self) -> None:
        QApplication.sync()
        self._session.close(_LAST_ERRAND_SECONDS)

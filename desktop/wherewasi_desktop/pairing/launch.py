"""The pairing window, as its process runs it."""

from typing import Any

from PySide6.QtWidgets import QApplication

from wherewasi.config import Settings
from wherewasi.system.home import Home
from wherewasi_desktop.pairing.controller import PairingController
from wherewasi_desktop.widgets.theme import Theme

_LAST_ERRAND_SECONDS = 30


class Hosted:
    def __init__(self, home: Home, settings: Settings, theme: Theme) -> None:
        self._session = PairingController(home, theme)
        self._session.window.dismissed.connect(QApplication.exit)

    def open(self, request: dict[str, Any]) -> None:
        self._session.window.present()

    def end(self) -> None:
        QApplication.sync()
        self._session.close(_LAST_ERRAND_SECONDS)

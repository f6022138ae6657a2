"""The pairing window, as its process runs it."""

from wherewasi.config import Settings
from wherewasi.system.home import Home
from wherewasi_desktop.pairing.controller import PairingController
from wherewasi_desktop.runtime.window_main import PlainWindowApp
from wherewasi_desktop.widgets.theme import Theme

_CLOSING_SECONDS = 30


def make_app(home: Home, settings: Settings, theme: Theme) -> PlainWindowApp:
    controller = PairingController(home, theme)
    return PlainWindowApp(controller.window, lambda: controller.close(_CLOSING_SECONDS))

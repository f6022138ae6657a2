"""The welcome window, as its process runs it."""

from wherewasi.config import Settings
from wherewasi.system.home import Home
from wherewasi_desktop.platforms.autostart import connect_autostart
from wherewasi_desktop.runtime.window_main import PlainWindowApp
from wherewasi_desktop.welcome.controller import WelcomeController
from wherewasi_desktop.widgets.theme import Theme

_CLOSING_SECONDS = 120


def make_app(home: Home, settings: Settings, theme: Theme) -> PlainWindowApp:
    controller = WelcomeController(home, theme, connect_autostart(home))
    return PlainWindowApp(controller.window, lambda: controller.close(_CLOSING_SECONDS))

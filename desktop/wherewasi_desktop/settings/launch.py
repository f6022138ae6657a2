"""The settings window, as its process runs it."""

from wherewasi.config import Settings
from wherewasi.system.home import Home
from wherewasi_desktop.platforms import system
from wherewasi_desktop.platforms.autostart import connect_autostart
from wherewasi_desktop.runtime.window_main import PlainWindowApp
from wherewasi_desktop.settings.controller import SettingsController
from wherewasi_desktop.widgets.theme import Theme

_CLOSING_SECONDS = 30


def make_app(home: Home, settings: Settings, theme: Theme) -> PlainWindowApp:
    controller = SettingsController(home, theme, connect_autostart(home), system().connect_hotkeys())
    return PlainWindowApp(controller.window, lambda: controller.close(_CLOSING_SECONDS))

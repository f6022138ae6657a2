"""The Windows desktop. Only `windowing` needs Qt: the rest runs under any loop that pumps messages."""

from typing import TYPE_CHECKING

from wherewasi.model.health_checks import Check
from wherewasi.system.home import Home
from wherewasi_desktop.platforms import WINDOW_CLASS, Desktop, Hotkeys, StatusChanges

if TYPE_CHECKING:
    from wherewasi_desktop.platforms.windowing import Windowing


def prepare() -> None:
    from wherewasi_desktop.platforms.win32.api import Api

    # The taskbar would otherwise show our windows under Python's icon.
    Api().shell32.SetCurrentProcessExplicitAppUserModelID(WINDOW_CLASS)


def connect_desktop() -> Desktop:
    from wherewasi_desktop.platforms.win32.api import Api
    from wherewasi_desktop.platforms.win32.focus import Win32Focus
    from wherewasi_desktop.platforms.win32.foreground import Foreground
    from wherewasi_desktop.platforms.win32.hotkeys import Win32Hotkeys
    from wherewasi_desktop.platforms.win32.idle_and_lock import Win32Idle, Win32Lock
    from wherewasi_desktop.platforms.win32.message_window import MessageWindow
    from wherewasi_desktop.platforms.win32.windowing import Win32Windowing

    api, changes = Api(), StatusChanges()
    inbox = MessageWindow(api)
    focus, hotkeys, lock = Win32Focus(api, inbox), Win32Hotkeys(api, inbox), Win32Lock(api, inbox, changes)

    def close() -> None:
        for part in (focus, hotkeys, lock, inbox):
            part.close()

    windowing = Win32Windowing(Foreground(api, lambda: focus.last_used))
    return Desktop(focus, Win32Idle(api), hotkeys, lock, windowing, changes, _check_login, close)


def _check_login() -> list[Check]:
    from wherewasi_desktop.platforms.win32.run_key import RunKey

    return RunKey(Home.from_environment()).checks()


def connect_windowing() -> "Windowing":
    from wherewasi_desktop.platforms.win32.api import Api
    from wherewasi_desktop.platforms.win32.foreground import Foreground
    from wherewasi_desktop.platforms.win32.windowing import Win32Windowing

    return Win32Windowing(Foreground(Api()))


def connect_hotkeys() -> Hotkeys:
    from wherewasi_desktop.platforms.win32.api import Api
    from wherewasi_desktop.platforms.win32.hotkeys import Win32Hotkeys
    from wherewasi_desktop.platforms.win32.message_window import MessageWindow

    api = Api()
    return Win32Hotkeys(api, MessageWindow(api))

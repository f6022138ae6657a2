"""The Windows desktop. Only `windowing` needs Qt: the rest runs under any loop that pumps messages."""

from typing import TYPE_CHECKING

from wherewasi_desktop.platforms import WINDOW_CLASS, Desktop, Hotkeys, News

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
    from wherewasi_desktop.platforms.win32.message_window import Inbox
    from wherewasi_desktop.platforms.win32.windowing import Win32Windowing

    api, news = Api(), News()
    inbox = Inbox(api)
    focus, hotkeys, lock = Win32Focus(api, inbox), Win32Hotkeys(api, inbox), Win32Lock(api, inbox, news)

    def close() -> None:
        for part in (focus, hotkeys, lock, inbox):
            part.close()

    windowing = Win32Windowing(Foreground(api, lambda: focus.last_used))
    return Desktop(focus, Win32Idle(api), hotkeys, lock, windowing, news, close=close)


def connect_windowing() -> "Windowing":
    from wherewasi_desktop.platforms.win32.api import Api
    from wherewasi_desktop.platforms.win32.foreground import Foreground
    from wherewasi_desktop.platforms.win32.windowing import Win32Windowing

    return Win32Windowing(Foreground(Api()))


def connect_hotkeys() -> Hotkeys:
    from wherewasi_desktop.platforms.win32.api import Api
    from wherewasi_desktop.platforms.win32.hotkeys import Win32Hotkeys
    from wherewasi_desktop.platforms.win32.message_window import Inbox

    api = Api()
    return Win32Hotkeys(api, Inbox(api))

"""The X11 desktop. Its parts are imported late, since the display is tried before Qt is loaded."""

import os
from typing import TYPE_CHECKING

from wherewasi_desktop.platforms import Desktop, Hotkeys, StatusChanges
from wherewasi_desktop.platforms.x11.display import open_display

if TYPE_CHECKING:
    from wherewasi_desktop.platforms.windowing import Windowing


def prepare() -> None:
    open_display().close()
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb")


def connect_desktop() -> Desktop:
    from wherewasi_desktop.platforms.logind import Logind
    from wherewasi_desktop.platforms.x11.connection import Connection
    from wherewasi_desktop.platforms.x11.focus import X11Focus
    from wherewasi_desktop.platforms.x11.hotkeys import X11Hotkeys
    from wherewasi_desktop.platforms.x11.idle import X11Idle
    from wherewasi_desktop.platforms.x11.windowing import X11Windowing

    connection, changes = Connection(), StatusChanges()
    focus, idle = X11Focus(connection, changes), X11Idle(connection)
    return Desktop(focus, idle, X11Hotkeys(connection), Logind(idle), X11Windowing(connection), changes)


def connect_windowing() -> "Windowing":
    from wherewasi_desktop.platforms.x11.connection import Connection
    from wherewasi_desktop.platforms.x11.windowing import X11Windowing

    return X11Windowing(Connection())


def connect_hotkeys() -> Hotkeys:
    from wherewasi_desktop.platforms.x11.connection import Connection
    from wherewasi_desktop.platforms.x11.hotkeys import X11Hotkeys

    return X11Hotkeys(Connection())

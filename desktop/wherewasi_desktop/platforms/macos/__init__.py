"""The macOS desktop. Its parts are imported late, since the login entry needs neither Qt nor pyobjc."""

import os
from typing import TYPE_CHECKING

from wherewasi.model.errors import UnavailableError
from wherewasi.model.health_checks import Check
from wherewasi.system.home import Home
from wherewasi_desktop.platforms import Desktop, Hotkeys, StatusChanges

if TYPE_CHECKING:
    from wherewasi_desktop.platforms.windowing import Windowing


def prepare() -> None:
    try:
        import Quartz
    except ImportError as error:
        raise UnavailableError(
            f"pyobjc cannot be loaded: {error}", "Install wherewasi again, with its dependencies."
        ) from error
    if Quartz.CGSessionCopyCurrentDictionary() is None:
        raise UnavailableError("There is no desktop session here.", "Start it on the Mac itself, not by ssh.")
    # Qt would otherwise put an icon in the Dock, and take the keyboard as it starts.
    os.environ.setdefault("QT_MAC_DISABLE_FOREGROUND_APPLICATION_TRANSFORM", "1")


def connect_desktop() -> Desktop:
    from wherewasi_desktop.platforms.macos import application
    from wherewasi_desktop.platforms.macos.focus import MacFocus
    from wherewasi_desktop.platforms.macos.hotkeys import LAYOUT_CHANGED, MacHotkeys
    from wherewasi_desktop.platforms.macos.idle_and_lock import MacIdle, MacLock
    from wherewasi_desktop.platforms.macos.launch_agent import LaunchAgent
    from wherewasi_desktop.platforms.macos.notifications import Notifications
    from wherewasi_desktop.platforms.macos.permission import Permission
    from wherewasi_desktop.platforms.macos.windowing import MacWindowing

    application.leave_dock()
    allow_naps = application.forbid_naps()
    changes, notifications, hotkeys = StatusChanges(), Notifications(), MacHotkeys()
    notifications.from_system(LAYOUT_CHANGED, changes.announce)
    home = Home.from_environment()
    permission, login = Permission(home.data_dir, changes), LaunchAgent(home)
    focus = MacFocus(notifications, permission)

    def checks() -> list[Check]:
        return [permission.status, *login.checks()]

    def close() -> None:
        notifications.close()
        focus.close()
        hotkeys.close()
        allow_naps()

    lock, windowing = MacLock(notifications), MacWindowing(focus.raise_window)
    return Desktop(focus, MacIdle(), hotkeys, lock, windowing, changes, checks, close)


def connect_windowing() -> "Windowing":
    from wherewasi_desktop.platforms.macos import application
    from wherewasi_desktop.platforms.macos.windowing import MacWindowing

    application.leave_dock()
    return MacWindowing()


def connect_hotkeys() -> Hotkeys:
    from wherewasi_desktop.platforms.macos.hotkeys import MacHotkeys

    return MacHotkeys()

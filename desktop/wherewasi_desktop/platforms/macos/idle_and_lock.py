"""Idleness, lock and sleep on macOS. None of them needs a permission."""

from collections.abc import Callable
from functools import partial

import AppKit
import Quartz

from wherewasi.model.health_checks import Check
from wherewasi.model.snapshots import LOCK, SLEEP
from wherewasi_desktop.platforms.macos.notifications import Notifications


class MacIdle:
    status = Check("idle", True, "From macOS.")

    def seconds(self) -> float:
        session = Quartz.kCGEventSourceStateCombinedSessionState
        return float(Quartz.CGEventSourceSecondsSinceLastEventType(session, Quartz.kCGAnyInputEventType))


class MacLock:
    status = Check("lock and sleep", True, "From macOS.")

    def __init__(self, notifications: Notifications) -> None:
        self._notifications = notifications

    def start(self, shut_out: Callable[[str], None], let_in: Callable[[str], None]) -> None:
        system, workspace = self._notifications.from_system, self._notifications.from_workspace
        # Apple documents neither of these notifications, so an update could change them.
        system("com.apple.screenIsLocked", partial(shut_out, LOCK))
        system("com.apple.screenIsUnlocked", partial(let_in, LOCK))
        # Switching to another user.
        workspace(AppKit.NSWorkspaceSessionDidResignActiveNotification, partial(shut_out, LOCK))
        workspace(AppKit.NSWorkspaceSessionDidBecomeActiveNotification, partial(let_in, LOCK))
        workspace(AppKit.NSWorkspaceWillSleepNotification, partial(shut_out, SLEEP))
        workspace(AppKit.NSWorkspaceDidWakeNotification, partial(let_in, SLEEP))

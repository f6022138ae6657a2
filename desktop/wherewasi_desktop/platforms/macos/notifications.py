"""Hearing the notifications of the workspace and of the whole system."""

from collections.abc import Callable
from typing import Any

import AppKit

from wherewasi_desktop.platforms.c_calls import guarded


class WherewasiListener(AppKit.NSObject):  # type: ignore[misc]
    """Objective-C has one namespace for all classes, hence the name."""

    def heard_(self, _notification: object) -> None:
        self.action()


class Notifications:
    def __init__(self) -> None:
        # A centre does not keep its observers alive.
        self._listeners: list[tuple[Any, Any]] = []

    def from_workspace(self, name: str, action: Callable[[], None]) -> None:
        centre = AppKit.NSWorkspace.sharedWorkspace().notificationCenter()
        centre.addObserver_selector_name_object_(self._listener(centre, action), "heard:", name, None)

    def from_system(self, name: str, action: Callable[[], None]) -> None:
        """By default these wait until the app is active, which the tray seldom is."""
        centre = AppKit.NSDistributedNotificationCenter.defaultCenter()
        at_once = AppKit.NSNotificationSuspensionBehaviorDeliverImmediately
        centre.addObserver_selector_name_object_suspensionBehavior_(
            self._listener(centre, action), "heard:", name, None, at_once
        )

    def close(self) -> None:
        for centre, listener in self._listeners:
            centre.removeObserver_(listener)
        self._listeners.clear()

    def _listener(self, centre: Any, action: Callable[[], None]) -> Any:
        listener = WherewasiListener.alloc().init()
        listener.action = guarded(action, None)
        self._listeners.append((centre, listener))
        return listener

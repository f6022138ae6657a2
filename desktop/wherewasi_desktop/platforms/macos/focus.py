"""The active window on macOS."""

from collections.abc import Callable
from typing import Any

import AppKit
from msgspec.structs import replace
from PySide6.QtCore import QTimer
from PySide6.QtGui import QGuiApplication

from wherewasi.editors.app_kinds import Window
from wherewasi.editors.catalog import editor_of_window
from wherewasi.model.health_checks import Check
from wherewasi_desktop.platforms import FocusReporter
from wherewasi_desktop.platforms.macos import accessibility, application
from wherewasi_desktop.platforms.macos.accessibility import NoAnswerError, Reading, RefusedError
from wherewasi_desktop.platforms.macos.notifications import Notifications
from wherewasi_desktop.platforms.macos.permission import PERMISSIONS_CHANGED, Permission
from wherewasi_desktop.platforms.macos.window_list import Frame, front_frame

# Being in one of these is not being anywhere else.
_IN_PASSING = ("com.apple.loginwindow", "com.apple.dock", "com.apple.securityagent", "com.apple.spotlight")
_BURST_MS = 50
_REREAD_MS = 1500
_MOST_RETRIES = 20
_REMEMBERED_WINDOWS = 100


class MacFocus(FocusReporter):
    status = Check("focus", True, "From macOS.")

    def __init__(self, notifications: Notifications, permission: Permission) -> None:
        self._notifications, self._permission = notifications, permission
        self._follower = accessibility.WindowFollower(self._read_soon)
        self._seen: dict[int, tuple[Any, Any]] = {}
        self._retries = 0
        self._burst = QTimer(singleShot=True, interval=_BURST_MS)
        # A notification can come before the windows have moved, or before a new permission has taken effect.
        self._rereading = QTimer(singleShot=True, interval=_REREAD_MS)
        self._burst.timeout.connect(self._read_focus)
        self._rereading.timeout.connect(self._read_focus)

    def start(self, on_change: Callable[[Window | None], None]) -> None:
        self._on_change = on_change
        workspace = self._notifications.from_workspace
        workspace(AppKit.NSWorkspaceDidActivateApplicationNotification, self._read_twice)
        workspace(AppKit.NSWorkspaceActiveSpaceDidChangeNotification, self._read_twice)
        self._notifications.from_system(PERMISSIONS_CHANGED, self._read_twice)
        self._permission.ask_once()
        self._read_twice()

    def close(self) -> None:
        self._burst.stop()
        self._rereading.stop()
        self._follower.stop()

    def raise_window(self, window_id: int) -> None:
        """Without the permission, the app comes forward with whichever of its windows was in front."""
        app, element = self._seen.get(window_id, (None, None))
        if element is not None:
            accessibility.raise_window(element)
        if app is not None:
            application.activate(app)

    def _read_soon(self) -> None:
        if not self._burst.isActive():
            self._burst.start()

    def _read_twice(self) -> None:
        self._retries = 0
        self._rereading.start()
        self._read_focus()

    def _read_focus(self) -> None:
        self._permission.read_again()
        self._announce(self._describe(application.front_app()))

    def _describe(self, app: Any) -> Window | None:
        if app is None or application.is_ours(app):
            return None
        # A program that is not in a bundle has only its name.
        name = str(app.bundleIdentifier() or app.localizedName() or "").lower()
        if name in _IN_PASSING:
            return None
        pid = int(app.processIdentifier())
        frame = front_frame(pid)
        window_id, classes = frame.number if frame else -pid, (name,) if name else ()
        try:
            reading = self._read(pid)
        except NoAnswerError:
            return self._until_it_answers(Window(window_id, classes, "", pid, _is_fullscreen(frame)))
        self._remember(window_id, app, reading.element)
        return Window(window_id, classes, reading.title, pid, _is_fullscreen(frame))

    def _until_it_answers(self, untitled: Window) -> Window:
        """Nothing tells when a busy app can answer again, so it is asked for half a minute."""
        self._retries += 1
        if self._retries <= _MOST_RETRIES:
            self._rereading.start()
        if self._reported and self._reported.id == untitled.id:
            return self._reported
        # An editor with no title would count as somewhere else, and a window with no class does not.
        return replace(untitled, classes=()) if editor_of_window(untitled.classes) else untitled

    def _read(self, pid: int) -> Reading:
        if self._permission.is_granted:
            try:
                self._follower.follow(pid)
                reading = accessibility.read_window(pid)
            except RefusedError:
                self._permission.note_use(refused=True)
            else:
                self._permission.note_use(refused=False)
                self._retries = 0
                return reading
        self._follower.stop()
        return Reading()

    def _remember(self, window_id: int, app: Any, element: Any) -> None:
        self._seen.pop(window_id, None)
        self._seen[window_id] = (app, element)
        if len(self._seen) > _REMEMBERED_WINDOWS:
            del self._seen[next(iter(self._seen))]


def _is_fullscreen(frame: Frame | None) -> bool:
    """In a Space of its own, where it may stop short of a notch, or over a whole screen."""
    options = application.this_app().currentSystemPresentationOptions()
    return bool(options & AppKit.NSApplicationPresentationFullScreen) or (
        frame is not None and any(frame.box.contains(it.geometry()) for it in QGuiApplication.screens())
    )

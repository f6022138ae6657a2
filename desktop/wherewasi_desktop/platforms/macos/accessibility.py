"""Reading and following one app's focused window, through the Accessibility API."""

from collections.abc import Callable
from typing import Any
from urllib.parse import unquote, urlsplit

import ApplicationServices as Services
import CoreFoundation
import objc

from wherewasi.model.values import Unprintable
from wherewasi_desktop.platforms.c_calls import guarded

# Each request waits for the other app, by default for six seconds.
_TIMEOUT_SECONDS = 0.25
_CHANGES = (
    Services.kAXFocusedWindowChangedNotification,
    Services.kAXMainWindowChangedNotification,
    Services.kAXTitleChangedNotification,
    Services.kAXWindowResizedNotification,
)


class NoAnswerError(Exception):
    """The app is busy, or still starting."""


class RefusedError(Exception):
    """The permission is gone."""


class Reading(Unprintable, frozen=True):
    element: Any = None
    title: str = ""


def read_window(pid: int) -> Reading:
    """The main window comes first, since an editor's Find or Save dialog is still that editor."""
    app = Services.AXUIElementCreateApplication(pid)
    window = _attribute(app, Services.kAXMainWindowAttribute)
    if window is None and (window := _attribute(app, Services.kAXFocusedWindowAttribute)) is None:
        return Reading()
    title = str(_attribute(window, Services.kAXTitleAttribute) or "")
    # Titles on macOS seldom hold a path, but many windows say which file or folder they stand for.
    document = str(_attribute(window, Services.kAXDocumentAttribute) or "")
    path = unquote(urlsplit(document).path).rstrip("/") if document.startswith("file:///") else ""
    return Reading(window, " — ".join(filter(None, (path, title))))


def raise_window(element: Any) -> None:
    Services.AXUIElementSetAttributeValue(element, Services.kAXMinimizedAttribute, False)
    Services.AXUIElementPerformAction(element, Services.kAXRaiseAction)


class WindowFollower:
    """Says when the windows of one app change."""

    def __init__(self, on_change: Callable[[], None]) -> None:
        tell = guarded(on_change, None)

        def changed(_observer: object, _element: object, _notification: object, _context: object) -> None:
            tell()

        self._callback = objc.callbackFor(Services.AXObserverCreate)(changed)
        self._pid: int | None = None
        self._observer: Any = None
        Services.AXUIElementSetMessagingTimeout(Services.AXUIElementCreateSystemWide(), _TIMEOUT_SECONDS)

    def follow(self, pid: int) -> None:
        if pid == self._pid:
            return
        self.stop()
        error, observer = Services.AXObserverCreate(pid, self._callback, None)
        _check(error)
        if observer is None:
            return
        app = Services.AXUIElementCreateApplication(pid)
        for change in _CHANGES:
            _check(Services.AXObserverAddNotification(observer, app, change, None))
        self._pid, self._observer = pid, observer
        self._change_run_loop(CoreFoundation.CFRunLoopAddSource)

    def stop(self) -> None:
        if self._observer is not None:
            self._change_run_loop(CoreFoundation.CFRunLoopRemoveSource)
        self._pid = self._observer = None

    def _change_run_loop(self, change: Callable[..., None]) -> None:
        source = Services.AXObserverGetRunLoopSource(self._observer)
        change(CoreFoundation.CFRunLoopGetMain(), source, CoreFoundation.kCFRunLoopCommonModes)


def _attribute(element: Any, name: str) -> Any:
    error, value = Services.AXUIElementCopyAttributeValue(element, name, None)
    _check(error)
    return None if error else value


def _check(error: int) -> None:
    """Any other error means that this app has no such thing."""
    if error == Services.kAXErrorAPIDisabled:
        raise RefusedError
    if error == Services.kAXErrorCannotComplete:
        raise NoAnswerError

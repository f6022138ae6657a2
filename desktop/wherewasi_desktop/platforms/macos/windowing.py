"""What Qt cannot tell or do about windows on macOS."""

import ctypes
import os
from collections.abc import Callable
from typing import Any

import AppKit
import objc
from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QGuiApplication, QScreen
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.platforms.macos import application
from wherewasi_desktop.platforms.macos.window_list import front_frame
from wherewasi_desktop.platforms.windowing import Windowing

_ON_EVERY_SPACE = (
    AppKit.NSWindowCollectionBehaviorCanJoinAllSpaces | AppKit.NSWindowCollectionBehaviorFullScreenAuxiliary
)


class MacWindowing(Windowing):
    def __init__(self, raise_window: Callable[[int], None] = lambda _: None) -> None:
        self._raise_window = raise_window
        self._lender: Any = None
        """The app that had the keyboard before us."""
        self._holders: set[QWidget] = set()

    def screen_in_use(self) -> QScreen:
        app = self._other_front_app() or self._lender
        frame = front_frame(app.processIdentifier()) if app else None
        return (frame and QGuiApplication.screenAt(frame.box.center())) or super().screen_in_use()

    def show_quietly(self, window: QWidget) -> None:
        """Never by `raise_`, which on macOS activates the whole app."""
        panel = _as_panel(window)
        window.show()
        if panel is not None:
            panel.orderFrontRegardless()

    def show_with_keyboard(self, window: QWidget) -> None:
        """A panel gets the keyboard even where macOS declines to activate the app."""
        self._lender = self._other_front_app() or self._lender
        panel = None
        if window.windowFlags() & Qt.WindowType.FramelessWindowHint:
            self._holders.add(window)
            panel = _as_panel(window)
        application.this_app().activateIgnoringOtherApps_(True)
        super().show_with_keyboard(window)
        if panel is not None:
            panel.orderFrontRegardless()
            panel.makeKeyWindow()
        elif (ordinary := _native_window(window)) is not None:
            # From macOS 14, the app may stay inactive, and its new window would open behind the others.
            ordinary.orderFrontRegardless()

    def hide(self, window: QWidget) -> None:
        window.hide()
        if window in self._holders:
            self._holders.remove(window)
            # Not at once: the card may be making way for the prompt, and activations can cross.
            QTimer.singleShot(0, self._give_keyboard_back)

    def raise_foreign(self, window_id: int) -> None:
        self._raise_window(window_id)

    def _give_keyboard_back(self) -> None:
        """An app stays active with no window, and what is typed then goes nowhere."""
        if not self._holders and self._lender is not None and application.this_app().isActive():
            application.activate(self._lender)

    def _other_front_app(self) -> Any:
        app = application.front_app()
        return app if app is not None and app.processIdentifier() != os.getpid() else None


def _native_window(window: QWidget) -> Any:
    if QGuiApplication.platformName() != "cocoa":  # only then is its id a pointer to a view
        return None
    return objc.objc_object(c_void_p=ctypes.c_void_p(int(window.winId()))).window()


def _as_panel(window: QWidget) -> Any:
    """It then stays while the app is inactive, shows over full-screen apps, and activates nothing."""
    window.setAttribute(Qt.WidgetAttribute.WA_MacAlwaysShowToolWindow)
    if (panel := _native_window(window)) is None:
        return None
    panel.setHidesOnDeactivate_(False)
    panel.setHasShadow_(False)  # it paints its own
    panel.setCollectionBehavior_(_ON_EVERY_SPACE)
    if panel.isKindOfClass_(AppKit.NSPanel):
        panel.setStyleMask_(panel.styleMask() | AppKit.NSWindowStyleMaskNonactivatingPanel)
        # AppKit tells the window server of that style only as it makes a panel. No public call does it later.
        if panel.respondsToSelector_("_setPreventsActivation:"):
            panel._setPreventsActivation_(True)
    return panel

"""The active window on X11."""

import os
import socket
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QTimer
from Xlib import X, Xatom, error

from wherewasi.editors.app_kinds import Window
from wherewasi.model.health_checks import Check
from wherewasi_desktop.platforms import NO_WINDOW, WINDOW_CLASS, FocusReporter, StatusChanges
from wherewasi_desktop.platforms.x11.connection import Connection

_PROPERTY_WORDS = 1024
_EMPTY_DESKTOP_MS = 1000

_TOLD = Check("focus", True, "From the X11 window manager.")
_UNTOLD = Check(
    "focus",
    False,
    "No window manager says which window has the focus. A plugin can: `wherewasi setup vscode` or `neovim`.",
)


class X11Focus(FocusReporter):
    def __init__(self, connection: Connection, changes: StatusChanges) -> None:
        self._connection, self._changes = connection, changes
        self.status = self._read_status()
        self._active: Any = None
        names = ("_NET_WM_NAME", "WM_NAME", "WM_CLASS", "_NET_WM_STATE")
        self._of_interest = {connection.atom(name) for name in names}
        # Every switch passes through no window at all, so only staying there counts.
        self._empty = QTimer(connection, singleShot=True, interval=_EMPTY_DESKTOP_MS)
        self._empty.timeout.connect(lambda: self._announce(NO_WINDOW))

    def start(self, on_change: Callable[[Window | None], None]) -> None:
        self._on_change = on_change
        self._connection.listeners.append(self._handle)
        self._connection.root.change_attributes(event_mask=X.PropertyChangeMask)
        self._follow_manager()
        self._follow_active()
        self._connection.drain_soon()

    def _handle(self, event: Any) -> None:
        if event.type != X.PropertyNotify:
            return
        if event.atom == self._connection.atom("_NET_ACTIVE_WINDOW"):
            self._follow_manager()
            self._follow_active()
        elif event.atom == self._connection.atom("_NET_SUPPORTED"):
            self._follow_manager()
        elif event.atom in self._of_interest and event.window == self._active:
            self._report()

    def _read_status(self) -> Check:
        root, active = self._connection.root, "_NET_ACTIVE_WINDOW"
        supported = self._property(root, "_NET_SUPPORTED")
        is_promised = supported and self._connection.atom(active) in supported.value
        return _TOLD if is_promised or self._property(root, active) else _UNTOLD

    def _follow_manager(self) -> None:
        """At login, it may start after us."""
        if not self.status.ok and (status := self._read_status()).ok:
            self.status = status
            self._changes.announce()

    def _follow_active(self) -> None:
        window_id = self._number(self._connection.root, "_NET_ACTIVE_WINDOW")
        if self._active is not None and self._active.id != window_id:
            self._active.change_attributes(event_mask=X.NoEventMask)
        self._active = self._resource(window_id) if window_id else None
        self._empty.stop()
        if self._active is not None:
            self._active.change_attributes(event_mask=X.PropertyChangeMask)
        elif window_id == X.NONE:
            self._empty.start()
        self._report()

    def _report(self) -> None:
        try:
            window = None if self._active is None else self._describe(self._active)
        except error.XError:
            window = None
        self._announce(window)

    def _describe(self, active: Any) -> Window | None:
        pid = self._number(active, "_NET_WM_PID")
        own_classes = self._text(active, "WM_CLASS")
        # The search window is ours too, though it is another process's.
        if pid == os.getpid() or own_classes.endswith(f"\0{WINDOW_CLASS}\0"):
            return None
        # An editor's Find or Save dialog is still that editor, on the same file.
        owner_id = self._number(active, "WM_TRANSIENT_FOR")
        owner = self._resource(owner_id) if owner_id and owner_id != self._connection.root.id else active
        machine = self._text(active, "WM_CLIENT_MACHINE").partition(".")[0]
        is_local = machine in ("", "localhost", socket.gethostname().partition(".")[0])
        classes = self._text(owner, "WM_CLASS") or own_classes
        states = self._property(owner, "_NET_WM_STATE")
        return Window(
            owner.id,
            tuple(filter(None, classes.lower().split("\0"))),
            self._text(owner, "_NET_WM_NAME") or self._text(owner, "WM_NAME"),
            pid if is_local else None,
            fullscreen=bool(states) and self._connection.atom("_NET_WM_STATE_FULLSCREEN") in states.value,
        )

    def _resource(self, window_id: int) -> Any:
        return self._connection.display.create_resource_object("window", window_id)

    def _property(self, window: Any, name: str) -> Any:
        return window.get_property(self._connection.atom(name), X.AnyPropertyType, 0, _PROPERTY_WORDS)

    def _number(self, window: Any, name: str) -> int | None:
        found = self._property(window, name)
        return int(found.value[0]) if found and len(found.value) else None

    def _text(self, window: Any, name: str) -> str:
        found = self._property(window, name)
        if not found or not isinstance(found.value, bytes):
            return ""
        try:
            return found.value.decode()
        except UnicodeDecodeError:
            return found.value.decode(
                "latin-1" if found.property_type == Xatom.STRING else "utf-8", "replace"
            )

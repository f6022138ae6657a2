"""Lock and sleep on Linux, from logind and from the screen saver."""

import os
from collections.abc import Callable
from typing import Any

from PySide6.QtCore import SLOT, QObject, QTimer, Signal, Slot
from PySide6.QtDBus import QDBus, QDBusConnection, QDBusMessage

from wherewasi.model.health_checks import Check
from wherewasi.model.snapshots import LOCK, SLEEP
from wherewasi_desktop.platforms import IdleSource

_LOGIND = "org.freedesktop.login1"
_MANAGER = ("/org/freedesktop/login1", f"{_LOGIND}.Manager")
_SESSION = f"{_LOGIND}.Session"
_PROPERTIES = "org.freedesktop.DBus.Properties"
_SCREEN_SAVERS = [f"org.{name}.ScreenSaver" for name in ("freedesktop", "gnome", "cinnamon", "mate", "xfce")]
_REPLY_MS = 1000
_UNCONFIRMED_LOCK_SECONDS = 5


class Logind(QObject):
    _shut_out = Signal(str)
    _let_in = Signal(str)

    def __init__(self, idle: IdleSource) -> None:
        super().__init__()
        self._idle = idle
        self._system = QDBusConnection.systemBus()
        self._locked_hint = False
        # Some lockers never say that they have finished, and then input is the only sign.
        self._unconfirmed = QTimer(self, interval=_UNCONFIRMED_LOCK_SECONDS * 1000)
        self._unconfirmed.timeout.connect(self._unlock_on_input)
        self._listen(self._system, *_MANAGER, "PrepareForSleep", "_sleep_changed(bool)")
        session = self._call(*_MANAGER, "GetSession", os.getenv("XDG_SESSION_ID") or "auto")
        self._path: str = session.path() if session else ""
        if self._path:
            self._listen(self._system, self._path, _PROPERTIES, "PropertiesChanged", "_read_locked_hint()")
            self._listen(self._system, self._path, _SESSION, "Lock", "_lock_requested()")
            self._listen(self._system, self._path, _SESSION, "Unlock", "_unlocked()")
        for interface in _SCREEN_SAVERS:
            self._listen(QDBusConnection.sessionBus(), "", interface, "ActiveChanged", "_lock_changed(bool)")
        missing = "logind has no session for the tray, so a lock may only be noticed as idleness."
        self.status = Check("lock and sleep", bool(self._path), "From logind." if self._path else missing)

    def start(self, shut_out: Callable[[str], None], let_in: Callable[[str], None]) -> None:
        self._shut_out.connect(shut_out)
        self._let_in.connect(let_in)

    @Slot(bool)
    def _sleep_changed(self, starting: bool) -> None:
        (self._shut_out if starting else self._let_in).emit(SLEEP)

    @Slot(bool)
    def _lock_changed(self, locked: bool) -> None:
        self._unconfirmed.stop()
        (self._shut_out if locked else self._let_in).emit(LOCK)

    @Slot()
    def _lock_requested(self) -> None:
        self._shut_out.emit(LOCK)
        if not self._locked_hint:
            self._unconfirmed.start()

    @Slot()
    def _unlocked(self) -> None:
        self._lock_changed(False)

    @Slot()
    def _read_locked_hint(self) -> None:
        """Asked for again, since PySide cannot unpack the signal's dictionary."""
        hint = self._call(self._path, _PROPERTIES, "Get", _SESSION, "LockedHint")
        if hint is not None and bool(hint.variant()) != self._locked_hint:
            self._locked_hint = not self._locked_hint
            self._lock_changed(self._locked_hint)

    def _unlock_on_input(self) -> None:
        if (self._idle.seconds() or 0) < _UNCONFIRMED_LOCK_SECONDS - 1:
            self._unlocked()

    def _listen(self, bus: Any, path: str, interface: str, signal: str, slot: str) -> None:
        if bus.isConnected():
            bus.connect("", path, interface, signal, self, SLOT(slot))

    def _call(self, path: str, interface: str, method: str, *arguments: str) -> Any:
        request = QDBusMessage.createMethodCall(_LOGIND, path, interface, method)
        request.setArguments(list(arguments))
        reply = self._system.call(request, QDBus.CallMode.Block, _REPLY_MS)
        return reply.arguments()[0] if reply.type() == QDBusMessage.MessageType.ReplyMessage else None

"""A socket that a compositor sends events down, connected again whenever it is lost."""

import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QSocketNotifier, QTimer, Signal

from wherewasi_desktop.platforms.wayland import find_sockets

_FIRST_RETRY_MS, _LONGEST_RETRY_MS = 1000, 30_000


class Stream(QObject):
    opened = Signal()
    received = Signal()
    """More is in `unread`, from which the listener takes what is whole."""
    lost = Signal()

    def __init__(self, find: Callable[[], Path | None]) -> None:
        super().__init__()
        self.path: Path | None = None
        self.unread = bytearray()
        self._find = find
        self._open: tuple[socket.socket, QSocketNotifier] | None = None
        # Nothing tells of a socket's return.
        self._retry = QTimer(self, singleShot=True, interval=_FIRST_RETRY_MS // 2)
        self._retry.timeout.connect(self.open)

    def open(self) -> None:
        with suppress(OSError):
            if path := self._find():
                connection = find_sockets.connect(path)
                notifier = QSocketNotifier(connection.fileno(), QSocketNotifier.Type.Read, self)
                notifier.activated.connect(self._read)
                self.path, self._open = path, (connection, notifier)
                self.opened.emit()
                return
        self._retry.start(min(self._retry.interval() * 2, _LONGEST_RETRY_MS))

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # reading notices the loss
            if self._open:
                self._open[0].sendall(data)

    def close(self) -> None:
        self._retry.stop()
        if self._open:
            connection, notifier = self._open
            notifier.setEnabled(False)
            notifier.deleteLater()
            connection.close()
        self.path = self._open = None
        self.unread.clear()

    def _read(self) -> None:
        data = b""
        with suppress(OSError):
            data = self._open[0].recv(65536) if self._open else b""
        if data:
            self.unread += data
            self.received.emit()
        else:
            self.close()
            self._retry.start(_FIRST_RETRY_MS)
            self.lost.emit()

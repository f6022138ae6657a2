"""Listens on a Unix socket, in a folder that only its owner can enter."""

import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QSocketNotifier, Signal

assert sys.platform != "win32"

_SEND_SECONDS = 0.25
# The level and name of the option whose value begins with the other end's pid, and that value's size.
if sys.platform == "linux":
    _PEER = (socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
else:
    _PEER = (0, 2, 4)  # SOL_LOCAL and LOCAL_PEERPID


class Connection(QObject):
    received = Signal(object)
    """Carries bytes, which are empty once the other end has gone."""

    def __init__(self, connection: socket.socket) -> None:
        super().__init__()
        self._connection = connection
        connection.settimeout(_SEND_SECONDS)
        self._notifier = QSocketNotifier(connection.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._read)

    def peer_pid(self) -> int | None:
        with suppress(OSError, struct.error):
            return int(struct.unpack_from("i", self._connection.getsockopt(*_PEER))[0]) or None
        return None

    def send(self, data: bytes) -> None:
        with suppress(OSError):  # the other end need not wait for it
            self._connection.sendall(data)

    def close(self) -> None:
        self._notifier.setEnabled(False)
        self._connection.close()

    def _read(self) -> None:
        received = b""
        with suppress(OSError):
            received = self._connection.recv(65536)
        self.received.emit(received)


class Server(QObject):
    def __init__(self, path: Path, accept: Callable[[Connection], None]) -> None:
        super().__init__()
        self._accept = accept
        self._socket = socket.socket(socket.AF_UNIX)
        self._socket.bind(str(path))
        self._socket.listen()
        self._socket.setblocking(False)
        self._notifier = QSocketNotifier(self._socket.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._take)

    def close(self) -> None:
        self._notifier.setEnabled(False)
        self._socket.close()

    def _take(self) -> None:
        try:
            connection, _ = self._socket.accept()
        except OSError:
            return
        self._accept(Connection(connection))

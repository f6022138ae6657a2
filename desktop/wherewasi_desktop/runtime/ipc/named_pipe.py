"""Listens on a named pipe that only its owner can open. Its name is new each time, so nobody can take it."""

import errno
import os
import secrets
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtNetwork import QLocalServer, QLocalSocket

assert sys.platform == "win32"

from wherewasi.system.win32.pipes import client_of  # noqa: E402

_LINGER_MS = 5000


class Connection(QObject):
    received = Signal(object)
    """Carries bytes, which are empty once the other end has gone."""

    def __init__(self, connection: QLocalSocket) -> None:
        super().__init__()
        self._connection = connection
        self._is_open = True
        connection.readyRead.connect(self._read)
        connection.disconnected.connect(self._read)
        QTimer.singleShot(0, self, self._read)  # a caller that wants no answer may have come and gone

    def peer_pid(self) -> int | None:
        return client_of(self._connection.socketDescriptor())

    def send(self, data: bytes) -> None:
        if self._is_connected():
            self._connection.write(data)

    def close(self) -> None:
        """Disconnect, but keep the pipe until what was sent has been written."""
        self._is_open = False
        if self._is_connected():
            self._connection.disconnectFromServer()
        QTimer.singleShot(_LINGER_MS, self._connection, self._connection.deleteLater)

    def _is_connected(self) -> bool:
        return self._connection.state() == QLocalSocket.LocalSocketState.ConnectedState

    def _read(self) -> None:
        if self._is_open and self._connection.bytesAvailable():
            self.received.emit(bytes(self._connection.readAll().data()))
        if self._is_open and not self._is_connected():
            self.received.emit(b"")


class Server(QObject):
    def __init__(self, path: Path, accept: Callable[[Connection], None]) -> None:
        """`path` is the file in which callers find the pipe's name."""
        super().__init__()
        self._accept = accept
        self._server = QLocalServer(self)
        self._server.setSocketOptions(QLocalServer.SocketOption.UserAccessOption)
        self._server.newConnection.connect(self._take)
        if not self._server.listen(f"wherewasi-{secrets.token_hex(16)}"):
            raise OSError(errno.EIO, self._server.errorString())
        # Windows deletes the file however we end, so that nobody calls a name that another may have taken.
        self._name_file: int | None = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_TEMPORARY)
        os.write(self._name_file, self._server.fullServerName().encode())

    def close(self) -> None:
        if self._name_file is not None:
            os.close(self._name_file)
            self._name_file = None
        self._server.close()

    def _take(self) -> None:
        while connection := self._server.nextPendingConnection():
            self._accept(Connection(connection))

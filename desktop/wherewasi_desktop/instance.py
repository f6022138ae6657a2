"""Being the one tray of a home, and answering the command line."""

import fcntl
import json
import os
import socket
import struct
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSocketNotifier, QTimer, Signal

from wherewasi.errors import UnavailableError
from wherewasi.home import Home, make_private_folder

_REQUEST_MS = 10_000
_REPLY_SECONDS = 0.25
_LONGEST_REQUEST = 512 * 1024
_CREDENTIALS = struct.Struct("3i")


def claim(home: Home) -> bool:
    """The lock lasts as long as the process, so a crash leaves nothing stale."""
    make_private_folder(home.data_dir)
    try:
        descriptor = os.open(home.lock_file, os.O_CREAT | os.O_RDWR, 0o600)
    except OSError as error:
        raise _cannot_write(home.data_dir, error) from error
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        os.close(descriptor)
        return False
    return True


class Reply(QObject):
    """One connection. Call it once with the answer, which may be much later."""

    heard = Signal(object, object)
    hung_up = Signal()
    """The other end went before it was answered."""

    def __init__(self, connection: socket.socket, listener: QObject) -> None:
        super().__init__(listener)
        self._connection = connection
        self._received: bytes | None = b""
        connection.settimeout(_REPLY_SECONDS)
        self._notifier = QSocketNotifier(connection.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._read)
        self._patience = QTimer(self, singleShot=True)
        self._patience.timeout.connect(self.close)
        self._patience.start(_REQUEST_MS)

    def __call__(self, answer: dict[str, Any]) -> None:
        with suppress(OSError):  # the sender need not wait for it
            self._connection.sendall(json.dumps(answer).encode() + b"\n")
        self.close()

    @property
    def sender_pid(self) -> int | None:
        """From the kernel, since a sandboxed editor knows itself by another number."""
        with suppress(OSError, AttributeError):
            packed = self._connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, _CREDENTIALS.size)
            return int(_CREDENTIALS.unpack(packed)[0]) or None
        return None

    def close(self) -> None:
        if self._connection.fileno() >= 0:
            self._notifier.setEnabled(False)
            self._connection.close()
            self.deleteLater()

    def _read(self) -> None:
        received = b""
        with suppress(OSError):
            received = self._connection.recv(65536)
        if self._received is not None:
            self._received += received
            if b"\n" in received or not received or len(self._received) > _LONGEST_REQUEST:
                self._take(self._received.partition(b"\n")[0])
        elif not received:
            self.close()
            self.hung_up.emit()

    def _take(self, line: bytes) -> None:
        self._received = request = None
        self._patience.stop()
        with suppress(ValueError, RecursionError):
            request = json.loads(line.decode(errors="surrogateescape"))
        if isinstance(request, dict):
            self.heard.emit(request, self)
        else:
            self.close()


class Listener(QObject):
    requested = Signal(object, object)
    """The request, and its `Reply`."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        self._socket = socket.socket(socket.AF_UNIX)
        try:
            self._path.unlink(missing_ok=True)
            self._socket.bind(str(self._path))
        except OSError as error:
            raise _cannot_write(path.parent, error) from error
        self._socket.listen()
        self._socket.setblocking(False)
        self._notifier = QSocketNotifier(self._socket.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._accept)

    def close(self) -> None:
        self._notifier.setEnabled(False)
        self._socket.close()
        self._path.unlink(missing_ok=True)
        for reply in self.findChildren(Reply):
            reply.close()

    def _accept(self) -> None:
        try:
            connection, _ = self._socket.accept()
        except OSError:
            return
        Reply(connection, self).heard.connect(self.requested)


def _cannot_write(folder: Path, error: OSError) -> UnavailableError:
    return UnavailableError(
        f"Cannot write in {folder}: {error.strerror}.",
        "Check that the disk has space and is writable.",
    )

"""Keeps a home to one tray, and listens for requests from commands and editors."""

import json
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.model import limits
from wherewasi.model.errors import UnavailableError
from wherewasi.system.files import lock
from wherewasi.system.home import Home, make_private_folder

if sys.platform == "win32":
    from wherewasi_desktop.runtime.ipc.named_pipe import Connection, Server
else:
    from wherewasi_desktop.runtime.ipc.unix_socket import Connection, Server

_REQUEST_MS = 10_000


def claim(home: Home) -> bool:
    """Take the home's lock, and say whether it was free. It ends with the process, even in a crash."""
    make_private_folder(home.data_dir)
    try:
        descriptor = os.open(home.lock_file, os.O_CREAT | os.O_RDWR, 0o600)
        if not (is_first := lock(descriptor)):
            os.close(descriptor)
    except OSError as error:
        raise _cannot_write(home.data_dir, error) from error
    return is_first


class Reply(QObject):
    """Stands for one caller. Call it once with the answer, which may be much later."""

    heard = Signal(object, object)
    hung_up = Signal()
    """The other end went before it was answered."""

    def __init__(self, connection: Connection, listener: QObject) -> None:
        super().__init__(listener)
        self._connection, self._is_open = connection, True
        self._received: bytes | None = b""
        self.sender_pid = connection.peer_pid()
        """The kernel's id for the caller, since a sandboxed editor knows itself by another number."""
        connection.setParent(self)
        connection.received.connect(self._read)
        self._timeout = QTimer(self, singleShot=True)
        self._timeout.timeout.connect(self.close)
        self._timeout.start(_REQUEST_MS)

    def __call__(self, answer: dict[str, Any]) -> None:
        if self._is_open:
            self._connection.send(json.dumps(answer).encode() + b"\n")
        self.close()

    def close(self) -> None:
        if self._is_open:
            self._is_open = False
            self._connection.close()
            self.deleteLater()

    def _read(self, received: bytes) -> None:
        if self._received is not None:
            self._received += received
            if b"\n" in received or not received or len(self._received) > limits.TRAY_REQUEST_BYTES:
                self._take(self._received.partition(b"\n")[0])
        elif not received:
            self.close()
            self.hung_up.emit()

    def _take(self, line: bytes) -> None:
        self._received = request = None
        self._timeout.stop()
        with suppress(ValueError, RecursionError):
            request = json.loads(line.decode(errors="surrogateescape"))
        if isinstance(request, dict):
            self.heard.emit(request, self)
        else:
            self.close()


class Listener(QObject):
    requested = Signal(object, object)
    """Carries the request, and its `Reply`."""

    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        try:
            path.unlink(missing_ok=True)
            self._server = Server(path, self._accept)
        except OSError as error:
            raise _cannot_write(path.parent, error) from error

    def close(self) -> None:
        self._server.close()
        with suppress(OSError):  # on Windows a command may be reading it
            self._path.unlink()
        for reply in self.findChildren(Reply):
            reply.close()

    def _accept(self, connection: Connection) -> None:
        Reply(connection, self).heard.connect(self.requested)


def _cannot_write(folder: Path, error: OSError) -> UnavailableError:
    return UnavailableError(
        f"Cannot write in {folder}: {error.strerror}.",
        "Check that the disk has space and is writable.",
    )

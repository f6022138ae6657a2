"""Being the one tray of a home, and answering the command line."""

import fcntl
import json
import os
import socket
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, QSocketNotifier, Signal

from wherewasi.errors import UnavailableError
from wherewasi.home import Home, make_private_folder

Reply = Callable[[dict[str, Any]], None]

_REQUEST_SECONDS = 0.25
_LONGEST_REQUEST = 65536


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


class Listener(QObject):
    requested = Signal(object, object)
    """The request, and a function to call once with the reply."""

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

    def _accept(self) -> None:
        try:
            connection, _ = self._socket.accept()
        except OSError:
            return
        connection.settimeout(_REQUEST_SECONDS)
        request = None
        with suppress(OSError, ValueError), connection.makefile("rb") as lines:
            request = json.loads(lines.readline(_LONGEST_REQUEST))
        if isinstance(request, dict):
            self.requested.emit(request, partial(_reply, connection))
        else:
            connection.close()


def _reply(connection: socket.socket, reply: dict[str, Any]) -> None:
    with suppress(OSError), connection:  # the sender need not wait for it
        connection.sendall(json.dumps(reply).encode() + b"\n")


def _cannot_write(folder: Path, error: OSError) -> UnavailableError:
    return UnavailableError(
        f"Cannot write in {folder}: {error.strerror}.",
        "Check that the disk has space and is writable.",
    )

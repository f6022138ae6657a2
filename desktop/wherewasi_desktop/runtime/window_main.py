"""Runs a window in a process of its own, for the tray or by itself, and ends the process with it."""

import json
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, NoReturn, Protocol

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication

from wherewasi.config import Settings, load_settings
from wherewasi.system.children import take_standard_input
from wherewasi.system.home import Home, make_private_folder
from wherewasi.system.tray_client import window_socket
from wherewasi_desktop import platforms
from wherewasi_desktop.runtime import qt_startup
from wherewasi_desktop.runtime.single_instance import Listener, Reply
from wherewasi_desktop.runtime.window_process import SHOWN
from wherewasi_desktop.widgets.theme import Theme

if TYPE_CHECKING:
    from wherewasi_desktop.widgets.plain_window import PlainWindow


class WindowApp(Protocol):
    """Is what a window's `launch.make_app` returns. It calls `QApplication.exit` when it is closed."""

    def open(self, request: dict[str, Any]) -> None: ...

    def end(self) -> None:
        """Finish what must not be lost. The process ends as this returns, without waiting for threads."""


class PlainWindowApp:
    """Runs a window whose requests carry no details. `close` waits for its unsaved work."""

    def __init__(self, window: "PlainWindow", close: Callable[[], None]) -> None:
        self._window, self._close = window, close
        window.dismissed.connect(QApplication.exit)

    def open(self, request: dict[str, Any]) -> None:
        self._window.present()

    def end(self) -> None:
        QApplication.sync()
        self._close()


MakeApp = Callable[[Home, Settings, Theme], WindowApp]


class _TrayRequests(QObject):
    """Reads the tray's requests, a line each, from standard input, which closes however the tray ends."""

    requested = Signal(object)
    _arrived = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._arrived.connect(self._take, Qt.ConnectionType.QueuedConnection)
        # A thread, since Qt cannot wait for a pipe on Windows.
        threading.Thread(target=self._read, args=(take_standard_input(),), name="tether", daemon=True).start()

    def _read(self, from_tray: BinaryIO) -> None:
        with suppress(OSError):
            for line in from_tray:
                self._arrived.emit(line)
        self._arrived.emit(b"")

    def _take(self, line: bytes) -> None:
        if not line.endswith(b"\n"):
            QApplication.exit()
            return
        self.requested.emit(json.loads(line))
        _tell_tray(SHOWN)


def run_for_tray(make: MakeApp) -> NoReturn:
    app, from_tray = _prepare(Home(*map(Path, sys.argv[1:])), make), _TrayRequests()
    from_tray.requested.connect(app.open)
    QApplication.exec()
    # On X11, what was copied lasts only as long as its owner.
    if (clipboard := QApplication.clipboard()).ownsClipboard():
        _tell_tray(json.dumps(clipboard.text()).encode())
    _end(app)


def run_alone(
    home: Home, name: str, make: MakeApp, request: dict[str, Any], shown: Callable[[], None]
) -> NoReturn:
    def answer(request: dict[str, Any], reply: Reply) -> None:
        app.open(request)
        reply({})

    make_private_folder(home.data_dir)
    app, listener = _prepare(home, make), Listener(window_socket(home, name))
    qt_startup.start_logging(home)
    listener.requested.connect(answer)
    app.open(request)
    shown()
    QApplication.exec()
    listener.close()
    _end(app)


def _prepare(home: Home, make: MakeApp) -> WindowApp:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    qt_startup.drop_import_hook()
    (system := platforms.system()).prepare()
    qt_startup.make_application()
    settings = load_settings(home.config_file)
    return make(home, settings, Theme(settings.theme, system.connect_windowing()))


def _tell_tray(line: bytes) -> None:
    with suppress(OSError):
        sys.stdout.buffer.write(line + b"\n")
        sys.stdout.flush()


def _end(app: WindowApp) -> NoReturn:
    app.end()
    logging.shutdown()
    os._exit(0)

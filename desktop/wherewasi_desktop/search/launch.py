"""Running the search window, for the tray or by itself, and ending its process with it."""

import builtins
import json
import logging
import os
import signal
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn

from PySide6.QtCore import QObject, QSocketNotifier, Signal
from PySide6.QtWidgets import QApplication

from wherewasi.config import load_settings
from wherewasi.home import Home, make_private_folder
from wherewasi.tray_link import search_socket
from wherewasi_desktop import platforms, startup
from wherewasi_desktop.instance import Listener, Reply
from wherewasi_desktop.search.opening import SHOWN, Opening
from wherewasi_desktop.search.searching import Searching
from wherewasi_desktop.windows.look import Look

_HAND_OVER_SECONDS = 1


class _Tether(QObject):
    """The tray's requests, a line each on standard input, which closes however the tray ends."""

    requested = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._unread = b""
        self._notifier = QSocketNotifier(sys.stdin.fileno(), QSocketNotifier.Type.Read, self)
        self._notifier.activated.connect(self._read)

    def _read(self) -> None:
        if not (data := os.read(sys.stdin.fileno(), 65536)):
            QApplication.exit()
        *lines, self._unread = (self._unread + data).split(b"\n")
        for line in lines:
            self.requested.emit(Opening.read(json.loads(line)))
            _tell_tray(SHOWN)


def run_for_tray(home: Home) -> NoReturn:
    searching, tether = _prepare(home), _Tether()
    tether.requested.connect(searching.open)
    QApplication.exec()
    # On X11, what was copied lasts only as long as its owner.
    if (clipboard := QApplication.clipboard()).ownsClipboard():
        _tell_tray(json.dumps(clipboard.text()).encode())
    _end(searching)


def run_alone(home: Home, request: dict[str, Any], shown: Callable[[], None]) -> NoReturn:
    def answer(request: dict[str, Any], reply: Reply) -> None:
        searching.open(Opening.read(request))
        reply({})

    make_private_folder(home.data_dir)
    searching, listener = _prepare(home), Listener(search_socket(home))
    startup.start_logging(home)
    listener.requested.connect(answer)
    searching.open(Opening.read(request))
    shown()
    QApplication.exec()
    listener.close()
    _end(searching)


def _prepare(home: Home) -> Searching:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # PySide6's import hook reads each module's source, for a feature that we do not use: a fifth of the wait.
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)
    is_composited = platforms.is_composited_now()
    startup.make_application()
    settings = load_settings(home.config_file)
    searching = Searching(home, settings, Look(settings.theme, lambda: is_composited))
    searching.window.dismissed.connect(QApplication.exit)
    return searching


def _tell_tray(line: bytes) -> None:
    with suppress(OSError):
        sys.stdout.buffer.write(line + b"\n")
        sys.stdout.flush()


def _end(searching: Searching) -> NoReturn:
    """Without waiting for the lanes: one may be downloading, and the store is safe from a kill."""
    searching.window.put_away()
    QApplication.sync()
    if searching.finder:
        last_job = threading.Thread(target=searching.finder.hand_over)
        last_job.start()
        last_job.join(_HAND_OVER_SECONDS)
    logging.shutdown()
    os._exit(0)

"""Starting the tray app, and stopping it cleanly."""

import gc
import importlib
import logging
import os
import signal
import socket
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler

from wherewasi.engine import Engine
from wherewasi.git.runner import import_gitpython
from wherewasi.home import Home
from wherewasi.model.limits import MIB
from wherewasi.operations.watching import watched_checkouts
from wherewasi_desktop import platforms

_OBJECTS_BETWEEN_COLLECTIONS = 700
# PySide6's import hook makes each library that is imported after it cost more memory.
_BEFORE_QT = (
    "concurrent.futures.thread",
    "wherewasi.editors.locator",
    "wherewasi.operations.presence",
    "wherewasi.operations.resuming",
    "wherewasi.operations.tracking",
    "wherewasi_desktop.attention",
    "wherewasi_desktop.file_watcher",
)


def run_tray(home: Home) -> bool:
    """False if another tray has this home."""
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)  # the command line trades memory for a quick start
    with Engine(home) as engine:
        watched_checkouts(engine)  # now, so that a journal that cannot be opened is reported in the terminal
        import_gitpython()
        for name in _BEFORE_QT:
            importlib.import_module(name)
        if platforms.is_x11():
            importlib.import_module("wherewasi_desktop.platforms.x11_display").check_display()
        from wherewasi_desktop import instance

        if not instance.claim(home):
            return False
        _start_logging(home)
        _run(engine)
    return True


def _run(engine: Engine) -> None:
    from PySide6.QtCore import QSocketNotifier, qInstallMessageHandler
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from wherewasi_desktop.app import TrayApp
    from wherewasi_desktop.instance import Listener
    from wherewasi_resources import icon_file

    if sys.platform == "linux" and os.getenv("DISPLAY"):
        # A native Wayland window takes the keyboard as it appears, and cannot place itself.
        os.environ.setdefault("QT_QPA_PLATFORM", "xcb")
        # This adds the portal's light or dark, which GNOME's own switch sets, to the desktop's usual theme.
        os.environ.setdefault("QT_QPA_PLATFORMTHEME", "xdgdesktopportal")
    qInstallMessageHandler(_log_from_qt)
    application = QApplication(["wherewasi"])
    application.setQuitOnLastWindowClosed(False)
    application.setWindowIcon(QIcon(str(icon_file("wherewasi"))))
    app, listener = TrayApp(engine, platforms.connect_desktop()), Listener(engine.home)
    listener.requested.connect(app.answer)

    # Python handles a signal only once it runs again, so a byte on this socket wakes Qt's loop.
    waker, woken = socket.socketpair()
    waker.setblocking(False)
    signal.set_wakeup_fd(waker.fileno())
    notifier = QSocketNotifier(woken.fileno(), QSocketNotifier.Type.Read)
    notifier.activated.connect(lambda: application.exit())
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        if signal.getsignal(number) != signal.SIG_IGN:
            signal.signal(number, lambda *_: None)

    app.start()
    gc.freeze()  # a full collection over every imported object would stall a paint
    application.exec()
    listener.close()
    app.stop()


def _log_from_qt(_kind: object, _context: object, message: str) -> None:
    if "org.freedesktop.portal" not in message:  # many desktops have none, and lose nothing by it
        logging.warning("%s", message)


def _start_logging(home: Home) -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    with suppress(OSError):
        handlers.append(RotatingFileHandler(home.log_file, maxBytes=MIB, backupCount=1, errors="replace"))
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=handlers)
    if os.getenv("WHEREWASI_DEBUG"):
        logging.getLogger("wherewasi_desktop").setLevel(logging.DEBUG)
    logging.raiseExceptions = False
    sys.excepthook = lambda *failure: logging.error("Unexpected error", exc_info=failure)

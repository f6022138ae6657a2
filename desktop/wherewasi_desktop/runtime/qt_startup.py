"""Starts Qt and logging for the tray and the large windows. It imports little, and Qt only when asked."""

import builtins
import importlib
import logging
import os
import sys
from contextlib import suppress
from logging.handlers import RotatingFileHandler
from typing import TYPE_CHECKING

from wherewasi.model.limits import MIB
from wherewasi.system.environment import set_own
from wherewasi.system.home import Home

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication


def drop_import_hook() -> None:
    """Remove PySide6's import hook, which spends time and memory reading each module's source."""
    importlib.import_module("PySide6.QtCore")
    builtins.__import__ = getattr(builtins, "__orig_import__", builtins.__import__)


def make_application() -> "QApplication":
    from PySide6.QtCore import qInstallMessageHandler
    from PySide6.QtGui import QIcon
    from PySide6.QtWidgets import QApplication

    from wherewasi_desktop.platforms import WINDOW_CLASS
    from wherewasi_resources import icon_file

    if sys.platform == "linux":
        # This adds the portal's light or dark, which GNOME's own switch sets, to the desktop's usual theme.
        set_own("QT_QPA_PLATFORMTHEME", "xdgdesktopportal")
    qInstallMessageHandler(_log_from_qt)
    application = QApplication([WINDOW_CLASS])
    application.setDesktopFileName(WINDOW_CLASS)  # on Wayland, the id that window rules match
    application.setQuitOnLastWindowClosed(False)
    application.setWindowIcon(QIcon(str(icon_file("wherewasi"))))
    return application


def _log_from_qt(_kind: object, _context: object, message: str) -> None:
    if "org.freedesktop.portal" not in message:  # many desktops have none, and lose nothing by it
        logging.warning("%s", message)


def start_logging(home: Home) -> None:
    handlers: list[logging.Handler] = [logging.StreamHandler()] if sys.stderr else []
    with suppress(OSError):
        handlers.append(
            RotatingFileHandler(
                home.log_file, maxBytes=MIB, backupCount=1, encoding="utf-8", errors="replace"
            )
        )
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s", handlers=handlers)
    if os.getenv("WHEREWASI_DEBUG"):
        logging.getLogger("wherewasi_desktop").setLevel(logging.DEBUG)
    logging.raiseExceptions = False
    sys.excepthook = lambda *failure: logging.error("Unexpected error", exc_info=failure)

"""Draws the demo's windows into an image, with or without a display."""

import os
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from wherewasi.model.errors import UnavailableError
from wherewasi.setup.demo import Played
from wherewasi.system.atomic_write import explained
from wherewasi.system.home import Home
from wherewasi.system.home_files import refuse_own_files
from wherewasi.transfer.safe_replace import draft_for, refusal
from wherewasi_desktop.card.views.window import CardWindow
from wherewasi_desktop.search.views.window import SearchWindow
from wherewasi_desktop.widgets.floating_window import FloatingWindow
from wherewasi_desktop.widgets.theme import Theme

_SCALE = 2
# The screen that Qt imagines would be too short for the whole card.
_ROOM = 1000
_SWITCHER_EMS = QSize(48, 30)
_MARK_KEY, _MARK = "Software", "wherewasi demo"


def save_demo(home: Home, played: Played, file: Path, force: bool) -> None:
    """Write the image. Unless forced, it replaces only an earlier one, which its metadata tells."""
    image = _draw_demo(played)
    image.setText(_MARK_KEY, _MARK)
    with explained(file):
        refuse_own_files(home, file)
        with draft_for(file, _check_earlier, force) as draft:
            if not image.save(str(draft)):
                raise UnavailableError(f"Cannot write {file}.", "Name a .png file, on a disk that has space.")


def _check_earlier(file: Path) -> None:
    if QImage(str(file)).text(_MARK_KEY) != _MARK:
        raise refusal(file, "is no screenshot of the demo")


def _draw_demo(played: Played) -> QImage:
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    os.environ["QT_SCALE_FACTOR"] = str(_SCALE)
    application = QApplication.instance() or QApplication([])
    card, switcher = CardWindow(Theme("light"), takes_keyboard=False), SearchWindow(Theme("dark"))
    card.room = _ROOM
    card.fill(played.later)
    card.fit()
    switcher.fit()
    switcher.setFixedSize(_SWITCHER_EMS * switcher.theme.em)
    switcher.grab()  # it lays its rows out in full once it has been painted
    switcher.show_threads(played.threads, played.ended_at)
    image = _side_by_side([card, switcher])
    application.processEvents()
    return image


def _side_by_side(windows: list[FloatingWindow]) -> QImage:
    scale = windows[0].devicePixelRatioF()
    size = QSize(sum(window.width() for window in windows), max(window.height() for window in windows))
    image = QImage(size * scale, QImage.Format.Format_ARGB32)
    image.setDevicePixelRatio(scale)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        left = 0
        for window in windows:
            painter.drawPixmap(left, 0, window.grab())
            left += window.width()
    return image

"""Draws the demo's windows into an image, with or without a display."""

import os
from pathlib import Path

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from wherewasi.model.errors import UnavailableError
from wherewasi.setup.demo import Played
from wherewasi.system.atomic_write import explained
from wherewasi.system.home import Home
from wherewasi.system.home_files import refuse_own_files
from wherewasi.transfer.safe_replace import draft_for, refusal
from wherewasi_desktop.card.views.window import CardWindow
from wherewasi_desktop.prompt.targets import TargetName
from wherewasi_desktop.prompt.views import NudgeWindow, PromptWindow, describe_saved
from wherewasi_desktop.widgets.floating_window import FloatingWindow
from wherewasi_desktop.widgets.theme import Theme

_SCALE = 2
# The screen that Qt imagines would be too short for the whole card.
_ROOM = 1000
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
    light, dark = Theme("light"), Theme("dark")
    label, saved = played.left.place.label, describe_saved(played.left.snapshot)
    nudge, prompt = NudgeWindow(light), PromptWindow(dark)
    nudge.fill(label, saved, "Ctrl+Alt+W")
    prompt.name_targets([TargetName(label), TargetName(played.later.place.label)], 0)
    prompt.begin(played.typed.partition(" -> ")[0])
    prompt.field.home(False)
    prompt.status.say(saved)
    cards = [CardWindow(theme, takes_keyboard=False) for theme in (light, dark)]
    for window, card in zip(cards, (played.card, played.later), strict=True):
        window.room = _ROOM
        window.fill(card)
    image = compose([[nudge, cards[0]], [prompt, cards[1]]])
    application.processEvents()
    return image


def compose(columns: list[list[FloatingWindow]]) -> QImage:
    for window in (window for column in columns for window in column):
        window.fit()
    heights = [max(window.height() for window in row) for row in zip(*columns, strict=True)]
    width = columns[0][0].width()
    scale = columns[0][0].devicePixelRatioF()
    image = QImage(
        round(width * len(columns) * scale), round(sum(heights) * scale), QImage.Format.Format_ARGB32
    )
    image.setDevicePixelRatio(scale)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        for across, column in enumerate(columns):
            for down, window in enumerate(column):
                painter.drawPixmap(QPoint(across * width, sum(heights[:down])), window.grab())
    return image

"""The window of the first run: what to watch and connect on the left, and what that brings on the right."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from wherewasi.model.text import counted
from wherewasi_desktop.settings.views.file_panels import HOTKEYS, LoginRow
from wherewasi_desktop.welcome.views.offers import OfferRow, Offers
from wherewasi_desktop.welcome.views.sample_card import SampleCard
from wherewasi_desktop.welcome.views.ticklist import Ticklist
from wherewasi_desktop.widgets.controls import Button, Rule, Well, column, row
from wherewasi_desktop.widgets.form_rows import Group, Message
from wherewasi_desktop.widgets.plain_window import PlainWindow
from wherewasi_desktop.widgets.text import Caption, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

WELCOME_TITLE = "Welcome to wherewasi"
_ABOUT = (
    "When you are pulled away, it saves where you were. When you come back, it shows you. "
    "It all stays on this machine, and nothing is written in your repositories."
)
_SAMPLE = "A sample of the card that greets you"
_PADDING = 26


class WelcomeWindow(PlainWindow):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, WELCOME_TITLE, QSize(78, 48))
        self.list, self.login, self.sample = Ticklist(theme), LoginRow(theme), SampleCard(theme)
        self.empty = Text(theme, theme.body, Tone.QUIET, "Looking for your repositories…", lines=4)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.add_folder, self.later = Button(theme, "Add a folder…"), Button(theme, "Not now")
        self.look_further = Button(theme, "Look in Desktop, Documents and Downloads")
        self.out_of_sight = Message(theme, 8)
        self.start = Button(theme, primary=True)
        self.status_line = Message(theme, 4)
        self.tray_status = Message(theme, 3)
        self._keys = Group(theme)
        self.offers = Offers(theme)
        self._offers_title = Text(theme, theme.strong)
        self._showcase = QWidget()
        self._lay_out()
        self.list.itemChanged.connect(self.count_ticks)
        self.later.clicked.connect(self.close)
        self.count_ticks()
        self.list.hide()
        self.offers.hide()
        self.look_further.hide()
        self.add_folder.setFocus()

    def show_list(self, if_empty: str) -> None:
        is_new = self.list.isHidden() and self.list.count() > 0
        self.empty.say("" if self.list.count() else if_empty)
        self.list.setVisible(self.list.count() > 0)
        if is_new:
            self.list.setFocus()
        self.count_ticks()

    def add_offer(self, title: str, about: str) -> OfferRow:
        self._offers_title.say("Give the card more to go on")
        self.offers.show()
        return self.offers.add(title, about)

    def count_ticks(self) -> None:
        ticked = len(self.list.roots(ticked=True))
        self.start.setText(f"Watch {counted(ticked, 'repository', 'repositories')}" if ticked else "Done")

    def show_hotkeys(self, ways: Mapping[str, str]) -> None:
        """For each action, its keys or its command."""
        theme = self.theme
        self._keys.clear()
        for name, way in ways.items():
            cap, line = Well(theme, Tone.WELL, Tone.RULE), QWidget()
            column(cap, Text(theme, theme.code, text=way), margins=(8, 3, 8, 3))
            line.setLayout(parts := row(Text(theme, theme.body, text=HOTKEYS[name][0]), None, cap))
            parts.setContentsMargins(14, 6, 10, 6)
            self._keys.add(line)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.start.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.fillRect(side := self._showcase.geometry(), self.theme.colour(Tone.WELL))
            painter.fillRect(side.left(), 0, 1, side.height(), self.theme.colour(Tone.RULE))

    def _lay_out(self) -> None:
        left, footer = self._make_left(), row(self.status_line, None, self.later, self.start, gap=4)
        self._fill_showcase()
        footer.setStretchFactor(self.status_line, 100)
        footer.setContentsMargins(_PADDING, 10, _PADDING - 3, 10)
        body = row(left, self._showcase, gap=0, fill=left)
        column(self, body, Rule(self.theme), footer, fill=body)

    def _make_left(self) -> QWidget:
        theme, left, frame = self.theme, QWidget(), Well(self.theme, Tone.SURFACE, Tone.RULE)
        column(frame, self.list, self.empty, margins=(4, 4, 4, 4))
        title = Text(theme, theme.headline, text="Pick up where you left off")
        about = Text(theme, theme.small, Tone.QUIET, _ABOUT, lines=5)
        question = row(Text(theme, theme.strong, text="Which should it watch?"), None, self.add_folder)
        found = (question, frame, row(self.look_further, None), self.out_of_sight)
        parts = (title, about, 2, *found, 2, self._offers_title, self.offers)
        rows = column(left, *parts, gap=8, margins=(_PADDING, 22, _PADDING, 18))
        rows.setStretchFactor(frame, 2)
        rows.setStretchFactor(self.offers, 3)
        return left

    def _fill_showcase(self) -> None:
        sample = (Caption(self.theme, _SAMPLE), self.sample)
        keys = (
            Caption(self.theme, "From any app"),
            self._keys,
            self.tray_status,
            Group(self.theme, self.login),
        )
        column(self._showcase, *sample, 10, *keys, None, gap=8, margins=(_PADDING, 26, _PADDING, 18))
        self._showcase.setFixedWidth(
            min(self.sample.sizeHint().width() + 2 * _PADDING, self.width() * 11 // 20)
        )

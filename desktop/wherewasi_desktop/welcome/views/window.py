"""The window of the first run: what to watch on the left, and what that brings on the right."""

from collections.abc import Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from wherewasi.model.text import counted
from wherewasi_desktop.settings.views.file_pages import HOTKEYS, LoginRow
from wherewasi_desktop.welcome.views.sample_card import SampleCard
from wherewasi_desktop.welcome.views.ticklist import Ticklist
from wherewasi_desktop.widgets.controls import Button, Rule, Well, column, row
from wherewasi_desktop.widgets.form_rows import Group, Message
from wherewasi_desktop.widgets.plain_window import Sheet
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Look, Tone

WELCOME_TITLE = "Welcome to wherewasi"
_ABOUT = (
    "When you are pulled away, it saves where you were. When you come back, it shows you. "
    "It all stays on this machine, and nothing is written in your repositories."
)
_SAMPLE = "A sample of the card that greets you"
_PADDING = 26


class WelcomeWindow(Sheet):
    def __init__(self, look: Look) -> None:
        super().__init__(look, WELCOME_TITLE, QSize(70, 44))
        self.list, self.login, self.sample = Ticklist(look), LoginRow(look), SampleCard(look)
        self.empty = Text(look, look.body, Tone.QUIET, "Looking for your repositories…", lines=4)
        self.empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.add_folder, self.later = Button(look, "Add a folder…"), Button(look, "Not now")
        self.start, self.news, self.tray_news = Button(look, primary=True), Message(look, 4), Message(look, 3)
        self._keys = Group(look)
        self._showcase = QWidget()
        self._lay_out()
        self.list.itemChanged.connect(self.count_ticks)
        self.later.clicked.connect(self.close)
        self.count_ticks()
        self.list.hide()
        self.add_folder.setFocus()

    def show_list(self, if_empty: str) -> None:
        is_new = self.list.isHidden() and self.list.count() > 0
        self.empty.say("" if self.list.count() else if_empty)
        self.list.setVisible(self.list.count() > 0)
        if is_new:
            self.list.setFocus()
        self.count_ticks()

    def count_ticks(self) -> None:
        ticked = len(self.list.roots(ticked=True))
        self.start.setText(f"Watch {counted(ticked, 'repository', 'repositories')}" if ticked else "Done")

    def show_hotkeys(self, ways: Mapping[str, str]) -> None:
        """For each action, its keys or its command."""
        look = self.look
        self._keys.clear()
        for name, way in ways.items():
            cap, line = Well(look, Tone.WELL, Tone.RULE), QWidget()
            column(cap, 0, (8, 3, 8, 3)).addWidget(Text(look, look.code, text=way))
            line.setLayout(parts := row(Text(look, look.body, text=HOTKEYS[name][0]), None, cap))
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
            painter.fillRect(side := self._showcase.geometry(), self.look.colour(Tone.WELL))
            painter.fillRect(side.left(), 0, 1, side.height(), self.look.colour(Tone.RULE))

    def _lay_out(self) -> None:
        left, foot = self._make_left(), row(self.news, None, self.later, self.start, gap=4)
        self._fill_showcase()
        foot.setStretchFactor(self.news, 100)
        foot.setContentsMargins(_PADDING, 10, _PADDING - 3, 10)
        parts = column(self, 0)
        parts.addLayout(row(left, self._showcase, gap=0, fill=left), 1)
        parts.addWidget(Rule(self.look))
        parts.addLayout(foot)

    def _make_left(self) -> QWidget:
        look, left, frame = self.look, QWidget(), Well(self.look, Tone.SURFACE, Tone.RULE)
        inside = column(frame, 0, (4, 4, 4, 4))
        inside.addWidget(self.list)
        inside.addWidget(self.empty)
        parts = column(left, 8, (_PADDING, 22, _PADDING, 18))
        parts.addWidget(Text(look, look.headline, text="Pick up where you left off"))
        parts.addWidget(Text(look, look.small, Tone.QUIET, _ABOUT, lines=5))
        parts.addSpacing(2)
        parts.addLayout(row(Text(look, look.strong, text="Which should it watch?"), None, self.add_folder))
        parts.addWidget(frame, 1)
        parts.addSpacing(2)
        parts.addWidget(Group(look, self.login))
        return left

    def _fill_showcase(self) -> None:
        look, parts = self.look, column(self._showcase, 8, (_PADDING, 26, _PADDING, 18))
        parts.addWidget(Text(look, look.caption, Tone.QUIET, _SAMPLE))
        parts.addWidget(self.sample)
        parts.addSpacing(10)
        parts.addWidget(Text(look, look.caption, Tone.QUIET, "From any app"))
        parts.addWidget(self._keys)
        parts.addWidget(self.tray_news)
        parts.addStretch()
        self._showcase.setFixedWidth(
            min(self.sample.sizeHint().width() + 2 * _PADDING, self.width() * 11 // 20)
        )

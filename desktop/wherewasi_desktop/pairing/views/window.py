"""The window that pairs a phone. It shows the code, or a few words on why there is none."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.pairing.views.code_sheet import CodeSheet
from wherewasi_desktop.widgets.controls import Button, Rule, column, row
from wherewasi_desktop.widgets.form_rows import Message
from wherewasi_desktop.widgets.plain_window import Sheet
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Look, Tone

PAIRING_TITLE = "Pair a phone"
_PADDING = 26


class PairingWindow(Sheet):
    def __init__(self, look: Look) -> None:
        super().__init__(look, PAIRING_TITLE, QSize(55, 30))
        self.sheet, self._explanation = CodeSheet(look), QWidget()
        self._title = Text(look, look.headline, lines=2)
        self._words = Text(look, look.body, Tone.QUIET, lines=8)
        self.action, self.leave = Button(look, primary=True), Button(look, "Close")
        self.news = Message(look, 3)
        self._lay_out()
        self.setMinimumSize(self.size())
        self.leave.clicked.connect(self.close)
        self.explain("", "", "")

    def show_sheet(self) -> None:
        if self.sheet.isHidden():
            self.news.tell("")
            self._explanation.hide()
            self.sheet.show()
            self.sheet.copy.setFocus()

    def explain(self, title: str, words: str, button: str, tone: Tone = Tone.TEXT) -> None:
        if self._explanation.isHidden() or button != self.action.text():
            self.leave.setFocus()  # so that a stray Enter opens nothing to the network
        self._title.say(title, tone)
        self._words.say(words)
        self.action.setText(button)
        self.action.setVisible(bool(button))
        self.sheet.hide()
        self._explanation.show()

    def _lay_out(self) -> None:
        side, body = 5 * self.look.em, QWidget()
        middle = column(self._explanation, 10, (side, 0, side, 0))
        middle.addStretch()
        for text in (self._title, self._words):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            middle.addWidget(text)
        middle.addSpacing(6)
        middle.addLayout(row(None, self.action, None))
        middle.addStretch()
        inside = column(body, 0, (_PADDING, 24, _PADDING, 12))
        inside.addWidget(self.sheet)
        inside.addWidget(self._explanation)
        self._explanation.hide()
        foot = row(self.news, None, self.leave)
        foot.setStretchFactor(self.news, 100)
        foot.setContentsMargins(_PADDING, 10, _PADDING - 3, 10)
        parts = column(self, 0)
        parts.addWidget(body, 1)
        parts.addWidget(Rule(self.look))
        parts.addLayout(foot)

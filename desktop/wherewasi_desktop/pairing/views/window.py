"""The window that pairs a phone. It shows the code, or a few words on why there is none."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.pairing.views.code_panel import CodePanel
from wherewasi_desktop.widgets.controls import Button, Rule, column, row
from wherewasi_desktop.widgets.form_rows import Message
from wherewasi_desktop.widgets.plain_window import PlainWindow
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

PAIRING_TITLE = "Pair a phone"
_PADDING = 26


class PairingWindow(PlainWindow):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, PAIRING_TITLE, QSize(55, 30))
        self.code_panel, self._explanation = CodePanel(theme), QWidget()
        self._title = Text(theme, theme.headline, lines=2)
        self._words = Text(theme, theme.body, Tone.QUIET, lines=8)
        self.action, self.leave = Button(theme, primary=True), Button(theme, "Close")
        self.status_line = Message(theme, 3)
        self._lay_out()
        self.setMinimumSize(self.size())
        self.leave.clicked.connect(self.close)
        self.explain("", "", "")

    def show_code_panel(self) -> None:
        if self.code_panel.isHidden():
            self.status_line.tell("")
            self._explanation.hide()
            self.code_panel.show()
            self.code_panel.copy.setFocus()

    def explain(self, title: str, words: str, button: str, tone: Tone = Tone.TEXT) -> None:
        if self._explanation.isHidden() or button != self.action.text():
            self.leave.setFocus()  # so that a stray Enter opens nothing to the network
        self._title.say(title, tone)
        self._words.say(words)
        self.action.setText(button)
        self.action.setVisible(bool(button))
        self.code_panel.hide()
        self._explanation.show()

    def _lay_out(self) -> None:
        side, body = 5 * self.theme.em, QWidget()
        for text in (self._title, self._words):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        middle = (self._title, self._words, 6, row(None, self.action, None))
        column(self._explanation, None, *middle, None, gap=10, margins=(side, 0, side, 0))
        column(body, self.code_panel, self._explanation, margins=(_PADDING, 24, _PADDING, 12))
        self._explanation.hide()
        footer = row(self.status_line, None, self.leave)
        footer.setStretchFactor(self.status_line, 100)
        footer.setContentsMargins(_PADDING, 10, _PADDING - 3, 10)
        column(self, body, Rule(self.theme), footer, fill=body)

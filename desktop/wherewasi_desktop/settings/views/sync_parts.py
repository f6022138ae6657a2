"""The parts of the Sync panel that come and go: a code to copy, and a question before a step."""

from collections.abc import Callable

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QApplication, QWidget

from wherewasi_desktop.widgets.controls import Button, Well, column, row
from wherewasi_desktop.widgets.form_rows import Group, Row
from wherewasi_desktop.widgets.text import Caption, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_EVERY_LINE = 100


class Section(QWidget):
    """A group that hides with its caption and the gap above it."""

    def __init__(self, theme: Theme, caption: str, *rows: QWidget) -> None:
        super().__init__()
        self.group = Group(theme, *rows)
        column(self, Caption(theme, caption), self.group, gap=6, margins=(0, 12, 0, 0))


class CodeRow(Row):
    hidden = Signal()

    def __init__(self, theme: Theme, title: str, about: str) -> None:
        self.copy, done = Button(theme, "Copy", primary=True), Button(theme, "Hide")
        super().__init__(theme, title, about, self.copy, done)
        self.copy.setAccessibleName(f"Copy the {title.lower()}")
        done.setAccessibleName(f"Hide the {title.lower()}")
        self.code, self.is_at_risk = Text(theme, theme.small_code, lines=_EVERY_LINE), False
        column(box := Well(theme), margins=(10, 8, 10, 8)).addWidget(self.code)
        self.lines.insertWidget(1, box)
        self.copy.clicked.connect(self._copy)
        done.clicked.connect(self.hidden)

    def fill(self, code: str | None) -> None:
        self.code.say(code)
        self.message.tell("")
        self.is_at_risk = bool(code)

    def _copy(self) -> None:
        QApplication.clipboard().setText(self.code.text())
        self.message.tell("Copied.", Tone.GOOD)
        self.is_at_risk = False


class Confirmation(Well):
    """It stands where it was raised, and Cancel has the keyboard."""

    def __init__(self, theme: Theme, after: QWidget) -> None:
        """`after` gets the keyboard once it is answered."""
        super().__init__(theme, Tone.SURFACE, Tone.CAUTION)
        self._after = after
        self._then: Callable[[], None] | None = None
        self._words = Text(theme, theme.body, lines=8)
        self._yes, self._no = Button(theme, primary=True), Button(theme, "Cancel")
        column(self, self._words, row(None, self._no, self._yes, gap=2), gap=6, margins=(12, 10, 10, 8))
        self._no.clicked.connect(self._close)
        self._yes.clicked.connect(self._agree)
        self.hide()

    def ask(self, words: str, yes: str, then: Callable[[], None]) -> None:
        self._then = then
        self._words.say(words)
        self._yes.setText(yes)
        for button in (self._yes, self._no):
            button.setAccessibleDescription(self._words.text())
        self.show()
        self._no.setFocus()

    def _close(self) -> None:
        self._then = None
        self._after.setFocus()
        self.hide()

    def _agree(self) -> None:
        then = self._then
        self._close()
        if then:
            then()

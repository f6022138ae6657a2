"""What takes the place of a snapshot's buttons: the note's fields, and the question before forgetting."""

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QLineEdit, QWidget

from wherewasi_desktop.widgets.controls import Button, FramelessField, Well, column, row
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

# Qt's own limit would cut a long paste without a word. Ours is checked on saving, and said.
_FIELD_CHARS = 2**31 - 1


class FieldFrame(Well):
    """Around a field. It lights up while that has the keyboard."""

    def __init__(self, theme: Theme, field: QLineEdit, label: str) -> None:
        super().__init__(theme, Tone.SURFACE, Tone.RULE)
        labels = [Text(theme, theme.strong, Tone.QUIET, label)] if label else []
        column(self, row(*labels, field, gap=6, fill=field), margins=(9, 6, 9, 6))
        field.installEventFilter(self)

    def eventFilter(self, _: QObject, event: QEvent) -> bool:
        if isinstance(event, QFocusEvent):
            self._outline = Tone.ACCENT if event.gotFocus() else Tone.RULE
            self.update()
        return False


class Form(QWidget):
    accepted = Signal()
    cancelled = Signal()

    def __init__(self, theme: Theme, verb: str, primary: bool) -> None:
        super().__init__()
        self.accept, self.cancel = Button(theme, verb, primary), Button(theme, "Cancel")
        self.accept.clicked.connect(self.accepted)
        self.cancel.clicked.connect(self.cancelled)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.cancelled.emit()
        else:
            event.ignore()


class NoteForm(Form):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Save", primary=True)
        self.hypothesis = FramelessField(theme, theme.body, "What you were thinking")
        self.next = FramelessField(theme, theme.body, "The next step")
        self.problem = Text(theme, theme.small, Tone.BAD, lines=3)
        for field in (self.hypothesis, self.next):
            field.setMaxLength(_FIELD_CHARS)
            field.setPlaceholderText(field.accessibleName())
        frames = FieldFrame(theme, self.hypothesis, ""), FieldFrame(theme, self.next, "Next")
        column(self, *frames, self.problem, row(self.accept, self.cancel, None, gap=2), gap=6)

    @property
    def typed(self) -> tuple[str, str]:
        return self.hypothesis.text(), self.next.text()

    def fill(self, hypothesis: str, next_step: str) -> None:
        self.hypothesis.setText(hypothesis)
        self.next.setText(next_step)
        self.problem.say(None)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Here and not on the fields' signal, after which Enter would go on to the window."""
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.accepted.emit()
        else:
            super().keyPressEvent(event)


class ForgetForm(Form):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Forget for good", primary=False)
        question = (
            "Erase this snapshot, its note and its diff? It cannot be undone, and may take some seconds."
        )
        self.accept.setAccessibleDescription(question)
        self.cancel.setAccessibleDescription(question)
        warning = Text(theme, theme.body, Tone.BAD, lines=4)
        warning.say(question)
        column(self, warning, row(self.cancel, self.accept, None, gap=2), gap=6)

"""The question of where to move a note: a list of branches, and a field that narrows it."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from wherewasi_desktop.history.views.forms import FieldFrame, Form
from wherewasi_desktop.history.views.row_list import RowList
from wherewasi_desktop.history.views.rows import Kind, Row, row_height
from wherewasi_desktop.widgets.controls import FramelessField, column, row
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

_ROWS_IN_VIEW = 4
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class MoveForm(Form):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Move note", primary=True)
        self._theme = theme
        self._rows: Sequence[Row] = ()
        self.field = FramelessField(theme, theme.body, "Move the note to which project or branch")
        self.field.setPlaceholderText("Type to find a project or branch")
        self.field.textChanged.connect(self._narrow)
        self.branches = RowList(theme, "Where the note can go", Kind.DESTINATION)
        self.branches.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.branches.doubleClicked.connect(self.accept.click)
        self.remark = Text(theme, theme.small, Tone.QUIET, lines=3)
        buttons = row(self.accept, self.cancel, None, gap=2)
        column(self, FieldFrame(theme, self.field, "Move to"), self.branches, self.remark, buttons, gap=6)

    @property
    def chosen(self) -> Row | None:
        return next((each for each in self.branches.rows if each.key == self.branches.key), None)

    def fill(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self.branches.setFixedHeight(
            min(len(rows), _ROWS_IN_VIEW) * row_height(self._theme, Kind.DESTINATION)
        )
        self.field.clear()
        self._narrow()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _LIST_KEYS:
            self.branches.keyPressEvent(event)
            event.accept()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.accept.click()
        else:
            super().keyPressEvent(event)

    def _narrow(self) -> None:
        words = self.field.text().casefold().split()
        rows = [each for each in self._rows if all(word in each.title.casefold() for word in words)]
        self.branches.fill(rows)
        self.accept.setEnabled(bool(rows))
        staying = "The note becomes that branch's headline. The files and the diff stay here."
        self.remark.say(staying if rows else "No branch with snapshots has that name.")

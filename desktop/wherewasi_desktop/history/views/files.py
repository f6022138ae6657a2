"""Local history: the files that have versions, one file's versions by day, and a difference."""

from collections.abc import Sequence
from enum import StrEnum

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.history.views.forms import FieldFrame
from wherewasi_desktop.history.views.panes import Panes
from wherewasi_desktop.history.views.row_list import RowList
from wherewasi_desktop.history.views.rows import Kind
from wherewasi_desktop.search.reader_lines import ReaderLine
from wherewasi_desktop.search.views.reader import Reader
from wherewasi_desktop.widgets.controls import Button, FramelessField, Rule, column, row
from wherewasi_desktop.widgets.floating_window import PADDING
from wherewasi_desktop.widgets.inputs import Choice
from wherewasi_desktop.widgets.text import EmptyState, Text
from wherewasi_desktop.widgets.theme import Theme, Tone


class Against(StrEnum):
    """What the chosen version is compared with."""

    PREVIOUS = "previous"
    NOW = "now"
    MARKED = "marked"


_AGAINST_LABELS: dict[str, str] = {
    Against.PREVIOUS: "The one before",
    Against.NOW: "Now",
    Against.MARKED: "Marked",
}


class FilesPane(QWidget):
    def __init__(self, theme: Theme, list_width: int) -> None:
        super().__init__()
        self._lines: Sequence[ReaderLine] = ()
        self.field = FramelessField(theme, theme.body, "Find a file")
        self.field.setPlaceholderText("Type to find a file")
        self.files = RowList(theme, "Files with versions", Kind.DESTINATION)
        self.versions = RowList(theme, "The file's versions by day", Kind.STEP)
        self.against = Choice(theme, "Compare this version with", _AGAINST_LABELS)
        self.restore, self.mark = Button(theme, "Restore"), Button(theme, "Mark")
        self.restore.setAccessibleName("Restore this version of the file")
        self.mark.setAccessibleName("Mark this version, to compare others with it")
        self.title = Text(theme, theme.title, elide=Qt.TextElideMode.ElideLeft)
        self.span = Text(theme, theme.small, Tone.QUIET, lines=2)
        self.reader, self.blank, self._page = Reader(theme), EmptyState(theme), QWidget()
        self.reader.setAccessibleName("The difference")
        column(self, Panes(theme, self._make_lists(theme), self._make_difference(theme), list_width))
        self.say("")

    def show_difference(self, path: str, span: str, lines: Sequence[ReaderLine]) -> None:
        """The same lines again leave the user's place in them."""
        self.title.say(path)
        self.span.say(span)
        if lines != self._lines:
            self._lines = lines
            self.reader.fill(lines, None)
        self.blank.hide()
        self._page.show()

    def say(self, message: str, hint: str = "", tone: Tone = Tone.TEXT) -> None:
        """Show a message in place of a difference."""
        self._lines = ()
        self.reader.fill((), None)
        self.title.say(None)
        self.blank.say(message, hint, tone)
        self._page.hide()
        self.blank.show()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        order: list[QWidget] = [self.field, self.files, self.versions, self.reader]
        here = next((number for number, part in enumerate(order) if part.hasFocus()), None)
        if here == 0 and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self.files.keyPressEvent(event)
        elif here is not None and here < 3 and key in (Qt.Key.Key_Right, Qt.Key.Key_Return):
            order[max(here + 1, 2)].setFocus()
        elif here and key == Qt.Key.Key_Left:
            order[here - 1].setFocus()
        elif here and key == Qt.Key.Key_M and self.mark.isVisible():
            self.mark.click()
        elif key == Qt.Key.Key_F8 and self.restore.isVisible():
            self.restore.click()
        else:
            event.ignore()

    def _make_lists(self, theme: Theme) -> QWidget:
        lists = QWidget()
        lists.setMinimumWidth(17 * theme.em)
        layout = column(lists, row(FieldFrame(theme, self.field, ""), margins=(12, 12, 12, 6)))
        layout.addWidget(self.files, 2)
        layout.addWidget(Rule(theme))
        layout.addWidget(self.versions, 3)
        return lists

    def _make_difference(self, theme: Theme) -> QWidget:
        side, top = QWidget(), QWidget()
        side.setMinimumSize(32 * theme.em, 16 * theme.em)
        comparing = row(Text(theme, theme.small, Tone.QUIET, "Compare with"), self.against, None)
        buttons = row(self.restore, self.mark, None, gap=2)
        column(top, self.title, buttons, comparing, self.span, gap=6, margins=(PADDING, 14, PADDING, 0))
        column(self._page, top, self.reader, fill=self.reader)
        column(side, self._page, self.blank)
        return side

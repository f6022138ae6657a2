"""The history window: branches, and for the chosen one, its snapshots or its project's files."""

from itertools import pairwise

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCloseEvent, QKeyEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.history.views.details import Details
from wherewasi_desktop.history.views.files import FilesPane
from wherewasi_desktop.history.views.heading import Heading
from wherewasi_desktop.history.views.panes import CheckButton, Panes
from wherewasi_desktop.history.views.row_list import RowList
from wherewasi_desktop.history.views.rows import Kind
from wherewasi_desktop.widgets.controls import Background, Button, Rule, column, row
from wherewasi_desktop.widgets.floating_window import PADDING
from wherewasi_desktop.widgets.inputs import Choice
from wherewasi_desktop.widgets.text import EmptyState, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

HISTORY_TITLE = "History"
_SIZE_EMS = QSize(92, 54)
_SCREEN_EDGE = QSize(48, 72)
_UNSAVED = "This note is not saved. Save it, or close the window again to drop it."
SNAPSHOTS, FILES = "snapshots", "files"
_KEYS = {
    SNAPSHOTS: "Enter go back   F2 edit   F3 files   F6 move   F7 bring back   F8 restore   Del forget",
    FILES: "↑↓←→  choose     F3  snapshots     M  mark     F8  restore     Esc  close",
}


class HistoryWindow(Background):
    dismissed = Signal()
    turned = Signal()
    """It has gone from snapshots to files, or back."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, Tone.SURFACE)
        self.setWindowTitle(HISTORY_TITLE)
        self.setAccessibleName(HISTORY_TITLE)
        size = (_SIZE_EMS * theme.em).boundedTo(self.screen().availableSize() - _SCREEN_EDGE)
        self.branches = RowList(theme, "Projects and branches", Kind.BRANCH, Tone.WELL)
        self.timeline = RowList(theme, "Snapshots by day", Kind.STEP)
        self.heading, self.details, self.blank = Heading(theme), Details(theme), EmptyState(theme)
        self.files = FilesPane(theme, size.width() * 31 // 100)
        self.pages = Choice(theme, "Show", {SNAPSHOTS: "Snapshots", FILES: "Files"})
        self.pages.chosen.connect(self.turn_to)
        self.page = SNAPSHOTS
        self._panes = Panes(theme, self._make_side(), self._make_main(size.width()), size.width() * 23 // 100)
        layout = column(self)
        self._footer = (Rule(theme), self._make_footer())
        for part in (self._panes, self.blank, *self._footer):
            layout.addWidget(part, int(part in (self._panes, self.blank)))
        self._order_keys()
        theme.changed.connect(self.update)
        self.resize(size)
        self.show_nothing("Opening your journal…", tone=Tone.QUIET)
        self.say(None)
        self.turn_to(SNAPSHOTS)

    def turn_to(self, page: str) -> None:
        self.page, is_files = page, page == FILES
        self.pages.show_value(page)
        self.files.setVisible(is_files)
        for part in (self._snapshots, self.notes_only):
            part.setVisible(not is_files)
        self._keys.say(_KEYS[page])
        self._main_list.setFocus()
        self.turned.emit()

    def present(self) -> None:
        if self.isVisible() and not self.isActiveWindow():
            # KWin refuses the keyboard to a window in the background, and gives it to one that appears.
            place = self.saveGeometry()
            self.hide()
            self.restoreGeometry(place)
        self.setWindowState(self.windowState() & ~Qt.WindowState.WindowMinimized)
        self.show()
        self.activateWindow()

    def show_nothing(self, message: str, hint: str = "", tone: Tone = Tone.TEXT) -> None:
        self.blank.say(message, hint, tone)
        self._show_panes(False)

    def show_panes(self) -> None:
        if self._panes.isHidden():
            self._show_panes(True)
            self._main_list.setFocus()

    def say(self, text: str | None, tone: Tone = Tone.TEXT) -> None:
        """Show a status in the footer, in place of the keys."""
        self.status.say(text, tone)
        self._keys.setVisible(not text)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, in_timeline = event.key(), self.timeline.hasFocus()
        if key == Qt.Key.Key_Escape:
            self._back_out()
        elif key == Qt.Key.Key_F3 and self.pages.isVisible():
            self.turn_to(FILES if self.page == SNAPSHOTS else SNAPSHOTS)
        elif key == Qt.Key.Key_F8 and self.details.restore.isVisible():
            self.details.restore.click()
        elif event.matches(QKeySequence.StandardKey.Undo) and self.undo.isVisible():
            self.undo.click()
        elif key == Qt.Key.Key_Left and in_timeline:
            self.branches.setFocus()
        elif key in (Qt.Key.Key_Right, Qt.Key.Key_Return) and self.branches.hasFocus():
            self._main_list.setFocus()
        elif key == Qt.Key.Key_Return and in_timeline and self.details.go_back.isVisible():
            self.details.go_back.click()
        elif key == Qt.Key.Key_Right and in_timeline and self.details.snapshot:
            self.details.reader.setFocus()
        elif key == Qt.Key.Key_F2 and self.details.edit.isVisible():
            self.details.edit.click()
        elif key == Qt.Key.Key_F6 and self.details.move_note.isVisible():
            self.details.move_note.click()
        elif key == Qt.Key.Key_F7 and self.details.bring_back.isVisible():
            self.details.bring_back.click()
        elif key == Qt.Key.Key_Delete and not self.branches.hasFocus() and self.details.forget.isVisible():
            self.details.forget.click()

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.details.unsaved and self.details.note_form.problem.text() != _UNSAVED:
            self.details.note_form.problem.say(_UNSAVED)
            event.ignore()
        else:
            self.dismissed.emit()

    @property
    def _main_list(self) -> RowList:
        return self.files.files if self.page == FILES else self.timeline

    def _back_out(self) -> None:
        """A step at a time, so that closing never takes a half-typed note by surprise."""
        forms = [it for it in self.details.forms if it.isVisible()]
        if forms:
            forms[0].cancelled.emit()
        elif self.details.reader.hasFocus():
            self.timeline.setFocus()
        elif self.files.reader.hasFocus():
            self.files.versions.setFocus()
        else:
            self.close()

    def _show_panes(self, shown: bool) -> None:
        self.blank.setVisible(not shown)
        for part in (self._panes, *self._footer):
            part.setVisible(shown)

    def _make_side(self) -> QWidget:
        side = Background(self._theme, Tone.WELL)
        side.setMinimumWidth(12 * self._theme.em)
        column(side, row(self.pages, None, margins=(12, 4, 8, 6)), self.branches, margins=(0, 8, 0, 0))
        return side

    def _make_main(self, width: int) -> QWidget:
        theme, main = self._theme, QWidget()
        self.timeline.setMinimumWidth(17 * theme.em)
        self.details.setMinimumSize(32 * theme.em, 16 * theme.em)
        layout = column(main, self.heading, Rule(theme))
        self._snapshots = Panes(theme, self.timeline, self.details, width * 31 // 100)
        for page in (self._snapshots, self.files):
            layout.addWidget(page, 1)
        return main

    def _make_footer(self) -> QWidget:
        theme, footer, words = self._theme, QWidget(), QWidget()
        self.status = Text(theme, theme.small, lines=2)
        self._keys = Text(theme, theme.caption, Tone.QUIET, elide=Qt.TextElideMode.ElideRight)
        self.notes_only, self.reveal = CheckButton(theme, "Only with a note"), Button(theme, "Show notes")
        self.copy = Button(theme, "Copy as stand-up notes", primary=True)
        self.undo = Button(theme, "Undo")
        self.undo.setAccessibleName("Undo the last restore")
        self.reveal.hide()
        self.undo.hide()
        column(words, self._keys, self.status)
        parts = row(words, self.undo, self.notes_only, self.reveal, self.copy, fill=words)
        parts.addStrut(self.copy.sizeHint().height())
        column(footer, parts, margins=(PADDING, 7, PADDING - 6, 7))
        return footer

    def _order_keys(self) -> None:
        details = self.details
        note, move, forget = details.forms
        lists = (self.branches, self.timeline)
        buttons = (
            details.edit,
            details.move_note,
            details.bring_back,
            details.forget,
            details.restore,
            details.go_back,
        )
        forms = (
            *(note.hypothesis, note.next, note.accept, note.cancel),
            *(move.field, move.accept, move.cancel),
            *(forget.cancel, forget.accept),
        )
        footer = (self.undo, self.notes_only, self.reveal, self.copy)
        pane = self.files
        files = (
            pane.field,
            pane.files,
            pane.versions,
            pane.restore,
            pane.mark,
            *pane.against.options.values(),
            pane.reader,
        )
        for first, second in pairwise(
            (*self.pages.options.values(), *lists, *buttons, *forms, details.reader, *files, *footer)
        ):
            self.setTabOrder(first, second)
        QShortcut(QKeySequence("Ctrl+W"), self).activated.connect(self.close)
        QShortcut(QKeySequence("Ctrl+Shift+C"), self).activated.connect(self.copy.click)

"""The search window: a page of threads and results, and a page for one entry."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QSignalBlocker, QSize, Qt, QTimer, Signal
from PySide6.QtGui import (
    QCursor,
    QGuiApplication,
    QKeyEvent,
    QKeySequence,
    QMouseEvent,
    QPaintEvent,
    QShortcut,
)
from PySide6.QtWidgets import QLayout, QWidget

from wherewasi.model.search_results import Hit, Results
from wherewasi.model.threads import Thread
from wherewasi_desktop.search.reader_lines import ReaderLine
from wherewasi_desktop.search.views.footer import SearchFooter
from wherewasi_desktop.search.views.listing import Listing
from wherewasi_desktop.search.views.query_bar import ScopeSwitch, SearchIcon
from wherewasi_desktop.search.views.reader import Reader
from wherewasi_desktop.search.views.row_list import RowList
from wherewasi_desktop.widgets.controls import Button, CloseButton, FramelessField, Rule, Well, column, row
from wherewasi_desktop.widgets.floating_window import PADDING, FloatingWindow
from wherewasi_desktop.widgets.text import Caption, EmptyState, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

SEARCH_TITLE = "Search your journal"
_WIDTH_EMS = 54
_HEIGHT_EMS = 42
_SCREEN_EDGE = 24
_AFTER_PAINT_MS = 20
_RIGHT = Qt.TextElideMode.ElideRight
_MOVES: dict[int, tuple[int, bool]] = {
    Qt.Key.Key_Up: (-1, False),
    Qt.Key.Key_Down: (1, False),
    Qt.Key.Key_PageUp: (-1, True),
    Qt.Key.Key_PageDown: (1, True),
}


class SearchWindow(FloatingWindow):
    """Its size is fixed, so that nothing jumps as results come and go."""

    asked = Signal()
    """The words or the scope changed."""
    entered = Signal()
    picked = Signal()
    """The selected row was clicked."""
    look_wanted = Signal()
    """For the selected thread's card, or the selected result's entry."""
    done_wanted = Signal()

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, SEARCH_TITLE, takes_keyboard=True)
        # It may be open for minutes, and must not float over an editor or a shared call.
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, False)
        self._listing = Listing()
        self._is_painted = False
        self._after_paint: Callable[[], None] | None = None
        self.blank = EmptyState(theme, side_ems=6, hint_lines=5)
        self.blank.hide()
        self._results_page, self._entry_page = self._make_results_page(), self._make_entry_page()
        column(self, self._results_page, self._entry_page, margins=(1, 1, 1, 1))
        self.field.textChanged.connect(self._text_changed)
        self.field.installEventFilter(self)
        self.field.returnPressed.connect(self.entered)
        self.scope.changed.connect(self._scope_changed)
        self.list.clicked.connect(self.picked)
        self.list.currentRowChanged.connect(self._name_keys)
        theme.changed.connect(self._list_again)
        self.offer_scope(None)
        self.go_back()

    @property
    def is_reading(self) -> bool:
        return not self._entry_page.isHidden()

    def offer_scope(self, project: str | None) -> None:
        self.scope.offer(project)
        self._name_keys()

    def show_threads(self, threads: Sequence[Thread], now: float) -> None:
        self._listing.threads, self._listing.now = threads, now
        self._list_again()

    def show_results(self, results: Results, now: float, keep_place: bool) -> None:
        self._listing.hits, self._listing.now = results.hits, now
        self._listing.elsewhere = results.elsewhere
        self.blank.say("", "")
        self._list_again(keep_place or isinstance(self.list.selected, Thread))

    def show_nothing(self, message: str, hint: str, tone: Tone = Tone.TEXT) -> None:
        self._listing.hits = ()
        self.blank.say(message, hint, tone)
        self._list_again()

    def unfold(self) -> None:
        self._listing.is_unfolded = True
        self._list_again()

    def conceal(self, wanted: bool) -> None:
        """For a shared screen: threads go by their branches, the results are covered, and no entry opens."""
        if wanted and self.is_reading:
            self.go_back()
        if wanted != self._listing.is_concealed:
            self._listing.is_concealed = wanted
            self._list_again()

    def reset(self) -> None:
        """Forget the search, for the next time that the window opens."""
        with QSignalBlocker(self.field):
            self.field.clear()
        self._listing, self._is_painted = Listing(is_concealed=self._listing.is_concealed), False
        self.list.fill((), keep_place=False)
        self.blank.say("", "")
        self.footer.reset()
        self.go_back()

    def after_paint(self, action: Callable[[], None]) -> None:
        """Run an action once the window is on the screen, so that it does not hold the first paint up."""
        self._after_paint = action
        self.update()

    def show_entry(self, hit: Hit, now: float, lines: Sequence[ReaderLine], target: int | None) -> None:
        if self._listing.is_concealed:
            return
        self.headline.say(hit.text[:500])
        self._origin.say(hit.origin(now))
        self._results_page.hide()
        self._entry_page.show()
        for widget in (self, self._entry_page):
            if layout := widget.layout():
                layout.activate()  # the reader must know its size to scroll
        self.reader.fill(lines, target)
        self.reader.setFocus()

    def go_back(self) -> None:
        self._entry_page.hide()
        self._results_page.show()
        self.reader.fill((), None)
        self.field.setFocus()

    def present(self) -> None:
        if self.isVisible() and not self.isActiveWindow():
            # KWin refuses the keyboard to a window in the background, and gives it to one that appears.
            place = self.pos()
            self.hide()
            self.move(place)
        super().present()

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        self._is_painted = True
        if action := self._after_paint:
            self._after_paint = None
            QTimer.singleShot(_AFTER_PAINT_MS, self, action)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """Take from the field the two keys that it would use itself."""
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        modifiers = event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        is_at_end = self.field.cursorPosition() == len(self.field.text()) and not self.field.hasSelectedText()
        if event.key() == Qt.Key.Key_Right and not modifiers and is_at_end:
            self.look_wanted.emit()
            return True
        if event.key() == Qt.Key.Key_D and modifiers == Qt.KeyboardModifier.ControlModifier:
            if not event.isAutoRepeat():
                self.done_wanted.emit()
            return True
        return False

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if self.is_reading and event.key() == Qt.Key.Key_Escape:
            self.go_back()
        elif not self.is_reading and event.key() in _MOVES:
            self.list.move_by(*_MOVES[event.key()])
        elif not self.is_reading and event.key() in (Qt.Key.Key_Tab, Qt.Key.Key_Backtab):
            self.scope.toggle()
        else:
            super().keyPressEvent(event)

    def focusNextPrevChild(self, forward: bool) -> bool:
        """Among the results the field keeps the keyboard, which leaves Tab free."""
        return self.is_reading and super().focusNextPrevChild(forward)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.windowHandle().startSystemMove()  # it has no title bar to be dragged by

    def _text_changed(self) -> None:
        self._listing.is_unfolded = False
        self._list_again(keep_place=False)
        self.asked.emit()

    def _list_again(self, keep_place: bool = True) -> None:
        listing, typed = self._listing, self.field.text().strip()
        rows = listing.rows(self.theme, typed, self.list.row_width, self._is_painted)
        self.list.fill(rows, keep_place)
        wants_journal = listing.wants_journal(typed)
        self.blank.setVisible(wants_journal and not listing.hits and bool(self.blank.message.text()))
        self._cover.setVisible(wants_journal and listing.is_concealed and bool(listing.hits))
        self.list.setVisible(bool(rows) or (self.blank.isHidden() and self._cover.isHidden()))
        self.scope.setVisible(wants_journal)
        self.footer.show_band(wants_journal)
        self._name_keys()

    def _size_for(self, layout: QLayout, shadow: int) -> QSize:
        screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
        room = screen.availableSize() - QSize(_SCREEN_EDGE, _SCREEN_EDGE) * 2
        return (QSize(_WIDTH_EMS, _HEIGHT_EMS) * self.theme.em).boundedTo(room) + QSize(shadow, shadow) * 2

    def _make_results_page(self) -> QWidget:
        theme, page = self.theme, QWidget()
        self.list, self.footer = RowList(theme), SearchFooter(theme)
        layout = column(page, self._make_header(), self.list, fill=self.list)
        layout.addWidget(self.blank, 1)
        layout.addWidget(self._make_cover(), 1)
        layout.addWidget(Rule(theme))
        layout.addWidget(self.footer)
        return page

    def _make_header(self) -> QWidget:
        theme, header = self.theme, QWidget()
        self.field, self.scope = FramelessField(theme, theme.field, "What to search for"), ScopeSwitch(theme)
        self.field.setPlaceholderText("Go to a thread, or search your journal")
        self.field.setAccessibleDescription(
            "Up and Down choose a row, Enter takes you back, and Right shows it."
        )
        well, close = Well(theme, Tone.SURFACE, Tone.ACCENT), self._make_close_button()
        close.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column(well, row(SearchIcon(theme), self.field, self.scope, fill=self.field), margins=(11, 6, 6, 6))
        column(header, row(well, close, fill=well), margins=(PADDING - 12, 8, PADDING - 10, 8))
        return header

    def _make_cover(self) -> QWidget:
        theme, self._cover = self.theme, QWidget()
        self.reveal = Button(theme, "Show notes")
        self.reveal.setAccessibleName("Show notes in this window")
        self.reveal.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.reveal.clicked.connect(lambda: self.conceal(False))
        layout = column(self._cover, gap=8)
        layout.addStretch(4)
        for text in (
            Text(theme, theme.title, text="Notes and code are hidden"),
            Text(theme, theme.body, Tone.QUIET, "You are presenting. Ctrl+Enter shows them in this window."),
        ):
            text.setAlignment(Qt.AlignmentFlag.AlignCenter)
            layout.addWidget(text)
        layout.addSpacing(4)
        layout.addLayout(row(None, self.reveal, None))
        layout.addStretch(5)
        # Not Enter alone, which follows a query out of habit.
        QShortcut(QKeySequence("Ctrl+Return"), self._cover).activated.connect(self.reveal.click)
        self._cover.hide()
        return self._cover

    def _make_entry_page(self) -> QWidget:
        theme = self.theme
        page = QWidget()
        header = QWidget()
        footer = QWidget()
        self.reader, self.back_button = Reader(theme), Button(theme, "Back")
        self.back_button.setAccessibleName("Back to the results")
        self.back_button.clicked.connect(self.go_back)
        self.headline = Text(theme, theme.title, elide=_RIGHT)
        self._origin = Text(theme, theme.small, Tone.QUIET, elide=_RIGHT)
        top = row(self.back_button, self.headline, self._make_close_button(), gap=10, fill=self.headline)
        column(header, top, margins=(PADDING - 8, 11, PADDING - 10, 10))
        keys = [Caption(theme, text) for text in ("↑↓  scroll", "Ctrl+C  copy", "Esc  back")]
        column(footer, row(*keys, None, self._origin, gap=18), margins=(PADDING, 12, PADDING, 14))
        column(page, header, Rule(theme), self.reader, Rule(theme), footer, fill=self.reader)
        return page

    def _make_close_button(self) -> CloseButton:
        button = CloseButton(self.theme, "Close the search")
        button.clicked.connect(self.dismiss)
        return button

    def _scope_changed(self) -> None:
        self._name_keys()
        self.asked.emit()

    def _name_keys(self) -> None:
        other = "this project" if self.scope.every.isChecked() else "all projects"
        has_scope = self.scope.has_choice and not self.scope.isHidden()
        self.footer.name_keys(isinstance(self.list.selected, Thread), other if has_scope else None)

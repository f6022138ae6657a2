"""The search window: a page of results, and a page for one entry."""

from collections.abc import Sequence

from PySide6.QtCore import QSize, Qt, Signal
from PySide6.QtGui import QCursor, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QShortcut
from PySide6.QtWidgets import QLayout, QWidget

from wherewasi.model.search_results import Hit, Results
from wherewasi_desktop.search.views.footer import SearchFooter
from wherewasi_desktop.search.views.hits import HitList
from wherewasi_desktop.search.views.query_bar import ScopeSwitch, SearchIcon
from wherewasi_desktop.search.views.reader import Reader, ReaderLine
from wherewasi_desktop.widgets.controls import Button, CloseButton, FramelessField, Rule, Well, column, row
from wherewasi_desktop.widgets.floating_window import PADDING, FloatingWindow
from wherewasi_desktop.widgets.text import Caption, EmptyState, Text
from wherewasi_desktop.widgets.theme import Theme, Tone

SEARCH_TITLE = "Search your journal"
_WIDTH_EMS = 54
_HEIGHT_EMS = 42
_SCREEN_EDGE = 24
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
    """The selected result was clicked."""

    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, SEARCH_TITLE, takes_keyboard=True)
        # It may be open for minutes, and must not float over an editor or a shared call.
        self.setWindowFlag(Qt.WindowType.WindowStaysOnTopHint, False)
        self._has_results = self._conceals = False
        self.blank = EmptyState(theme, side_ems=6, hint_lines=5)
        self.blank.hide()
        self._results_page, self._entry_page = self._make_results_page(), self._make_entry_page()
        column(self, self._results_page, self._entry_page, margins=(1, 1, 1, 1))
        self.field.textChanged.connect(self.asked)
        self.field.returnPressed.connect(self.entered)
        self.scope.changed.connect(self._scope_changed)
        self.list.clicked.connect(self.picked)
        self.offer_scope(None)
        self.go_back()

    @property
    def is_reading(self) -> bool:
        return not self._entry_page.isHidden()

    def offer_scope(self, project: str | None) -> None:
        self.scope.offer(project)
        self._name_scope_key()

    def show_results(self, results: Results, now: float, keep_place: bool) -> None:
        self.list.fill(results.hits, now, keep_place)
        self._has_results = True
        self._show_middle()

    def show_nothing(self, message: str, hint: str, tone: Tone = Tone.TEXT) -> None:
        self.list.fill((), 0, keep_place=False)
        self.blank.say(message, hint, tone)
        self._has_results = False
        self._show_middle()

    def conceal(self, wanted: bool) -> None:
        """For a shared screen: the results are covered, and no entry opens."""
        self._conceals = wanted
        if wanted and self.is_reading:
            self.go_back()
        self._show_middle()

    def show_entry(self, hit: Hit, now: float, lines: Sequence[ReaderLine], target: int | None) -> None:
        if self._conceals:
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

    def _show_middle(self) -> None:
        self.blank.setVisible(not self._has_results and bool(self.blank.message.text()))
        self.list.setVisible(self.blank.isHidden() and not self._conceals)
        self._cover.setVisible(self.blank.isHidden() and self._conceals)

    def _size_for(self, layout: QLayout, shadow: int) -> QSize:
        screen = QGuiApplication.screenAt(QCursor.pos()) or QGuiApplication.primaryScreen()
        room = screen.availableSize() - QSize(_SCREEN_EDGE, _SCREEN_EDGE) * 2
        return (QSize(_WIDTH_EMS, _HEIGHT_EMS) * self.theme.em).boundedTo(room) + QSize(shadow, shadow) * 2

    def _make_results_page(self) -> QWidget:
        theme, page = self.theme, QWidget()
        self.list, self.footer = HitList(theme), SearchFooter(theme)
        layout = column(page, self._make_header(), self.list, fill=self.list)
        layout.addWidget(self.blank, 1)
        layout.addWidget(self._make_cover(), 1)
        layout.addWidget(Rule(theme))
        layout.addWidget(self.footer)
        return page

    def _make_header(self) -> QWidget:
        theme, header = self.theme, QWidget()
        self.field, self.scope = FramelessField(theme, theme.field, "What to search for"), ScopeSwitch(theme)
        self.field.setPlaceholderText(SEARCH_TITLE)
        self.field.setAccessibleDescription("Up and Down choose a result, and Enter opens it.")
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
        self._name_scope_key()
        self.asked.emit()

    def _name_scope_key(self) -> None:
        other = "this project" if self.scope.every.isChecked() else "all projects"
        self.footer.scope_key.say(f"Tab  {other}" if self.scope.has_choice else None)

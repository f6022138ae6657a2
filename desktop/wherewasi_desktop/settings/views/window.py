"""The settings window: the list of pages, the page, and a word about the file."""

from PySide6.QtCore import QSize
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QStackedWidget, QWidget

from wherewasi_desktop.settings.views import file_panels
from wherewasi_desktop.settings.views.fields import Field
from wherewasi_desktop.settings.views.health import HealthPanel
from wherewasi_desktop.settings.views.keys import KeysPanel
from wherewasi_desktop.settings.views.models import ModelsPanel
from wherewasi_desktop.settings.views.navigation import Navigation
from wherewasi_desktop.settings.views.repositories import RepositoriesPanel
from wherewasi_desktop.settings.views.server import ServingPanel
from wherewasi_desktop.settings.views.sync import SyncPanel
from wherewasi_desktop.widgets.controls import Button, Rule, column, row
from wherewasi_desktop.widgets.form_rows import Message, Page
from wherewasi_desktop.widgets.plain_window import PlainWindow
from wherewasi_desktop.widgets.theme import Theme, Tone

SETTINGS_TITLE = "Settings"
_SIDE_EMS = 12


class SettingsWindow(PlainWindow):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, SETTINGS_TITLE, QSize(62, 45))
        self.login, self.repositories = file_panels.LoginRow(theme), RepositoriesPanel(theme)
        self.calendars, self.hotkeys = file_panels.CalendarPanel(theme), file_panels.hotkeys(theme)
        self.models, self.keys, self.health = ModelsPanel(theme), KeysPanel(theme), HealthPanel(theme)
        self.serving, self.sync = ServingPanel(theme), SyncPanel(theme)
        self.general = file_panels.general(theme, self.login)
        explore, endpoints = file_panels.explore(theme), file_panels.endpoints(theme)
        self.pages = [
            Page(theme, "General", self.general, self.hotkeys, file_panels.apps(theme)),
            Page(theme, "Repositories", self.repositories, file_panels.history(theme)),
            Page(theme, "Timing", file_panels.timing(theme), self.calendars),
            Page(theme, "Services", explore, self.models, self.keys, endpoints),
            Page(theme, "Devices", self.sync, self.serving),
            Page(theme, "Health", self.health),
        ]
        self.fields = [field for page in self.pages for field in page.findChildren(Field)]
        self.navigation = Navigation(theme, [each.title for each in self.pages])
        self._stack = QStackedWidget()
        self.status_line, self.discard = Message(theme), Button(theme, "Discard")
        self.discard.setAccessibleName("Discard the unsaved changes")
        self._lay_out()
        self.setMinimumSize((QSize(52, 26) * theme.em).boundedTo(self.size()))
        self.navigation.currentRowChanged.connect(self._stack.setCurrentIndex)
        self.navigation.setFocus()
        for keys, by in ("Ctrl+PgDown", 1), ("Ctrl+PgUp", -1):
            QShortcut(QKeySequence(keys), self).activated.connect(lambda it=by: self.navigation.step(it))
        self.calendars.sources.browse.clicked.connect(
            lambda: self.choose(
                "Choose a calendar", self.calendars.sources.add_file, "Calendars (*.ics);;All (*)"
            )
        )

    @property
    def page(self) -> Page:
        return self.pages[self.navigation.currentRow()]

    def flag_mistakes(self) -> None:
        """Beside each page's name, since a message on another page would go unseen."""
        for number, page in enumerate(self.pages):
            wrong = any(it.tone is Tone.BAD and not it.isHidden() for it in page.findChildren(Message))
            failing = self.health in page.panels and not all(each.ok for each in self.health.checks)
            self.navigation.flag(number, wrong or failing)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        with QPainter(self) as painter:
            painter.fillRect(side := self._side.geometry(), self.theme.colour(Tone.WELL))
            painter.fillRect(side.right(), 0, 1, side.height(), self.theme.colour(Tone.RULE))

    def _lay_out(self) -> None:
        self._side, main = QWidget(), QWidget()
        self._side.setFixedWidth(_SIDE_EMS * self.theme.em)
        column(self._side, self.navigation, margins=(10, 14, 11, 10))
        for page in self.pages:
            self._stack.addWidget(page)
        footer = row(self.status_line, self.discard, fill=self.status_line, margins=(26, 10, 22, 10))
        column(main, self._stack, Rule(self.theme), footer, fill=self._stack)
        self.setLayout(row(self._side, main, gap=0, fill=main))
        self.discard.hide()

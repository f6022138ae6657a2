import pytest
from PySide6.QtCore import Qt

from tests.support.users import User
from wherewasi.config import load_settings
from wherewasi_desktop.history.launch import HistoryApp


class Visitor:
    """Someone at the history window, over a real journal."""

    def __init__(self, qtbot, home, theme, clock):
        self._qtbot, self._home, self._theme, self._clock = qtbot, home, theme, clock
        self.app = None

    def open(self, **request):
        if not self.app:
            self.app = HistoryApp(self._home, load_settings(self._home.config_file), self._theme, self._clock)
            self.window = self.app.window
            self.window.dismissed.disconnect()  # it would end the tests' own application
            self._qtbot.addWidget(self.window)
        self.app.open(request)
        self.until(lambda: self.app.controller and self.window.isActiveWindow())
        self.settle()
        return self.window

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)

    def settle(self):
        self.until(lambda: self.app.controller.is_settled and not self.window.details.reader.is_loading)

    def reload(self):
        self.app.controller.reload()
        self.settle()

    def press(self, *keys):
        for key in keys:
            self._qtbot.keyClick(self.window.focusWidget(), getattr(Qt.Key, f"Key_{key}"))
            self.settle()

    def type(self, text):
        self.window.focusWidget().selectAll()
        self._qtbot.keyClicks(self.window.focusWidget(), text)

    @property
    def timeline(self):
        return [row.title for row in self.window.timeline.rows]

    @property
    def branches(self):
        return [(row.title, row.detail) for row in self.window.branches.rows]


@pytest.fixture
def me(engine):
    return User(engine)


@pytest.fixture
def visitor(qtbot, home, theme, clock):
    visitor = Visitor(qtbot, home, theme, clock)
    yield visitor
    if visitor.app:
        visitor.app.close()

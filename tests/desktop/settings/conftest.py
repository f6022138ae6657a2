import pytest
from PySide6.QtCore import Qt

from tests.desktop.cards import controls, said
from tests.support.user_folders import move_home
from wherewasi.config import load_settings
from wherewasi_desktop.platforms.autostart import connect_autostart
from wherewasi_desktop.settings.controller import SettingsController


class Setter:
    """Someone at the settings window, over a real file and journal."""

    def __init__(self, qtbot, home, theme):
        self._qtbot, self._home, self._theme = qtbot, home, theme
        self.file, self.controller = home.config_file, None
        home.config_dir.mkdir(exist_ok=True)

    def open(self, text=None):
        if text is not None:
            self.file.write_text(text)
        self.controller = SettingsController(self._home, self._theme, connect_autostart(self._home), None)
        self.window = self.controller.window
        self._qtbot.addWidget(self.window)
        with self._qtbot.waitActive(self.window):
            self.window.present()

    def reopen(self):
        assert self.window.close()
        self.controller.close()
        self.open()

    def visit(self, title):
        """Turns to the page of that title, or to the one with a panel of that title."""
        for number, page in enumerate(self.window.pages):
            for panel in page.panels:
                if title in (panel.title, page.title):
                    self.window.navigation.setCurrentRow(number)
                    page.ensureWidgetVisible(panel)
                    return panel
        raise AssertionError(title)

    def field(self, key):
        field = next(each for each in self.window.fields if each.key == key)
        self.visit(next(page.title for page in self.window.pages if page.isAncestorOf(field)))
        return field

    def type(self, line, text, enter=True):
        line.setFocus()
        line.selectAll()
        self.press(Qt.Key.Key_Delete)
        self._qtbot.keyClicks(line, text)
        if enter:
            self.press(Qt.Key.Key_Return)

    def fill(self, key, text, enter=True):
        self.type((field := self.field(key)).input, text, enter)
        return field

    def press(self, key, held=Qt.KeyboardModifier.NoModifier):
        self._qtbot.keyClick(self.window.focusWidget(), key, held)

    def click(self, name):
        self._qtbot.mouseClick(controls(self.window)[name], Qt.MouseButton.LeftButton)

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)

    def sees(self, text):
        self.until(lambda: text in self.shown)

    @property
    def shown(self):
        return "\n".join(said(self.window))

    @property
    def saved(self):
        return load_settings(self.file)


@pytest.fixture
def setter(qtbot, home, theme, tmp_path, monkeypatch):
    move_home(monkeypatch, tmp_path / "user")
    setter = Setter(qtbot, home, theme)
    yield setter
    if setter.controller:
        setter.controller.close()

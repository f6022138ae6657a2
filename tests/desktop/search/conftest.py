import pytest

from wherewasi.config import load_settings
from wherewasi_desktop.search.controller import SearchController
from wherewasi_desktop.search.open_request import OpenRequest


class Searcher:
    """Someone at the search window, over a real journal."""

    def __init__(self, qtbot, home, theme, clock):
        self._qtbot, self._home, self._theme, self._clock = qtbot, home, theme, clock
        self.controller = None

    def open(self, embeddings='provider = "off"', **opening):
        self._home.config_dir.mkdir(exist_ok=True)
        self._home.config_file.write_text(f"[embeddings]\n{embeddings}\n")
        self.controller = SearchController(
            self._home, load_settings(self._home.config_file), self._theme, self._clock
        )
        self.window = self.controller.window
        self._qtbot.addWidget(self.window)
        self.controller.open(OpenRequest(**opening))
        return self.window

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)

    def settle(self):
        self.until(lambda: self.controller.is_settled)

    def type(self, text):
        self._qtbot.keyClicks(self.window.field, text)

    def ask(self, text):
        self.window.field.setText(text)
        self.settle()

    def press(self, *keys):
        for key in keys:
            self._qtbot.keyClick(self.window.focusWidget(), key)

    def read(self):
        """The entry's text, once all of it is there."""
        self.until(lambda: self.window.is_reading and not self.window.reader.is_loading)
        return self.window.reader.toPlainText()

    @property
    def found(self):
        return [hit.text for hit in self.window.list.hits]


@pytest.fixture
def searcher(qtbot, home, theme, clock):
    searcher = Searcher(qtbot, home, theme, clock)
    yield searcher
    if searcher.controller:
        searcher.controller.close()

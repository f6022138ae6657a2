import pytest

from wherewasi.config import load_settings
from wherewasi_desktop.search.controller import Searching
from wherewasi_desktop.search.open_request import Opening


class Searcher:
    """Someone at the search window, over a real journal."""

    def __init__(self, qtbot, home, look, clock):
        self._qtbot, self._home, self._look, self._clock = qtbot, home, look, clock
        self.searching = None

    def open(self, embeddings='provider = "off"', **opening):
        self._home.config_dir.mkdir(exist_ok=True)
        self._home.config_file.write_text(f"[embeddings]\n{embeddings}\n")
        self.searching = Searching(self._home, load_settings(self._home.config_file), self._look, self._clock)
        self.window = self.searching.window
        self._qtbot.addWidget(self.window)
        self.searching.open(Opening(**opening))
        return self.window

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)

    def settle(self):
        self.until(lambda: self.searching.is_settled)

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
def searcher(qtbot, home, look, clock):
    searcher = Searcher(qtbot, home, look, clock)
    yield searcher
    if searcher.searching:
        searcher.searching.close()

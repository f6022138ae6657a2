import pytest

from wherewasi.engine import Engine
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.search.controller import SearchController
from wherewasi_desktop.search.open_request import OpenRequest
from wherewasi_desktop.search.queries import SearchQueries
from wherewasi_desktop.search.thread_source import ThreadSource


class Searcher:
    """Someone at the search window, over a real journal."""

    def __init__(self, qtbot, home, theme, clock):
        self._qtbot, self._home, self._theme, self._clock = qtbot, home, theme, clock
        self.controller = None

    def open(self, embeddings='provider = "off"', in_process=True, **opening):
        """With `in_process` the journal is searched here, where a test can hold a search back."""
        self._home.config_dir.mkdir(exist_ok=True)
        self._home.config_file.write_text(
            f'[editor]\ncommand = "true {{file}}"\n[embeddings]\n{embeddings}\n'
        )
        self._engine, self._worker = Engine(self._home, self._clock), WorkerThread("store", pytest.fail)
        self.source = ThreadSource(self._engine, self._worker)
        self.controller = SearchController(self._engine, self.source, self._worker, self._theme)
        if in_process:
            self.controller.make_queries = lambda: SearchQueries(self._home, self._clock)
        self.window = self.controller.window
        self._qtbot.addWidget(self.window)
        self.controller.open(OpenRequest(**opening))
        return self.window

    def close(self):
        for part in (self.controller, self.source, self._worker, self._engine):
            part.close()

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)

    def settle(self):
        self.until(lambda: self.source.threads is not None)
        if self.window.field.text() or not self.source.threads:
            self.until(lambda: self.controller.journal and self.controller.journal.is_settled)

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
        searcher.close()

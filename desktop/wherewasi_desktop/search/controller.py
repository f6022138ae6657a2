"""Runs the switcher: the search window, which opens on the threads and searches the journal as one types."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject, Signal

from wherewasi.capture.take_snapshot import mark_done
from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.places import Place
from wherewasi.model.search_results import Hit
from wherewasi.model.threads import Thread
from wherewasi.threads.places import known_place, place_of_entry
from wherewasi_desktop.card.go_back import GoBackController
from wherewasi_desktop.card.state import ActionFailure
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.search.journal_search import JournalSearch
from wherewasi_desktop.search.open_request import OpenRequest
from wherewasi_desktop.search.remote_queries import RemoteQueries
from wherewasi_desktop.search.thread_source import ThreadSource
from wherewasi_desktop.search.views.window import SearchWindow
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme


class SearchController(QObject):
    card_wanted = Signal(object)
    marked_done = Signal()

    def __init__(self, engine: Engine, source: ThreadSource, git_worker: WorkerThread, theme: Theme) -> None:
        super().__init__()
        self._engine, self._source, self._git_worker = engine, source, git_worker
        self.window, self._corner = SearchWindow(theme), Corner()
        self.going_back = GoBackController(engine, git_worker)
        self.make_queries: Callable[[], RemoteQueries] = partial(RemoteQueries, engine.home)
        self.journal: JournalSearch | None = None
        """It is there from the first key that is typed until the window closes."""
        self._request = OpenRequest()
        self._when_answered: Callable[[], None] | None = None
        source.changed.connect(self._show_threads)
        self.going_back.stopped.connect(self._not_gone_back)
        window = self.window
        window.asked.connect(self._query_changed)
        window.entered.connect(partial(self._once_answered, self._go_to_selected))
        window.picked.connect(self._go_to_selected)
        window.look_wanted.connect(partial(self._once_answered, self._look_at_selected))
        window.done_wanted.connect(self._finish_selected)
        window.dismissed.connect(self._end_search)

    def prepare(self) -> None:
        """Lay the list out ahead of time, so that the hotkey only has to paint it."""
        self.window.conceal(self._engine.settings.presenting)
        self.window.fit()
        self.window.show_threads(self._source.threads or [], self._engine.now())

    def open(self, open_request: OpenRequest) -> None:
        """Asked again with no query or folder, it comes to the front just as it was."""
        window, is_new = self.window, not self.window.isVisible()
        if is_new or open_request.folder:
            self._request = open_request
        if is_new:
            self._end_search()
            window.offer_scope(open_request.project.name if open_request.project else None)
            self.prepare()
            self._corner.show_centred(window)
        else:
            window.present()
        if self.journal and open_request.folder:
            self.journal.start(open_request)
        if open_request.query:
            window.go_back()
            window.field.setText(open_request.query)
        elif not window.is_reading:
            window.field.selectAll()
        window.after_paint(self._refresh)

    def put_away(self) -> None:
        self.window.put_away()
        self._end_search()

    def close(self) -> None:
        self._end_search()
        self.going_back.close()

    def _refresh(self) -> None:
        self._source.read_journal()
        self._source.read_oldest()
        self._source.check_all()
        self._show_threads()

    def _show_threads(self) -> None:
        if (threads := self._source.threads) is None:
            return
        self.window.show_threads(threads, self._engine.now())
        if self.window.isVisible() and not threads:  # the newest entries stand in for them
            self._search()
        self._act_if_answered()

    def _query_changed(self) -> None:
        self._when_answered = None
        if self.window.isVisible() and (self.journal or self.window.field.text().strip()):
            self._search().query_changed()

    def _search(self) -> JournalSearch:
        if self.journal is None:
            self.journal = JournalSearch(
                self.window, self.make_queries(), self._engine.settings, self._engine.now
            )
            self.journal.answered.connect(self._act_if_answered)
            self.journal.start(self._request)
        return self.journal

    def _end_search(self) -> None:
        journal, self.journal, self._when_answered = self.journal, None, None
        if journal:
            journal.close()
        self.window.reset()

    def _once_answered(self, action: Callable[[], None]) -> None:
        """A key straight after typing means the best row for what was typed."""
        self._when_answered = action
        self._act_if_answered()

    def _act_if_answered(self) -> None:
        is_thread = isinstance(self.window.list.selected, Thread)
        is_searching = self.journal is not None and not self.journal.is_answered
        if self._when_answered and self._source.threads is not None and (is_thread or not is_searching):
            action, self._when_answered = self._when_answered, None
            action()

    def _go_to_selected(self) -> None:
        match self.window.list.selected:
            case Thread() as thread:
                self._with_place(thread, self._go_back)
            case Hit() as hit:
                find = partial(place_of_entry, self._engine, hit.id)
                self._git_worker.run(find, partial(self._go_back_or_read, hit), self._show_error)
            case _:
                self.window.unfold()

    def _look_at_selected(self) -> None:
        match self.window.list.selected:
            case Thread() as thread:
                self._with_place(thread, self.card_wanted.emit)
            case Hit() as hit if self.journal:
                self.journal.read(hit)
            case _:
                self.window.unfold()

    def _finish_selected(self) -> None:
        if not isinstance(thread := self.window.list.selected, Thread):
            return

        def finish() -> None:
            is_elsewhere = not thread.place.checkout.id
            mark_done(self._engine, thread.place if is_elsewhere else known_place(self._engine, thread.place))

        def finished(_: None) -> None:
            self.window.footer.warn([f"Done: {thread.place.label}. History can bring its note back."])
            self._source.read_journal()
            self._source.read_oldest()
            self.marked_done.emit()

        self._git_worker.run(finish, finished, self._show_error)

    def _with_place(self, thread: Thread, then: Callable[[Place], object]) -> None:
        self._git_worker.run(partial(known_place, self._engine, thread.place), then, self._show_error)

    def _go_back(self, place: Place) -> None:
        self.going_back.start(place, None, worktree=True)

    def _go_back_or_read(self, hit: Hit, place: Place | None) -> None:
        if place:
            self._go_back(place)
        elif self.journal:
            self.journal.read(hit)

    def _not_gone_back(self, _: Place, failure: ActionFailure) -> None:
        self.window.footer.warn([failure.message, failure.hint])

    def _show_error(self, error: WherewasiError) -> None:
        self.window.footer.warn([error.message, error.hint])

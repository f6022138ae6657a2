"""Searches the journal for the switcher: queries go to worker threads, and only fresh answers show."""

from collections.abc import Callable
from functools import partial

from msgspec import Struct
from PySide6.QtCore import QObject, QSignalBlocker, QTimer, Signal

from wherewasi.config import Settings
from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.places import Project
from wherewasi.model.search_results import Elsewhere, Hit, Results
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.search.open_request import OpenRequest
from wherewasi_desktop.search.reader_lines import ReaderLine
from wherewasi_desktop.search.remote_queries import RemoteQueries
from wherewasi_desktop.search.views.window import SearchWindow
from wherewasi_desktop.widgets.theme import Tone

# A server is paid by the request, and need not see every half-typed word.
_PAUSE_MS = 400
# How long a loaded model may take before keywords answer in its place.
_MODEL_WAIT_MS = 200
_TO_BEGIN = "Leave a note with the capture hotkey, or save a fact with `wherewasi remember`."


class Query(Struct, frozen=True):
    text: str
    project_id: str | None


class JournalSearch(QObject):
    """Each worker thread runs at most one search, and then takes up whatever is in the field by then."""

    answered = Signal()
    """The window shows the answer to what is in its field."""
    _progressed = Signal(str, object, object)

    def __init__(
        self, window: SearchWindow, queries: RemoteQueries, settings: Settings, clock: Callable[[], float]
    ) -> None:
        super().__init__()
        self.window, self.queries, self._now = window, queries, clock
        self._is_local, self._is_off = (settings.embeddings.provider == name for name in ("local", "off"))
        self._has_started = False
        # By whether they search by meaning, which may first have to load or download a model.
        self._workers = {
            False: WorkerThread("keywords", self._show_error),
            True: WorkerThread("meaning", self._show_error),
        }
        self._busy: set[bool] = set()
        self._answered: dict[bool, Query] = {}
        self._shown: Query | None = None
        self._shown_by_meaning: Query | None = None
        self._project: Project | None = None
        self._is_warm = False
        self._meaning_notices: tuple[str, ...] = ()
        self._pause = QTimer(self, singleShot=True, interval=_MODEL_WAIT_MS if self._is_local else _PAUSE_MS)
        self._pause.timeout.connect(self._advance)
        self._progressed.connect(self.window.footer.show_progress)

    @property
    def query(self) -> Query:
        text, is_scoped = self.window.field.text(), self.window.scope.one.isChecked()
        return Query(text.lstrip(), self._project.id if self._project and is_scoped else None)

    @property
    def is_answered(self) -> bool:
        return self._shown == self.query

    @property
    def is_settled(self) -> bool:
        return self._shown == self.query and not self._busy and not self._pause.isActive()

    def start(self, open_request: OpenRequest) -> None:
        """Find which project is meant, and then search. It may be called again for another."""
        self._workers[False].run(
            partial(self.queries.project_for, open_request), self._started, self._not_started
        )

    def query_changed(self) -> None:
        self._answered.clear()
        self._pause.start()
        self._advance()

    def read(self, hit: Hit) -> None:
        opened = partial(self._show_entry, self.query, hit)
        self._workers[False].run(partial(self.queries.read, hit), opened, self._show_unreadable)

    def close(self) -> None:
        self._pause.stop()
        self.queries.close()
        for worker in self._workers.values():
            worker.close()

    def _started(self, project: Project | None) -> None:
        was_chosen = not self._has_started and self.window.scope.has_choice
        self._has_started, self._project = True, project
        if not was_chosen:
            with QSignalBlocker(self.window):  # the user has changed nothing, so an early Enter still counts
                self.window.offer_scope(project.name if project else None)
        self._advance()

    def _not_started(self, error: WherewasiError) -> None:
        self._has_started = True  # so that the next key tries again
        self._show_error(error)

    def _advance(self) -> None:
        query, is_typing = self.query, self._pause.isActive()
        wants_meaning = bool(query.text) and not self._is_off
        # With the model at hand one answer is enough, and a second would make the list flicker.
        if not (wants_meaning and self._is_warm and (is_typing or self._shown == query)):
            self._ask(query, by_meaning=False)
        if wants_meaning and self._shown and (self._is_local or not is_typing):
            self._ask(query, by_meaning=True)

    def _ask(self, query: Query, by_meaning: bool) -> None:
        if self._has_started and by_meaning not in self._busy and self._answered.get(by_meaning) != query:
            self._busy.add(by_meaning)
            find = partial(self.queries.find, query.text, query.project_id, by_meaning)
            take = partial(self._take, query, by_meaning)
            self._workers[by_meaning].run(partial(find, self._progressed.emit), take, take)

    def _take(self, query: Query, by_meaning: bool, reply: Results | WherewasiError) -> None:
        self._search_ended(by_meaning)
        is_first = self._shown is None
        if by_meaning:
            self._note_meaning(reply)
        if query == self.query:
            self._answered[by_meaning] = query
            if by_meaning and isinstance(reply, WherewasiError):
                self._answered.pop(False, None)  # keywords answer again, and carry the notice
            elif by_meaning or self._shown_by_meaning != query:
                self._shown_by_meaning = query if by_meaning else None
                self._show(query, reply)
        if is_first and self._shown and not query.text:
            self._warm_up()
        self._advance()

    def _note_meaning(self, reply: Results | WherewasiError) -> None:
        if isinstance(reply, Results):
            self._is_warm, self._meaning_notices = reply.by_meaning and self._is_local, reply.notices
        else:
            self._is_warm = False
            self._meaning_notices = ("Searched by keyword only.", reply.message, reply.hint)

    def _warm_up(self) -> None:
        def warmed(is_warm: object) -> None:
            self._search_ended(True)
            self._is_warm = is_warm is True
            self._advance()

        self._busy.add(True)
        self._workers[True].run(partial(self.queries.warm_up, self._progressed.emit), warmed, warmed)

    def _search_ended(self, by_meaning: bool) -> None:
        self._busy.discard(by_meaning)
        if by_meaning or not self._busy:
            self.window.footer.show_progress("", 0, 0)

    def _show(self, query: Query, reply: Results | WherewasiError) -> None:
        window, is_same, self._shown = self.window, query == self._shown, query
        if isinstance(reply, WherewasiError):
            self._show_error(reply)
            self.answered.emit()
            return
        if reply.hits:
            window.show_results(reply, self._now(), keep_place=is_same)
        elif reply.elsewhere:
            window.show_nothing(
                Elsewhere.summary(reply.elsewhere), "Nothing here. Tab searches all projects."
            )
        else:
            window.show_nothing(*self._why_empty(query))
        if query.text:
            window.footer.fill(reply)
        else:
            window.footer.say("The newest entries. Type to search." if reply.hits else "Nothing to list.")
        # A missing model stays missing while keywords answer, so its notice does not come and go.
        notices = self._meaning_notices if query.text else ()
        window.footer.warn(list(dict.fromkeys((*reply.notices, *notices))))
        self.answered.emit()

    def _why_empty(self, query: Query) -> tuple[str, str]:
        project = self._project.name if self._project and query.project_id else None
        where, wider = (f" in {project}", "Tab searches all projects. ") if project else ("", "")
        if query.text:
            return (
                f"Nothing found{where}",
                f"{wider}Try other words, a file's name or a time, like “last week”.",
            )
        return f"Nothing saved{where} yet", wider + _TO_BEGIN

    def _show_error(self, error: WherewasiError) -> None:
        self.window.show_nothing(error.message, error.hint, Tone.BAD)
        self.window.footer.say("Nothing was searched.")

    def _show_entry(self, query: Query, hit: Hit, page: tuple[list[ReaderLine], int | None]) -> None:
        if query == self.query:
            self.window.show_entry(hit, self._now(), *page)

    def _show_unreadable(self, error: WherewasiError) -> None:
        is_gone = isinstance(error, NotFoundError)
        gone = "That entry has been forgotten since it was found. Change the search to refresh the list."
        self.window.footer.warn([gone] if is_gone else [error.message, error.hint])

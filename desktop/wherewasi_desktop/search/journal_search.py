"""Runs the search window: queries go to worker threads, and only fresh answers are shown."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSignalBlocker, QTimer, Signal

from wherewasi.config import Settings, load_settings
from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.places import Project
from wherewasi.model.search_results import Hit, Results
from wherewasi.system.home import Home
from wherewasi_desktop.runtime.config_watcher import ConfigWatcher
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.search.open_request import OpenRequest
from wherewasi_desktop.search.views.window import SearchWindow
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme, Tone

if TYPE_CHECKING:
    from wherewasi_desktop.search.entry_lines import EntryPage
    from wherewasi_desktop.search.queries import SearchQueries

# A server is paid by the request, and need not see every half-typed word.
_PAUSE_MS = 400
# How long a loaded model may take before keywords answer in its place.
_MODEL_WAIT_MS = 200
_TO_BEGIN = "Leave a note with the capture hotkey, or save a fact with `wherewasi remember`."


@dataclass(frozen=True)
class Query:
    text: str
    project_id: str | None


class SearchController(QObject):
    """Each worker thread runs at most one search, and then takes up whatever is in the field by then."""

    _progressed = Signal(str, object, object)

    def __init__(
        self, home: Home, settings: Settings, theme: Theme, clock: Callable[[], float] = time.time
    ) -> None:
        super().__init__()
        self._home, self._now, self._settings = home, clock, settings
        self._is_local, self._is_off = (settings.embeddings.provider == name for name in ("local", "off"))
        self.window = SearchWindow(theme)
        self.window.conceal(settings.presenting)
        self._config_watcher = ConfigWatcher(home.config_file)
        self._config_watcher.changed.connect(self._follow_settings)
        self.queries: SearchQueries | None = None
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
        self._is_warm = self._opens_when_answered = False
        self._meaning_notices: tuple[str, ...] = ()
        self._pause = QTimer(self, singleShot=True, interval=_MODEL_WAIT_MS if self._is_local else _PAUSE_MS)
        self._pause.timeout.connect(self._advance)
        self._progressed.connect(self.window.footer.show_progress)
        self.window.asked.connect(self._query_changed)
        self.window.entered.connect(self._enter)
        self.window.picked.connect(self._open_selected)

    @property
    def query(self) -> Query:
        text, is_scoped = self.window.field.text(), self.window.scope.one.isChecked()
        return Query(text.lstrip(), self._project.id if self._project and is_scoped else None)

    @property
    def is_settled(self) -> bool:
        return self._shown == self.query and not self._busy and not self._pause.isActive()

    def open(self, open_request: OpenRequest) -> None:
        """Asked again with no query or folder, it comes to the front just as it was."""
        window, is_new = self.window, not self.window.isVisible()
        if is_new and open_request.project:
            window.offer_scope(open_request.project.name)
        if open_request.query:
            window.go_back()
            window.field.setText(open_request.query)
        elif not window.is_reading:
            window.field.selectAll()
        if is_new:
            Corner().show_centred(window)
        else:
            window.present()
        if is_new or open_request.folder or not self.queries:
            self._workers[False].run(partial(self._start, open_request), self._started)

    def close(self) -> None:
        """Wait for the worker threads. A process that is ending need not."""
        self._pause.stop()
        self._config_watcher.close()
        for worker in self._workers.values():
            worker.close()
        if self.queries:
            self.queries.close()

    def _follow_settings(self) -> None:
        before = self._settings
        settings = load_settings(self._home.config_file).following(before)
        self._settings = settings
        if settings.theme != before.theme:
            self.window.theme.set_mode(settings.theme)
        if settings.presenting != before.presenting:
            self.window.conceal(settings.presenting)

    def _start(self, open_request: OpenRequest) -> "tuple[SearchQueries, Project | None]":
        from wherewasi_desktop.search.queries import SearchQueries  # slow, so the window is up first

        queries = self.queries or SearchQueries(self._home, self._now)
        return queries, queries.project_for(open_request)

    def _started(self, made: "tuple[SearchQueries, Project | None]") -> None:
        was_chosen = not self.queries and self.window.scope.has_choice
        self.queries, self._project = made
        if not was_chosen:
            with QSignalBlocker(self.window):  # the user has changed nothing, so an early Enter still counts
                self.window.offer_scope(self._project.name if self._project else None)
        self._advance()

    def _query_changed(self) -> None:
        self._opens_when_answered = False
        self._answered.clear()
        self._pause.start()
        self._advance()

    def _advance(self) -> None:
        query, is_typing = self.query, self._pause.isActive()
        wants_meaning = bool(query.text) and not self._is_off
        # With the model at hand one answer is enough, and a second would make the list flicker.
        if not (wants_meaning and self._is_warm and (is_typing or self._shown == query)):
            self._ask(query, by_meaning=False)
        if wants_meaning and self._shown and (self._is_local or not is_typing):
            self._ask(query, by_meaning=True)

    def _ask(self, query: Query, by_meaning: bool) -> None:
        if self.queries and by_meaning not in self._busy and self._answered.get(by_meaning) != query:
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

        assert self.queries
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
            return
        if reply.hits:
            window.show_results(reply, self._now(), keep_place=is_same)
        else:
            window.show_nothing(*self._why_empty(query))
        if query.text:
            window.footer.fill(reply)
        else:
            window.footer.say("The newest entries. Type to search." if reply.hits else "Nothing to list.")
        # A missing model stays missing while keywords answer, so its notice does not come and go.
        notices = self._meaning_notices if query.text else ()
        window.footer.warn(list(dict.fromkeys((*reply.notices, *notices))))
        if self._opens_when_answered:
            self._open_selected()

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

    def _enter(self) -> None:
        """Enter straight after typing means the best result for what was typed."""
        self._opens_when_answered = self._shown != self.query
        if not self._opens_when_answered:
            self._open_selected()

    def _open_selected(self) -> None:
        self._opens_when_answered = False
        if self.queries and (hit := self.window.list.selected):
            opened = partial(self._show_entry, self.query, hit)
            self._workers[False].run(partial(self.queries.read, hit), opened, self._show_unreadable)

    def _show_entry(self, query: Query, hit: Hit, page: "EntryPage") -> None:
        if query == self.query:
            self.window.show_entry(hit, self._now(), page.lines, page.target)

    def _show_unreadable(self, error: WherewasiError) -> None:
        is_gone = isinstance(error, NotFoundError)
        gone = "That entry has been forgotten since it was found. Change the search to refresh the list."
        self.window.footer.warn([gone] if is_gone else [error.message, error.hint])

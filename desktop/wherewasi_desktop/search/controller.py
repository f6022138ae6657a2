"""The life of the search window: questions go to the lanes, and only fresh answers come back."""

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
from wherewasi_desktop.runtime.workers import Lane
from wherewasi_desktop.search.open_request import Opening
from wherewasi_desktop.search.views.window import SearchWindow
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Look, Tone

if TYPE_CHECKING:
    from wherewasi_desktop.search.entry_lines import Page
    from wherewasi_desktop.search.queries import Finder

# A server is paid by the request, and need not see every half-typed word.
_PAUSE_MS = 400
# How long a loaded model may take before keywords answer in its place.
_PATIENCE_MS = 200
_TO_BEGIN = "Leave a note with the capture hotkey, or save a fact with `wherewasi remember`."


@dataclass(frozen=True)
class Question:
    text: str
    project_id: str | None


class Searching(QObject):
    """Each lane has at most one search under way, and then takes up whatever is in the field by then."""

    _progressed = Signal(str, object, object)

    def __init__(
        self, home: Home, settings: Settings, look: Look, clock: Callable[[], float] = time.time
    ) -> None:
        super().__init__()
        self._home, self._now, self._settings = home, clock, settings
        self._is_local, self._is_off = (settings.embeddings.provider == name for name in ("local", "off"))
        self.window = SearchWindow(look)
        self.window.conceal(settings.presenting)
        self._config_watcher = ConfigWatcher(home.config_file)
        self._config_watcher.changed.connect(self._follow_settings)
        self.finder: Finder | None = None
        # By whether they search by meaning, which may first have to load or download a model.
        self._lanes = {False: Lane("keywords", self._show_error), True: Lane("meaning", self._show_error)}
        self._busy: set[bool] = set()
        self._answered: dict[bool, Question] = {}
        self._shown: Question | None = None
        self._shown_by_meaning: Question | None = None
        self._project: Project | None = None
        self._is_warm = self._opens_when_answered = False
        self._meaning_notices: tuple[str, ...] = ()
        self._pause = QTimer(self, singleShot=True, interval=_PATIENCE_MS if self._is_local else _PAUSE_MS)
        self._pause.timeout.connect(self._advance)
        self._progressed.connect(self.window.foot.show_progress)
        self.window.asked.connect(self._question_changed)
        self.window.entered.connect(self._enter)
        self.window.picked.connect(self._open_selected)

    @property
    def question(self) -> Question:
        text, is_scoped = self.window.field.text(), self.window.scope.one.isChecked()
        return Question(text.lstrip(), self._project.id if self._project and is_scoped else None)

    @property
    def is_settled(self) -> bool:
        return self._shown == self.question and not self._busy and not self._pause.isActive()

    def open(self, opening: Opening) -> None:
        """Asked again with no query or folder, it comes to the front just as it was."""
        window, is_new = self.window, not self.window.isVisible()
        if is_new and opening.project:
            window.offer_scope(opening.project.name)
        if opening.query:
            window.go_back()
            window.field.setText(opening.query)
        elif not window.is_reading:
            window.field.selectAll()
        if is_new:
            Corner().show_centred(window)
        else:
            window.present()
        if is_new or opening.folder or not self.finder:
            self._lanes[False].run(partial(self._start, opening), self._started)

    def close(self) -> None:
        """Waits for the lanes. A process that is ending need not."""
        self._pause.stop()
        self._config_watcher.close()
        for lane in self._lanes.values():
            lane.close()
        if self.finder:
            self.finder.close()

    def _follow_settings(self) -> None:
        before = self._settings
        settings = load_settings(self._home.config_file).following(before)
        self._settings = settings
        if settings.theme != before.theme:
            self.window.look.set_theme(settings.theme)
        if settings.presenting != before.presenting:
            self.window.conceal(settings.presenting)

    def _start(self, opening: Opening) -> "tuple[Finder, Project | None]":
        from wherewasi_desktop.search.queries import Finder  # the slow import, with the window already up

        finder = self.finder or Finder(self._home, self._now)
        return finder, finder.project_for(opening)

    def _started(self, made: "tuple[Finder, Project | None]") -> None:
        was_chosen = not self.finder and self.window.scope.has_choice
        self.finder, self._project = made
        if not was_chosen:
            with QSignalBlocker(self.window):  # the user has changed nothing, so an early Enter still counts
                self.window.offer_scope(self._project.name if self._project else None)
        self._advance()

    def _question_changed(self) -> None:
        self._opens_when_answered = False
        self._answered.clear()
        self._pause.start()
        self._advance()

    def _advance(self) -> None:
        question, is_typing = self.question, self._pause.isActive()
        wants_meaning = bool(question.text) and not self._is_off
        # With the model at hand one answer is enough, and a second would make the list flicker.
        if not (wants_meaning and self._is_warm and (is_typing or self._shown == question)):
            self._ask(question, by_meaning=False)
        if wants_meaning and self._shown and (self._is_local or not is_typing):
            self._ask(question, by_meaning=True)

    def _ask(self, question: Question, by_meaning: bool) -> None:
        if self.finder and by_meaning not in self._busy and self._answered.get(by_meaning) != question:
            self._busy.add(by_meaning)
            find = partial(self.finder.find, question.text, question.project_id, by_meaning)
            take = partial(self._take, question, by_meaning)
            self._lanes[by_meaning].run(partial(find, self._progressed.emit), take, take)

    def _take(self, question: Question, by_meaning: bool, reply: Results | WherewasiError) -> None:
        self._lane_ended(by_meaning)
        is_first = self._shown is None
        if by_meaning:
            self._note_meaning(reply)
        if question == self.question:
            self._answered[by_meaning] = question
            if by_meaning and isinstance(reply, WherewasiError):
                self._answered.pop(False, None)  # keywords answer again, and carry the notice
            elif by_meaning or self._shown_by_meaning != question:
                self._shown_by_meaning = question if by_meaning else None
                self._show(question, reply)
        if is_first and self._shown and not question.text:
            self._warm_up()
        self._advance()

    def _note_meaning(self, reply: Results | WherewasiError) -> None:
        if isinstance(reply, Results):
            self._is_warm, self._meaning_notices = reply.by_meaning and self._is_local, reply.notices
        else:
            self._is_warm, self._meaning_notices = (
                False,
                ("Searched by keyword only.", reply.message, reply.hint),
            )

    def _warm_up(self) -> None:
        def warmed(is_warm: object) -> None:
            self._lane_ended(True)
            self._is_warm = is_warm is True
            self._advance()

        assert self.finder
        self._busy.add(True)
        self._lanes[True].run(partial(self.finder.warm_up, self._progressed.emit), warmed, warmed)

    def _lane_ended(self, by_meaning: bool) -> None:
        self._busy.discard(by_meaning)
        if by_meaning or not self._busy:
            self.window.foot.show_progress("", 0, 0)

    def _show(self, question: Question, reply: Results | WherewasiError) -> None:
        window, is_same, self._shown = self.window, question == self._shown, question
        if isinstance(reply, WherewasiError):
            self._show_error(reply)
            return
        if reply.hits:
            window.show_results(reply, self._now(), keep_place=is_same)
        else:
            window.show_nothing(*self._why_empty(question))
        if question.text:
            window.foot.fill(reply)
        else:
            window.foot.say("The newest entries. Type to search." if reply.hits else "Nothing to list.")
        # A missing model stays missing while keywords answer, so its notice does not come and go.
        window.foot.warn(list(dict.fromkeys(reply.notices + self._meaning_notices * bool(question.text))))
        if self._opens_when_answered:
            self._open_selected()

    def _why_empty(self, question: Question) -> tuple[str, str]:
        project = self._project.name if self._project and question.project_id else None
        where, wider = (f" in {project}", "Tab searches all projects. ") if project else ("", "")
        if question.text:
            return (
                f"Nothing found{where}",
                f"{wider}Try other words, a file's name or a time, like “last week”.",
            )
        return f"Nothing saved{where} yet", wider + _TO_BEGIN

    def _show_error(self, error: WherewasiError) -> None:
        self.window.show_nothing(error.message, error.hint, Tone.BAD)
        self.window.foot.say("Nothing was searched.")

    def _enter(self) -> None:
        """Enter straight after typing means the best result for what was typed."""
        self._opens_when_answered = self._shown != self.question
        if not self._opens_when_answered:
            self._open_selected()

    def _open_selected(self) -> None:
        self._opens_when_answered = False
        if self.finder and (hit := self.window.list.selected):
            opened = partial(self._show_entry, self.question, hit)
            self._lanes[False].run(partial(self.finder.read, hit), opened, self._show_unreadable)

    def _show_entry(self, question: Question, hit: Hit, page: "Page") -> None:
        if question == self.question:
            self.window.show_entry(hit, self._now(), page.lines, page.target)

    def _show_unreadable(self, error: WherewasiError) -> None:
        is_gone = isinstance(error, NotFoundError)
        gone = "That entry has been forgotten since it was found. Change the search to refresh the list."
        self.window.foot.warn([gone] if is_gone else [error.message, error.hint])

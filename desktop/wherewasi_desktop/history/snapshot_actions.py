"""The chosen snapshot, and what the buttons do: to its note, to itself, and with stand-up notes."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.timeline import Scope
from wherewasi_desktop.history.views.details import SnapshotDetails
from wherewasi_desktop.history.views.rows import Row
from wherewasi_desktop.history.views.window import HistoryWindow
from wherewasi_desktop.runtime.workers import LatestOnly, WorkerThread
from wherewasi_desktop.widgets.theme import Tone

if TYPE_CHECKING:
    from wherewasi_desktop.history.queries import HistoryQueries


class SnapshotActions:
    def __init__(
        self,
        queries: "HistoryQueries",
        reading: WorkerThread,
        writing: WorkerThread,
        window: HistoryWindow,
        wrote: Callable[[], None],
    ) -> None:
        self._queries = queries
        self._reading, self._writing = reading, writing
        self._window = window
        self._wrote = wrote
        self._details = details = window.details
        self._loading: LatestOnly[SnapshotDetails] = LatestOnly(reading, self._show_unreadable)
        self._under_way = 0
        # By snapshot: what was being typed when the user looked at another, or could not be saved.
        self._unsaved: dict[str, tuple[str, str]] = {}
        details.edit.clicked.connect(self._edit)
        details.forget.clicked.connect(self._ask_to_forget)
        details.note_form.accepted.connect(self._save)
        details.forget_form.accepted.connect(self._forget)
        details.move_note.clicked.connect(self._ask_where_to_move)
        details.move_form.accepted.connect(self._move)
        details.bring_back.clicked.connect(self._bring_back)
        details.go_back.clicked.connect(self._go_back)
        for form in details.forms:
            form.cancelled.connect(self._close_form)

    @property
    def is_busy(self) -> bool:
        return self._loading.is_busy or self._under_way > 0

    def show(self, snapshot_id: str) -> None:
        self._loading.run(partial(self._queries.snapshot_details, snapshot_id), self._take)

    def show_none(self, message: str, hint: str, tone: Tone = Tone.TEXT) -> None:
        self._loading.drop()
        self._put_aside()
        self._details.say(message, hint, tone)

    def copy_standup(self, project_id: str | None) -> None:
        def copy(gathered: tuple[str, str]) -> None:
            text, message = gathered
            if text:
                QGuiApplication.clipboard().setText(text)
            self._finish(message)

        self._begin("Gathering stand-up notes…")
        self._writing.run(partial(self._queries.standup, project_id), copy, self._fail)

    def _take(self, snapshot: SnapshotDetails) -> None:
        is_another = not self._details.snapshot or self._details.snapshot.id != snapshot.id
        if is_another:
            self._put_aside()
        self._details.fill(snapshot)
        if is_another and snapshot.id in self._unsaved:
            self._open_note_form(snapshot)

    def _show_unreadable(self, error: WherewasiError) -> None:
        if isinstance(error, NotFoundError):
            self.show_none("This snapshot has been forgotten", "")
        else:
            self.show_none(error.message, error.hint, Tone.BAD)

    def _put_aside(self) -> None:
        if (snapshot := self._details.snapshot) and (typed := self._details.unsaved):
            self._unsaved[snapshot.id] = typed

    def _chosen(self) -> SnapshotDetails | None:
        """None while the pane still shows the row before, which a quick key must not act on."""
        snapshot = self._details.snapshot
        return snapshot if snapshot and snapshot.id == self._window.timeline.key else None

    def _edit(self) -> None:
        if snapshot := self._chosen():
            self._open_note_form(snapshot)
            self._details.note_form.hypothesis.setFocus()

    def _open_note_form(self, snapshot: SnapshotDetails) -> None:
        self._details.note_form.fill(*self._unsaved.pop(snapshot.id, (snapshot.hypothesis, snapshot.next)))
        self._details.show_form(self._details.note_form)

    def _save(self) -> None:
        snapshot, typed = self._details.snapshot, self._details.note_form.typed
        if snapshot is None:
            return

        def refused(error: WherewasiError) -> None:
            self._unsaved[snapshot.id] = typed
            if self._chosen() and self._window.timeline.key == snapshot.id:
                self._edit()
                self._details.note_form.problem.say(f"{error.message} {error.hint}")
                self._finish("")
            else:
                self._fail(error)

        self._close_form()
        if typed != (snapshot.hypothesis, snapshot.next):
            self._begin("Saving…")
            self._writing.run(partial(self._queries.save_note, snapshot.id, *typed), self._finish, refused)

    def _ask_where_to_move(self) -> None:
        if not (snapshot := self._chosen()):
            return

        def offer(rows: list[Row]) -> None:
            self._finish("" if rows else "No other branch has a snapshot. Capture on the one that you mean.")
            if (
                rows
                and (chosen := self._chosen())
                and chosen.id == snapshot.id
                and not self._details.is_editing
            ):
                self._details.move_form.fill(rows)
                self._details.show_form(self._details.move_form)
                self._details.move_form.field.setFocus()

        self._begin("")
        self._reading.run(partial(self._queries.destinations, snapshot.id), offer, self._fail)

    def _move(self) -> None:
        snapshot, to = self._chosen(), self._details.move_form.chosen
        self._close_form()
        if snapshot and to and isinstance(to.key, Scope) and to.key.branch_id:
            self._begin("Moving…")
            move = partial(self._queries.move_note, snapshot.id, to.key.branch_id)
            self._writing.run(move, lambda _: self._finish(f"Moved to {to.title}."), self._fail)

    def _bring_back(self) -> None:
        if snapshot := self._chosen():
            self._window.timeline.setFocus()  # since the button is about to go
            self._begin("Bringing it back…")
            self._writing.run(partial(self._queries.bring_back, snapshot.id), self._finish, self._fail)

    def _go_back(self) -> None:
        if snapshot := self._chosen():
            self._begin("Going back…")
            self._writing.run(partial(self._queries.go_back, snapshot.id), self._finish, self._fail)

    def _ask_to_forget(self) -> None:
        if self._chosen():
            self._details.show_form(self._details.forget_form)
            self._details.forget_form.cancel.setFocus()

    def _forget(self) -> None:
        snapshot = self._chosen()
        self._close_form()
        if snapshot:
            self._begin("Forgetting… The journal is being rewritten without it, which can take some seconds.")
            self._writing.run(partial(self._queries.forget, snapshot.id), self._finish, self._fail)

    def _close_form(self) -> None:
        self._window.timeline.setFocus()
        self._details.show_form(None)

    def _begin(self, doing: str) -> None:
        self._under_way += 1
        self._window.say(doing, Tone.QUIET)

    def _finish(self, message: str, tone: Tone = Tone.TEXT) -> None:
        self._under_way -= 1
        self._window.say(message, tone)
        self._wrote()

    def _fail(self, error: WherewasiError) -> None:
        self._finish(f"{error.message} {error.hint}", Tone.BAD)

    def clear_status(self) -> None:
        """Unless it tells of something that is still going on."""
        if not self._under_way:
            self._window.say(None)

"""The chosen snapshot, and what the buttons do: editing its note, forgetting it, copying stand-up notes."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi_desktop.history.views.details import Sheet
from wherewasi_desktop.history.views.window import HistoryWindow
from wherewasi_desktop.runtime.latest_only import Chore
from wherewasi_desktop.runtime.workers import Lane
from wherewasi_desktop.widgets.theme import Tone

if TYPE_CHECKING:
    from wherewasi_desktop.history.queries import Librarian


class Acting:
    def __init__(
        self,
        librarian: "Librarian",
        reading: Lane,
        writing: Lane,
        window: HistoryWindow,
        wrote: Callable[[], None],
    ) -> None:
        self._librarian, self._writing, self._window, self._wrote = librarian, writing, window, wrote
        self._details = details = window.details
        self._chore: Chore[Sheet] = Chore(reading, self._show_unreadable)
        self._under_way = 0
        # By snapshot: what was being typed when the user looked at another, or could not be saved.
        self._unsaved: dict[str, tuple[str, str]] = {}
        details.edit.clicked.connect(self._edit)
        details.forget.clicked.connect(self._ask_to_forget)
        details.note_form.accepted.connect(self._save)
        details.forget_form.accepted.connect(self._forget)
        for form in (details.note_form, details.forget_form):
            form.cancelled.connect(self._close_form)

    @property
    def is_busy(self) -> bool:
        return self._chore.is_busy or self._under_way > 0

    def show(self, snapshot_id: str) -> None:
        self._chore.run(partial(self._librarian.sheet, snapshot_id), self._take)

    def show_none(self, message: str, hint: str, tone: Tone = Tone.TEXT) -> None:
        self._chore.drop()
        self._put_aside()
        self._details.say(message, hint, tone)

    def copy_standup(self, project_id: str | None) -> None:
        def copy(gathered: tuple[str, str]) -> None:
            text, said = gathered
            if text:
                QGuiApplication.clipboard().setText(text)
            self._finish(said)

        self._begin("Gathering stand-up notes…")
        self._writing.run(partial(self._librarian.standup, project_id), copy, self._fail)

    def _take(self, sheet: Sheet) -> None:
        is_another = not self._details.sheet or self._details.sheet.id != sheet.id
        if is_another:
            self._put_aside()
        self._details.fill(sheet)
        if is_another and sheet.id in self._unsaved:
            self._open_note_form(sheet)

    def _show_unreadable(self, error: WherewasiError) -> None:
        if isinstance(error, NotFoundError):
            self.show_none("This snapshot has been forgotten", "")
        else:
            self.show_none(error.message, error.hint, Tone.BAD)

    def _put_aside(self) -> None:
        if (sheet := self._details.sheet) and (typed := self._details.unsaved):
            self._unsaved[sheet.id] = typed

    def _chosen(self) -> Sheet | None:
        """None while the pane still shows the row before, which a quick key must not act on."""
        sheet = self._details.sheet
        return sheet if sheet and sheet.id == self._window.timeline.key else None

    def _edit(self) -> None:
        if sheet := self._chosen():
            self._open_note_form(sheet)
            self._details.note_form.hypothesis.setFocus()

    def _open_note_form(self, sheet: Sheet) -> None:
        self._details.note_form.fill(*self._unsaved.pop(sheet.id, (sheet.hypothesis, sheet.next)))
        self._details.show_form(self._details.note_form)

    def _save(self) -> None:
        sheet, typed = self._details.sheet, self._details.note_form.typed
        if sheet is None:
            return

        def refused(error: WherewasiError) -> None:
            self._unsaved[sheet.id] = typed
            if self._chosen() and self._window.timeline.key == sheet.id:
                self._edit()
                self._details.note_form.problem.say(f"{error.message} {error.hint}")
                self._finish("")
            else:
                self._fail(error)

        self._close_form()
        if typed != (sheet.hypothesis, sheet.next):
            self._begin("Saving…")
            self._writing.run(partial(self._librarian.save_note, sheet.id, *typed), self._finish, refused)

    def _ask_to_forget(self) -> None:
        if self._chosen():
            self._details.show_form(self._details.forget_form)
            self._details.forget_form.cancel.setFocus()

    def _forget(self) -> None:
        sheet = self._chosen()
        self._close_form()
        if sheet:
            self._begin("Forgetting… The journal is being rewritten without it, which can take some seconds.")
            self._writing.run(partial(self._librarian.forget, sheet.id), self._finish, self._fail)

    def _close_form(self) -> None:
        self._window.timeline.setFocus()
        self._details.show_form(None)

    def _begin(self, doing: str) -> None:
        self._under_way += 1
        self._window.say(doing, Tone.QUIET)

    def _finish(self, said: str, tone: Tone = Tone.TEXT) -> None:
        self._under_way -= 1
        self._window.say(said, tone)
        self._wrote()

    def _fail(self, error: WherewasiError) -> None:
        self._finish(f"{error.message} {error.hint}", Tone.BAD)

    def clear_status(self) -> None:
        """Unless it tells of something that is still going on."""
        if not self._under_way:
            self._window.say(None)

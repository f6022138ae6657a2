"""One snapshot: its note, what can be done with it, its files and its diff."""

from collections.abc import Sequence

from msgspec import Struct
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from wherewasi_desktop.history.views.forms import ForgetForm, Form, NoteForm
from wherewasi_desktop.history.views.move_form import MoveForm
from wherewasi_desktop.search.reader_lines import ReaderLine
from wherewasi_desktop.search.views.reader import Reader
from wherewasi_desktop.widgets.controls import Button, column, row
from wherewasi_desktop.widgets.floating_window import PADDING
from wherewasi_desktop.widgets.text import EmptyState, Text
from wherewasi_desktop.widgets.theme import Theme, Tone


class SnapshotDetails(Struct, frozen=True):
    id: str
    when: str
    title: str
    hypothesis: str
    next: str
    lines: Sequence[ReaderLine]
    is_live: bool
    """Whether its note is the headline of its branch."""
    has_changes: bool

    @property
    def has_note(self) -> bool:
        return bool(self.hypothesis or self.next)


class Details(QWidget):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
        self.snapshot: SnapshotDetails | None = None
        self.blank, self._page, self.reader = EmptyState(theme), QWidget(), Reader(theme)
        self.note_form, self.forget_form, self.move_form = NoteForm(theme), ForgetForm(theme), MoveForm(theme)
        self.forms = (self.note_form, self.move_form, self.forget_form)
        self.reader.setAccessibleName("The snapshot's files and diff")
        self._when = Text(theme, theme.small, Tone.QUIET, elide=Qt.TextElideMode.ElideRight)
        self._note, top = self._make_note(theme), QWidget()
        self.restore = Button(theme, "Restore files")
        self.go_back = Button(theme, "Take me back")
        self.go_back.setAccessibleName("Take me back to this snapshot's branch")
        first_line = row(self._when, self.restore, self.go_back, fill=self._when)
        first_line.addStrut(self.restore.sizeHint().height())
        parts = column(top, first_line, gap=2, margins=(PADDING, 6, PADDING - 6, 0))
        for part in (self._note, *self.forms):
            parts.addWidget(part)
        column(self._page, top, self.reader, fill=self.reader)
        column(self, self._page, self.blank)
        self.say("")

    @property
    def is_editing(self) -> bool:
        return not self.note_form.isHidden()

    @property
    def unsaved(self) -> tuple[str, str] | None:
        """What is in the note's fields, if that is not what is stored."""
        snapshot, typed = self.snapshot, self.note_form.typed
        return (
            typed if snapshot and self.is_editing and typed != (snapshot.hypothesis, snapshot.next) else None
        )

    def fill(self, snapshot: SnapshotDetails) -> None:
        """The same snapshot again leaves the user's place in it, and what they are typing."""
        before, self.snapshot = self.snapshot, snapshot
        self._when.say(snapshot.when)
        self.title.say(snapshot.title, Tone.TEXT if snapshot.hypothesis else Tone.QUIET)
        self._next_label.say("Next" if snapshot.next else None)
        self.next.say(snapshot.next)
        self.edit.setText("Edit note" if snapshot.has_note else "Add a note")
        self.restore.setVisible(snapshot.has_changes)
        self.move_note.setVisible(snapshot.has_note)
        self.bring_back.setVisible(snapshot.has_note and not snapshot.is_live)
        if not before or before.id != snapshot.id:
            self.show_form(None)
        if not before or before.lines != snapshot.lines:
            self.reader.fill(snapshot.lines, None)
        self.blank.hide()
        self._page.show()

    def say(self, message: str, hint: str = "", tone: Tone = Tone.TEXT) -> None:
        """In place of a snapshot."""
        self.snapshot = None
        self.show_form(None)
        self.reader.fill((), None)
        self.blank.say(message, hint, tone)
        self._page.hide()
        self.blank.show()

    def show_form(self, form: Form | None) -> None:
        for each in self.forms:
            each.setVisible(each is form)
        self._note.setVisible(form is not self.note_form)
        self._buttons.setVisible(form is None)

    def _make_note(self, theme: Theme) -> QWidget:
        note, self._buttons = QWidget(), QWidget()
        self.title = Text(theme, theme.title, lines=4)
        self._next_label, self.next = Text(theme, theme.strong, Tone.QUIET), Text(theme, theme.body, lines=3)
        self.edit, self.forget = Button(theme, "Edit note"), Button(theme, "Forget…")
        self.move_note, self.bring_back = Button(theme, "Move…"), Button(theme, "Bring back")
        self.move_note.setAccessibleName("Move this note to another branch")
        self.bring_back.setAccessibleName("Bring back this note as the headline")
        self._buttons.setLayout(row(self.edit, self.move_note, self.bring_back, self.forget, None, gap=2))
        step = row(self._next_label, self.next, fill=self.next)
        step.setAlignment(self._next_label, Qt.AlignmentFlag.AlignTop)
        column(note, self.title, step, self._buttons, gap=6)
        return note

"""Keeping the window's fields and config.toml in step, in both directions."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtCore import QObject, Signal

from wherewasi.config.credentials.lookup import checked_name
from wherewasi.config.pending_changes import Editing
from wherewasi.config.settings import READERS
from wherewasi.config.toml_values import Amendment, Value
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import counted
from wherewasi.system.home import Home
from wherewasi_desktop.settings.views.fields import Field
from wherewasi_desktop.settings.views.window import SettingsWindow
from wherewasi_desktop.widgets.text import short_path
from wherewasi_desktop.widgets.theme import Tone

Objection = Callable[[str, Value | Amendment], str | None]
"""Why a value that its reader accepts still cannot be used, given its key."""


class Form(QObject):
    shown = Signal()

    def __init__(self, home: Home, window: SettingsWindow) -> None:
        super().__init__()
        self._file, self._window, self.editing = home.config_file, window, Editing(home)
        self.objections: list[Objection] = [object_to_key_name]
        self._mistakes: dict[Field, str] = {}
        self._was_warned = False
        for field in window.fields:
            field.edited.connect(partial(self._change, field))
            field.abandoned.connect(partial(self._abandon, field))
        window.discard.clicked.connect(self._discard)

    def start(self) -> None:
        self._show()
        for field in self._window.fields:
            if field.input and (typed := self.editing.typed.get(field.key)) is not None:
                field.input.show_text(typed, is_unfinished=True)
                field.finish()

    def follow_file(self) -> None:
        before = {field: self.editing.value(field.key) for field in self._mistakes}
        self.editing.refresh()
        for field, value in before.items():
            if value != self.editing.value(field.key):  # the file has the later word
                del self._mistakes[field]
                field.accept()
        self._show()

    def retry(self) -> None:
        """A file that becomes writable, or a disk that has room again, raises no event."""
        if self.editing.unsaved:
            self.editing.refresh()
            if not self.editing.unsaved:
                self._show()

    def finish(self, more: Mapping[str, str]) -> bool:
        """Saves what was being typed, and keeps the rest for next time. False, once, if it can do neither."""
        typed = dict(more)
        for field in self._window.fields:
            field.finish()
            # What was refused as a key's name may be the key.
            if field.unfinished and not field.key.endswith(".key"):
                typed[field.key] = field.unfinished
        if self.editing.keep(typed) or self._was_warned:
            return True
        self._was_warned = True
        self._window.status_line.tell(
            "Your changes can be neither saved nor kept. Close again to lose them.", Tone.BAD
        )
        return False

    def _change(self, field: Field, change: Value | Amendment) -> None:
        self._mistakes.pop(field, None)
        try:
            if not isinstance(change, Amendment):
                READERS[field.key](change)
            if objection := next(filter(None, (each(field.key, change) for each in self.objections)), None):
                self._mistakes[field] = objection
            else:
                self.editing.change(field.key, change)
                field.accept()
        except ValueError as error:
            self._mistakes[field] = f"Not saved: it {str(error).removesuffix(', without quotes')}."
        self._show()

    def _abandon(self, field: Field) -> None:
        self._mistakes.pop(field, None)
        self._show()

    def _discard(self) -> None:
        self._window.navigation.setFocus()
        self.editing.discard()
        self._show()

    def _show(self) -> None:
        editing, told = self.editing, set()
        in_file = {each.key: f"{self._brief(each.message)} {each.hint}" for each in editing.settings.problems}
        for field in self._window.fields:
            field.show_value(editing.value(field.key))
            problem = "" if field.key in told else in_file.get(field.key, "")
            field.object_to(mistake := self._mistakes.get(field, problem))
            if field.key in editing.unsaved and field.key not in told and not mistake:
                field.message.tell("Not saved yet.", Tone.CAUTION)
            told.add(field.key)
        self._window.theme.set_mode(str(editing.value("appearance.theme")))
        self._show_problems([text for key, text in in_file.items() if key not in told])
        self.shown.emit()
        self._window.flag_mistakes()

    def _show_problems(self, problems: list[str]) -> None:
        status_line, failure = self._window.status_line, self.editing.failure
        self._window.discard.setVisible(failure is not None)
        if failure:
            waiting = counted(len(self.editing.unsaved), "change is", "changes are")
            status_line.tell(
                f"{self._brief(failure.message)} {waiting} kept until that is put right.", Tone.BAD
            )
        elif problems:
            status_line.tell(problems[0], Tone.BAD)
        else:
            status_line.tell(f"Changes apply at once, and are saved in {short_path(self._file)}")

    def _brief(self, message: str) -> str:
        return message.replace(str(self._file), self._file.name)


def object_to_key_name(key: str, name: Value | Amendment) -> str | None:
    try:
        if key.endswith(".key") and name:
            checked_name(str(name))
    except WherewasiError as error:
        return f"Not saved. {error.message} The key itself goes under Keys."
    return None

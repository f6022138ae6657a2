"""A row for each kind of setting. It shows the value that it is given, and says what the user made of it."""

import math
from collections.abc import Mapping
from contextlib import suppress

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QWidget

from wherewasi.config.toml_values import Amendment, Value
from wherewasi.model.text import MINUTE, duration
from wherewasi_desktop.widgets.form_rows import Row
from wherewasi_desktop.widgets.inputs import Choice, LineEdit, Switch
from wherewasi_desktop.widgets.text import Text
from wherewasi_desktop.widgets.theme import Theme, Tone

WIDE = 17


class Field(Row):
    edited = Signal(object)
    """With a value, or an `Amendment`."""
    abandoned = Signal()

    input: LineEdit | None = None

    def __init__(self, theme: Theme, key: str, title: str, about: str, *controls: QWidget) -> None:
        super().__init__(theme, title, about, *controls)
        self.key = key

    @property
    def unfinished(self) -> str | None:
        """What was typed, and has not been accepted."""
        return self.input.text() if self.input and self.input.isModified() else None

    def show_value(self, value: Value) -> None:
        raise NotImplementedError

    def accept(self) -> None:
        if self.input:
            self.input.setModified(False)

    def finish(self) -> None:
        """As the user leaves it. Most kinds have nothing left to say by then."""

    def object_to(self, mistake: str) -> None:
        self.message.tell(mistake, Tone.BAD)
        if self.input:
            self.input.is_wrong = bool(mistake)
            self.input.setAccessibleDescription(mistake or self.about.text())
            self.input.update()


class TextField(Field):
    input: LineEdit

    def __init__(
        self, theme: Theme, key: str, title: str, about: str = "", example: str = "", ems: float = WIDE
    ) -> None:
        super().__init__(theme, key, title, about, line := LineEdit(theme, title, example, ems))
        self.input = line
        line.editingFinished.connect(self.finish)
        line.abandoned.connect(self.abandoned)

    def show_value(self, value: Value) -> None:
        if self.unfinished is None:
            self.input.show_text(str(value))

    def finish(self) -> None:
        if self.unfinished is not None:
            self.edited.emit(self._read(self.input.text().strip()))

    def _read(self, text: str) -> Value:
        return text


class NumberField(TextField):
    def __init__(self, theme: Theme, key: str, title: str, about: str, unit: str = "seconds") -> None:
        super().__init__(theme, key, title, about, ems=5.5)
        self._unit = unit
        self._in_words = Text(theme, theme.small, Tone.QUIET, elide=Qt.TextElideMode.ElideRight)
        self._in_words.setFixedWidth(round(8.5 * theme.em))
        self.input.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.input.setAccessibleName(f"{title}, in {unit}")
        self.line.addWidget(self._in_words)

    def show_value(self, value: Value) -> None:
        super().show_value(value)
        is_long = self._unit == "seconds" and isinstance(value, int | float) and value >= MINUTE
        self._in_words.say(f"seconds · {duration(float(str(value)))}" if is_long else self._unit)

    def _read(self, text: str) -> Value:
        """What is no number goes on as text, for the setting's reader to refuse."""
        with suppress(ValueError):
            if math.isfinite(number := float(text)):
                return int(number) if number.is_integer() and abs(number) < 2**53 else number
        return text


class DeliberateField(NumberField):
    """Only Enter applies it, for a number that does harm while it is half typed."""

    def __init__(self, theme: Theme, key: str, title: str, about: str, unit: str) -> None:
        super().__init__(theme, key, title, about, unit)
        self.input.returnPressed.connect(lambda: NumberField.finish(self))
        self.input.textEdited.connect(self.finish)

    def object_to(self, mistake: str) -> None:
        super().object_to(mistake)
        self.finish()

    def finish(self) -> None:
        if self.unfinished is not None and not self.input.is_wrong:
            self.message.tell("Press Enter to apply it.", Tone.CAUTION)


class FlagField(Field):
    def __init__(self, theme: Theme, key: str, title: str, about: str = "") -> None:
        super().__init__(theme, key, title, about, switch := Switch(theme, title))
        self.switch = switch
        switch.clicked.connect(self._switched)

    def show_value(self, value: Value) -> None:
        self.switch.setChecked(bool(value))

    def _switched(self) -> None:
        self.edited.emit(self.switch.isChecked())


class MemberField(FlagField):
    """Whether one name is in a list."""

    def __init__(self, theme: Theme, key: str, name: str, title: str, about: str) -> None:
        super().__init__(theme, key, title, about)
        self._name = name

    def show_value(self, value: Value) -> None:
        self.switch.setChecked(isinstance(value, list) and self._name in value)

    def _switched(self) -> None:
        names = (self._name,)
        self.edited.emit(Amendment(added=names) if self.switch.isChecked() else Amendment(removed=names))


class ChoiceField(Field):
    def __init__(self, theme: Theme, key: str, title: str, about: str, labels: Mapping[str, str]) -> None:
        super().__init__(theme, key, title, about, choice := Choice(theme, title, labels))
        self.choice = choice
        choice.chosen.connect(self.edited.emit)

    def show_value(self, value: Value) -> None:
        self.choice.show_value(str(value))

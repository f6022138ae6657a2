"""Lists whose items can be removed, and the settings that are lists."""

import re
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QLineEdit, QWidget

from wherewasi.config.toml_values import Amendment, Value
from wherewasi.model.text import one_line
from wherewasi_desktop.settings.views.fields import Field
from wherewasi_desktop.widgets.controls import Button, CloseButton, Well, column, row
from wherewasi_desktop.widgets.inputs import LineEdit
from wherewasi_desktop.widgets.text import Text, short_path
from wherewasi_desktop.widgets.theme import Theme, Tone

_HOST = re.compile(r"(?:[a-z][a-z0-9+.-]*:/+)?(?:[^/?#]*@)?(\[[^\]]*\]|[\w.-]*)", re.I)
_PATH_STARTS = ("/", "~", ".")


class EditableItem(Struct, frozen=True):
    id: str
    title: str
    detail: str = ""
    is_removable: bool = True


class EditableList(QWidget):
    removal_wanted = Signal(str)

    def __init__(self, theme: Theme, verb: str, after: QWidget, is_verb_shown: bool = False) -> None:
        """`after` gets the keyboard when the item that had it goes."""
        super().__init__()
        self._theme, self._verb, self._after = theme, verb, after
        self._is_verb_shown = is_verb_shown
        self.items: list[EditableItem] = []
        self._lines = column(self, gap=4)
        self.hide()

    def fill(self, items: Sequence[EditableItem]) -> None:
        if list(items) == self.items:
            return
        if (focused := self.window().focusWidget()) and self.isAncestorOf(focused):
            self._after.setFocus()
        while (old := self._lines.takeAt(0)) and (line := old.widget()):
            line.hide()
            line.deleteLater()
        self.items = list(items)
        for item in items:
            self._lines.addWidget(line := self._line(item))
            line.show()
        self.setVisible(bool(items))

    def _line(self, item: EditableItem) -> QWidget:
        theme, middle, line = self._theme, Qt.TextElideMode.ElideMiddle, Well(self._theme)
        title = Text(theme, theme.body, text=one_line(item.title), elide=middle)
        detail = Text(theme, theme.small, Tone.QUIET, one_line(item.detail), elide=middle)
        line.setLayout(parts := row(title, detail, None, gap=10, margins=(10, 0, 4, 0)))
        line.setFixedHeight(title.sizeHint().height() + theme.em * (2 if self._is_verb_shown else 1))
        if item.is_removable:
            parts.addWidget(remove := self._remover(f"{self._verb} {title.text()}"))
            remove.clicked.connect(lambda: self.removal_wanted.emit(item.id))
        return line

    def _remover(self, name: str) -> Button:
        button = Button(self._theme, self._verb) if self._is_verb_shown else CloseButton(self._theme, name)
        button.setAccessibleName(name)
        button.setToolTip("" if self._is_verb_shown else self._verb)
        return button


class ListField(Field):
    input: LineEdit

    def __init__(self, theme: Theme, key: str, title: str, about: str, example: str) -> None:
        super().__init__(theme, key, title, about)
        self.input, self.add = LineEdit(theme, f"Add to {title}", example), Button(theme, "Add")
        self.add.setAccessibleName(f"Add it to {title}")
        self.items, self.adding = EditableList(theme, "Remove", self.input), row(self.input, self.add, gap=4)
        self.lines.insertWidget(1, self.items)
        self.lines.insertLayout(2, self.adding)
        self._is_adding = False
        self.items.removal_wanted.connect(lambda name: self.edited.emit(Amendment(removed=(name,))))
        self.input.returnPressed.connect(self._add)
        self.input.abandoned.connect(self.abandoned)
        self.add.clicked.connect(self._add)

    def show_value(self, value: Value) -> None:
        self.items.fill([self._item(each) for each in value] if isinstance(value, list) else [])

    def accept(self) -> None:
        if self._is_adding:
            self.input.show_text("")

    def _add(self) -> None:
        if text := self.input.text().strip():
            self._is_adding = True
            self.edited.emit(Amendment(added=(self._as_stored(text),)))
            self._is_adding = False

    def _as_stored(self, text: str) -> str:
        return text.lower()

    def _item(self, text: str) -> EditableItem:
        return EditableItem(text, text)


class CalendarField(ListField):
    """Whoever has a calendar's address can read it, so no more than its host is ever on screen."""

    def __init__(self, theme: Theme, key: str, title: str, about: str, example: str) -> None:
        super().__init__(theme, key, title, about, example)
        self.browse = Button(theme, "Choose a file…")
        self.adding.addWidget(self.browse)
        self.input.textChanged.connect(self._conceal)

    def add_file(self, path: str) -> None:
        self.edited.emit(Amendment(added=(path,)))

    def _conceal(self, text: str) -> None:
        is_address = "/" in text and not text.strip().startswith(_PATH_STARTS)
        self.input.setEchoMode(QLineEdit.EchoMode.Password if is_address else QLineEdit.EchoMode.Normal)

    def _as_stored(self, text: str) -> str:
        return text

    def _item(self, text: str) -> EditableItem:
        if text.startswith(_PATH_STARTS) or not re.search(r"[/?@:]", text):
            return EditableItem(text, Path(text).name or text, short_path(Path(text).parent))
        found = _HOST.match(text)
        return EditableItem(text, (found and found[1]) or "An address", "the rest of the address is hidden")

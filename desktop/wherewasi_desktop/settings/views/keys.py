"""The panel of keys. It takes one, and never shows one."""

from PySide6.QtWidgets import QLineEdit

from wherewasi_desktop.settings.views.fields import ChoiceField
from wherewasi_desktop.settings.views.lists import EditableList
from wherewasi_desktop.widgets.controls import Button, row
from wherewasi_desktop.widgets.form_rows import Panel, Row
from wherewasi_desktop.widgets.inputs import LineEdit
from wherewasi_desktop.widgets.theme import Theme

_NAMES = "Named github, github-enterprise, gitlab, tavily, brave, openai, ollama, or as you like."
_WHERE = "The file is readable by you alone. Stored keys do not move with this."


class KeysPanel(Panel):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Keys", "None is needed. A key is never shown, nor written to config.toml.")
        self.name = LineEdit(theme, "The key's name", "Name", 10)
        self.secret = LineEdit(theme, "The key", "Paste the key")
        self.secret.setEchoMode(QLineEdit.EchoMode.Password)
        self.store = Button(theme, "Store")
        self.heading, self.adding = Row(theme, "Reading…"), Row(theme, "Add or replace a key", _NAMES)
        self.items = EditableList(theme, "Remove the key", self.name)
        self.heading.lines.insertWidget(1, self.items)
        self.adding.lines.insertLayout(1, row(self.name, self.secret, self.store, gap=6))
        self.group("", self.heading, self.adding)
        places = {"keyring": "System keyring", "file": "A file"}
        self.group("Storage", ChoiceField(theme, "credentials", "Keep keys in", _WHERE, places))
        self.name.returnPressed.connect(self.secret.setFocus)
        self.secret.returnPressed.connect(self.store.click)

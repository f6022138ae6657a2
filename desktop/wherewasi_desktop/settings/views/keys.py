"""The page of keys. It takes one, and never shows one."""

from PySide6.QtWidgets import QLineEdit

from wherewasi_desktop.settings.views.fields import ChoiceField
from wherewasi_desktop.settings.views.lists import Items
from wherewasi_desktop.widgets.controls import Button, row
from wherewasi_desktop.widgets.form_rows import Page, Row
from wherewasi_desktop.widgets.inputs import Line
from wherewasi_desktop.widgets.theme import Look

_NAMES = "Named github, github-enterprise, gitlab, tavily, brave, openai, ollama, or as you like."
_WHERE = "The file is readable by you alone. Stored keys do not move with this."


class KeysPage(Page):
    def __init__(self, look: Look) -> None:
        super().__init__(look, "Keys", "None is needed. A key is never shown, nor written to config.toml.")
        self.name, self.secret = (
            Line(look, "The key's name", "Name", 10),
            Line(look, "The key", "Paste the key"),
        )
        self.secret.setEchoMode(QLineEdit.EchoMode.Password)
        self.store = Button(look, "Store")
        self.heading, self.adding = Row(look, "Reading…"), Row(look, "Add or replace a key", _NAMES)
        self.items = Items(look, "Remove the key", self.name)
        self.heading.lines.insertWidget(1, self.items)
        self.adding.lines.insertLayout(1, row(self.name, self.secret, self.store, gap=6))
        self.group("", self.heading, self.adding)
        places = {"keyring": "System keyring", "file": "A file"}
        self.group("Storage", ChoiceField(look, "credentials", "Keep keys in", _WHERE, places))
        self.name.returnPressed.connect(self.secret.setFocus)
        self.secret.returnPressed.connect(self.store.click)

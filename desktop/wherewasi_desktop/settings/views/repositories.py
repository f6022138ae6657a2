"""The page of watched repositories."""

from wherewasi_desktop.settings.views.lists import Items
from wherewasi_desktop.widgets.controls import Button
from wherewasi_desktop.widgets.form_rows import Page, Row
from wherewasi_desktop.widgets.theme import Look

_ABOUT = "Nothing is written in them, and removing one keeps its history."


class RepositoriesPage(Page):
    def __init__(self, look: Look) -> None:
        super().__init__(look, "Repositories", _ABOUT)
        self.add_folder = Button(look, "Add a folder…", primary=True)
        self.heading = Row(look, "Reading…", "Add a repository, or a folder of them.", self.add_folder)
        self.items = Items(look, "Stop watching", self.add_folder)
        self.heading.lines.addWidget(self.items)
        self.group("", self.heading)

"""The panel of watched repositories."""

from wherewasi_desktop.settings.views.lists import EditableList
from wherewasi_desktop.widgets.controls import Button
from wherewasi_desktop.widgets.form_rows import Panel, Row
from wherewasi_desktop.widgets.theme import Theme

_ABOUT = "Nothing is written in them, and removing one keeps its history."


class RepositoriesPanel(Panel):
    def __init__(self, theme: Theme) -> None:
        super().__init__(theme, "Repositories", _ABOUT)
        self.add_folder = Button(theme, "Add a folder…", primary=True)
        self.heading = Row(theme, "Reading…", "Add a repository, or a folder of them.", self.add_folder)
        self.items = EditableList(theme, "Stop watching", self.add_folder)
        self.heading.lines.addWidget(self.items)
        self.group("", self.heading)

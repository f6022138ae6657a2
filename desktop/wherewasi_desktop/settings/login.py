"""The switch for starting at login."""

from wherewasi.model.errors import WherewasiError
from wherewasi_desktop.platforms.autostart import Autostart
from wherewasi_desktop.settings.views.file_panels import LoginRow


class LoginController:
    def __init__(self, row: LoginRow, autostart: Autostart) -> None:
        self._row, self._autostart = row, autostart
        row.switch.clicked.connect(self._switch)
        if autostart.limit:
            row.switch.setEnabled(False)
            row.about.say(autostart.limit)
        self.read()

    def read(self) -> None:
        self._row.switch.setChecked(self._autostart.is_on())

    def _switch(self) -> None:
        try:
            self._autostart.switch(self._row.switch.isChecked())
            self._row.message.tell("")
        except WherewasiError as error:
            self._row.message.tell_error(error)
        self.read()

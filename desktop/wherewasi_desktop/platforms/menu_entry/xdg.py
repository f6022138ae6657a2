"""The menu entry on Linux. Its name is the windows' app id, by which a Wayland desktop finds their icon."""

import os
from contextlib import suppress
from pathlib import Path

from wherewasi.system.atomic_write import replace_file
from wherewasi.system.files import is_foreign, refuse_foreign
from wherewasi.system.home import Home
from wherewasi_desktop.platforms import WINDOW_CLASS, xdg_entries
from wherewasi_desktop.platforms.menu_entry import holds
from wherewasi_resources import icon_file

_ACTIONS = {"find": "Search", "settings": "Settings"}


class XdgEntry:
    def __init__(self, home: Home) -> None:
        self._home, data = home, xdg_entries.user_folder("XDG_DATA_HOME", ".local/share")
        self.file = data / f"applications/{WINDOW_CLASS}.desktop"
        self._theme = data / "icons/hicolor"
        self._icon = self._theme / f"scalable/apps/{WINDOW_CLASS}.svg"

    def is_there(self) -> bool:
        with xdg_entries.explained(self.file, "menu"):
            return bool(self._own_files())

    def add(self) -> bool:
        with xdg_entries.explained(self.file, "menu"):
            refuse_foreign(self.file, xdg_entries.MARK)
            wanted = {self.file: self._text()}
            if not os.path.lexists(self._icon):  # another is the user's own choice of icon
                wanted[self._icon] = _icon_text()
            stale = {file: text for file, text in wanted.items() if not holds(file, text.encode())}
            for file, text in stale.items():
                replace_file(file, text)
        self._outdate_icon_caches()
        return bool(stale)

    def remove(self) -> None:
        with xdg_entries.explained(self.file, "menu"):
            for file in self._own_files():
                file.unlink()
        self._outdate_icon_caches()

    def _own_files(self) -> list[Path]:
        marks = {self.file: xdg_entries.MARK, self._icon: _icon_text().encode()}
        return [file for file, mark in marks.items() if file.exists() and not is_foreign(file, mark)]

    def _text(self) -> str:
        main = xdg_entries.APPLICATION | {
            "Exec": xdg_entries.exec_value(self._home, "tray"),
            "Icon": WINDOW_CLASS,
            "Categories": "Development;",
            "Keywords": "git;branch;resume;notes;",
            "StartupWMClass": WINDOW_CLASS,
            "Actions": "".join(f"{command};" for command in _ACTIONS),
        }
        actions = [
            (f"Desktop Action {command}", {"Name": name, "Exec": xdg_entries.exec_value(self._home, command)})
            for command, name in _ACTIONS.items()
        ]
        return xdg_entries.entry_text([("Desktop Entry", main), *actions])

    def _outdate_icon_caches(self) -> None:
        """Toolkits look at a theme again only when its top folder is newer than their list of it."""
        with suppress(OSError):
            os.utime(self._theme)


def _icon_text() -> str:
    return icon_file("wherewasi").read_text("utf-8")

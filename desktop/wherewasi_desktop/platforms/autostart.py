"""Starting the tray at login."""

import sys
from typing import Protocol

from wherewasi.errors import UnavailableError
from wherewasi.home import Home


class Autostart(Protocol):
    limit: str | None
    """Why it cannot be switched on here."""

    def is_on(self) -> bool: ...

    def switch(self, on: bool) -> None:
        """Every failure is a `WherewasiError`."""


class NoAutostart:
    _CAUSE = "Starting at login is not available on this system."
    _REMEDY = "Add `wherewasi tray` to its login items yourself."
    limit: str | None = f"{_CAUSE} {_REMEDY}"

    def is_on(self) -> bool:
        return False

    def switch(self, on: bool) -> None:
        if on:
            raise UnavailableError(self._CAUSE, self._REMEDY)


def connect_autostart(home: Home, system: str = sys.platform) -> Autostart:
    if system == "linux" or "bsd" in system:
        from wherewasi_desktop.platforms.xdg_autostart import XdgAutostart

        return XdgAutostart(home)
    return NoAutostart()

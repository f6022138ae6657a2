"""wherewasi's place in the system's menu of applications. Finding and removing it needs no Qt."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Protocol

from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import Home


class MenuEntry(Protocol):
    """A user has one, which starts the home that added it. Every failure is a `WherewasiError`."""

    file: Path

    def is_there(self) -> bool: ...

    def add(self) -> bool:
        """Whether that changed anything."""

    def remove(self) -> None: ...


def connect_menu(home: Home) -> MenuEntry:
    if sys.platform == "darwin":
        from wherewasi_desktop.platforms.menu_entry.applications import SmallApp

        return SmallApp(home)
    if sys.platform == "win32":
        from wherewasi_desktop.platforms.menu_entry.start_menu import Shortcut

        return Shortcut(home)
    from wherewasi_desktop.platforms.menu_entry.xdg import XdgEntry

    return XdgEntry(home)


def holds(file: Path, content: bytes) -> bool:
    return file.is_file() and file.read_bytes() == content


@contextmanager
def changing(file: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        hint = "Make its folder writable, and try again."
        raise UnavailableError(f"Cannot change {file}: {error.strerror}.", hint) from error

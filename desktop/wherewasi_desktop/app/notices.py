"""Tells the user that something is wrong, without nagging."""

import hashlib
import logging
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from wherewasi.model.errors import WherewasiError
from wherewasi.model.health_checks import Check
from wherewasi.model.text import encode
from wherewasi_desktop.widgets.notice import NoticeWindow
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme

_log = logging.getLogger(__name__)


class Notices(QObject):
    changed = Signal()

    def __init__(self, data_dir: Path, theme: Theme, corner: Corner) -> None:
        super().__init__()
        self.window, self._corner = NoticeWindow(theme), corner
        self._record = data_dir / "notices-shown"
        self._shown: set[str] = set()
        self._failure: WherewasiError | None = None

    @property
    def checks(self) -> list[Check]:
        return [Check("saving", False, f"{error.message} {error.hint}")] if (error := self._failure) else []

    def say(self, message: str, hint: str = "") -> None:
        self.window.fill(message, hint)
        self._corner.show(self.window)

    def say_error(self, error: WherewasiError) -> None:
        self.say(error.message, error.hint)

    def say_once_ever(self, message: str, hint: str = "") -> None:
        """Show a notice that no run has shown before, so that a desktop's limit is not told at each login."""
        mark = hashlib.sha256(encode(message)).hexdigest()[:16]
        with suppress(OSError):
            if mark in self._record.read_text("utf-8", "replace"):
                return
        self.say(message, hint)
        with suppress(OSError), self._record.open("a", encoding="utf-8") as record:
            record.write(f"{mark}\n")

    def report_failure(self, error: WherewasiError) -> None:
        """Show a failure of background work, once a run. It marks the icon until a save works."""
        self._failure = error
        if error.message not in self._shown:
            self._shown.add(error.message)
            _log.warning("%s", error.message)
            self.say_error(error)
        self.changed.emit()

    def clear_failure(self) -> None:
        self._failure = None

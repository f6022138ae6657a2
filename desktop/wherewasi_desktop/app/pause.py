"""The pause, which the menu and `wherewasi pause` share through a file."""

from PySide6.QtCore import QObject, Signal

from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import HOUR
from wherewasi.system import pause_file


class Pause(QObject):
    changed = Signal(float)
    """Carries the time that it ends at, or 0."""
    failed = Signal(object)

    def __init__(self, engine: Engine) -> None:
        super().__init__()
        self._engine = engine
        self.until = 0.0
        self._stored: float | None = None

    def is_on(self) -> bool:
        return self.until > self._engine.now()

    def toggle(self) -> None:
        now, wanted = self._engine.now(), not self.is_on()
        self._set(now + HOUR if wanted else 0)
        try:
            pause_file.pause(self._engine.home, now, wanted=wanted)
        except WherewasiError as error:  # it still holds for this run
            self.failed.emit(error)
        self._stored = pause_file.paused_until(self._engine.home, now)

    def read_file(self) -> None:
        stored = pause_file.paused_until(self._engine.home, self._engine.now())
        if stored != self._stored:
            self._stored = stored
            self._set(stored or 0)

    def _set(self, until: float) -> None:
        self.until = until
        self.changed.emit(until)

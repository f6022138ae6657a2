"""Tells the user that work has vanished, and brings it back if they ask."""

from functools import cached_property, partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal

from wherewasi.engine import Engine
from wherewasi.local_history.discards import Discard
from wherewasi.model.text import counted, duration, one_line
from wherewasi_desktop.card.alert_actions import bring_back_work
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.placement import Corner
from wherewasi_desktop.widgets.theme import Theme

if TYPE_CHECKING:
    from wherewasi_desktop.card.views.discard_notice import DiscardWindow


class DiscardNotice(QObject):
    brought_back = Signal(str)
    """Carries what to tell the user."""
    failed = Signal(object)

    def __init__(self, engine: Engine, git_worker: WorkerThread, theme: Theme, corner: Corner) -> None:
        super().__init__()
        self._engine, self._git_worker = engine, git_worker
        self._theme, self._corner = theme, corner
        self._shown: Discard | None = None

    @cached_property
    def window(self) -> "DiscardWindow":
        from wherewasi_desktop.card.views.discard_notice import DiscardWindow  # late, as most days need none

        window = DiscardWindow(self._theme)
        window.accepted.connect(self._bring_back)
        return window

    def show(self, discard: Discard) -> None:
        self._shown, place = discard, discard.place
        age = duration(max(self._engine.now() - discard.saved_at, 1))
        self.window.fill(
            f"Changes to {counted(len(discard.paths), 'file')} were discarded",
            one_line(f"{place.label} · kept as of {age} ago"),
        )
        self._corner.show(self.window)

    def withdraw(self) -> None:
        if self._shown:
            self._shown = None
            self.window.put_away()

    def _bring_back(self) -> None:
        if discard := self._shown:
            self.withdraw()
            bring = partial(bring_back_work, self._engine, discard.place, discard.snapshot_id, discard.paths)
            self._git_worker.run(bring, self.brought_back.emit, self.failed.emit)

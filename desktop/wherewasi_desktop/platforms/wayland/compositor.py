"""What every compositor's back end does alike: reporting the focus, and saying when it cannot."""

import json
import os
from collections.abc import Callable, Iterable
from typing import Any

from PySide6.QtCore import QPointF, QTimer

from wherewasi.editors.app_kinds import Window
from wherewasi.model.health_checks import Check
from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import NO_WINDOW, WINDOW_CLASS, Actions, FocusReporter, StatusChanges

WITHOUT_FOCUS = "so leaving an editor goes unnoticed without a plugin. Commits and branch switches are saved."
# A switch can pass through no window at all, so only staying there counts.
_EMPTY_DESKTOP_MS = 1000


class Compositor(FocusReporter):
    name: str

    def __init__(self, changes: StatusChanges) -> None:
        self.is_connected = False
        self.screen_share: QPointF | None = None
        """The middle of the active window's screen, as a share of the whole desktop's width and height."""
        self._changes = changes
        self._empty = QTimer(singleShot=True, interval=_EMPTY_DESKTOP_MS)
        self._empty.timeout.connect(lambda: self._announce(NO_WINDOW))

    @property
    def status(self) -> Check:
        return Check(
            "focus", self.is_connected, f"From {self.name}." if self.is_connected else self._trouble()
        )

    def follow(self) -> None:
        """Only the tray does. The other processes ask nothing but `activate`."""

    def start(self, on_change: Callable[[Window | None], None]) -> None:
        self._on_change = on_change
        on_change(self._reported)

    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        return dict.fromkeys(actions, "cannot be registered on this desktop")

    def activate(self, title: str) -> None:
        """Gives the keyboard to a window of this process, which may not be on screen yet."""

    def raise_foreign(self, window_id: int) -> None: ...

    def close(self) -> None:
        self._empty.stop()

    def _trouble(self) -> str:
        return (
            f"{self.name} does not answer, {WITHOUT_FOCUS} The tray goes on trying; restart it if this lasts."
        )

    def _set_connected(self, is_connected: bool) -> None:
        """Also after a reload, since the hotkeys must then be bound again."""
        self.is_connected = is_connected
        if not is_connected:
            self._report_nothing()
        self._changes.announce()

    def _report(
        self,
        window_id: int,
        classes: Iterable[str | None],
        title: str | None,
        pid: object,
        fullscreen: object,
    ) -> None:
        self._empty.stop()
        names = tuple(dict.fromkeys(name.lower() for name in classes if name))
        process = pid if isinstance(pid, int) and pid > 0 else None
        is_ours = process == os.getpid() or WINDOW_CLASS in names
        self._announce(None if is_ours else Window(window_id, names, title or "", process, bool(fullscreen)))

    def _report_nothing(self) -> None:
        if self._reported != NO_WINDOW and not self._empty.isActive():
            self._announce(None)
            self._empty.start()

    def _report_described(self, text: str) -> None:
        """As our script inside the compositor describes a window."""
        window: dict[str, Any] | None = json.loads(text)
        if window is None:
            self._report_nothing()
            return
        self.screen_share = QPointF(*(share or 0 for share in window["screen"]))
        self._report(window["id"], window["classes"], window["title"], window["pid"], window["fullscreen"])


class UnknownCompositor(Compositor):
    name = "the compositor"

    def _trouble(self) -> str:
        return f"This compositor does not say what has the focus, {WITHOUT_FOCUS} See `wherewasi setup`."

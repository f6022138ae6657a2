"""Says what the app needs from a desktop, with a protocol for each part, and picks the system."""

import importlib
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol, cast

from msgspec import Struct, field

from wherewasi.editors.app_kinds import Window
from wherewasi.model.health_checks import Check
from wherewasi.model.hotkeys import Hotkey

if TYPE_CHECKING:  # it needs Qt, and this module is read before Qt starts
    from wherewasi_desktop.platforms.windowing import Windowing

WINDOW_CLASS = "wherewasi"
NO_WINDOW = Window(0, ("desktop",), "")
"""What a focus source reports when the bare desktop has the focus."""


class Action(Struct, frozen=True):
    label: str
    """For a desktop's own list of shortcuts."""
    run: Callable[[], None]

    def __call__(self) -> None:
        self.run()


Actions = dict[Hotkey, Action]


class Part(Protocol):
    @property
    def status(self) -> Check: ...


class FocusSource(Part, Protocol):
    def start(self, on_change: Callable[[Window | None], None]) -> None:
        """Reports the active window now, and at each change of window or title. Ours are reported as None."""


class IdleSource(Part, Protocol):
    def seconds(self) -> float | None:
        """Since the last key press or pointer movement."""


class LockSource(Part, Protocol):
    def start(self, shut_out: Callable[[str], None], let_in: Callable[[str], None]) -> None:
        """Each is called with `LOCK` or `SLEEP`."""


class Hotkeys(Protocol):
    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        """Replaces all earlier bindings. Says for each that failed why, to follow the key's name."""


class StatusChanges:
    """A part has come or gone. The app then reads every status again, and binds its hotkeys again."""

    def __init__(self) -> None:
        self.listeners: list[Callable[[], None]] = []

    def announce(self) -> None:
        for listener in self.listeners:
            listener()


class Desktop(Struct, frozen=True):
    focus: FocusSource
    idle: IdleSource
    hotkeys: Hotkeys
    lock: LockSource | None = None
    windowing: "Windowing | None" = None
    changes: StatusChanges = field(default_factory=StatusChanges)
    checks: Callable[[], list[Check]] = list
    """Anything more for `doctor`. One that fails marks the icon, so the user must be able to put it right."""
    close: Callable[[], None] = lambda: None
    outlive_display: Callable[[Callable[[], None]], None] = lambda _: None
    """Where the display can go and come back. It is given what must be done before the tray starts again."""


class FocusReporter:
    """Is the base of each `FocusSource`. It passes a window on only if that differs from the last."""

    _reported: Window | None = None
    _on_change: Callable[[Window | None], None] | None = None

    def _announce(self, window: Window | None) -> None:
        if window != self._reported:
            self._reported = window
            if self._on_change:
                self._on_change(window)


class System(Protocol):
    """Each of the packages `x11`, `wayland`, `macos` and `win32`."""

    def prepare(self) -> None:
        """Before Qt starts, since it aborts where this can explain."""

    def connect_desktop(self) -> Desktop:
        """For the tray, once Qt has started."""

    def connect_windowing(self) -> "Windowing":
        """For a large window's process, once Qt has started."""

    def connect_hotkeys(self) -> Hotkeys | None:
        """For the settings window, to try whether a key is free. None where that cannot be tried."""


def system() -> System:
    """XWayland does not count as X11: it sees only its own windows and keys."""
    unix = "wayland" if os.getenv("WAYLAND_DISPLAY") or not os.getenv("DISPLAY") else "x11"
    name = {"darwin": "macos", "win32": "win32"}.get(sys.platform, unix)
    return cast(System, importlib.import_module(f"{__name__}.{name}"))

"""What the app needs from a desktop: a protocol for each part, and an honest stand-in where it is missing."""

import os
import sys
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from wherewasi.editors.apps import Window
from wherewasi.model.hotkeys import Hotkey

if TYPE_CHECKING:  # it brings in the store, which the search window must not wait for
    from wherewasi.operations.doctor import Check

WINDOW_CLASS = "wherewasi"


class FocusSource(Protocol):
    status: "Check"

    def start(self, on_change: Callable[[Window | None], None]) -> None:
        """Reports the active window now, and at each change of window or title. Ours are reported as None."""


class IdleSource(Protocol):
    status: "Check"

    def seconds(self) -> float | None:
        """Since the last key press or pointer movement."""


class Hotkeys(Protocol):
    def bind(self, actions: dict[Hotkey, Callable[[], None]]) -> dict[Hotkey, str]:
        """Replaces all earlier bindings. Says for each that failed why, to follow the key's name."""


@dataclass(frozen=True)
class Desktop:
    focus: FocusSource
    idle: IdleSource
    hotkeys: Hotkeys
    is_composited: Callable[[], bool] = lambda: True


@dataclass
class Unavailable:
    status: "Check"

    def start(self, on_change: Callable[[Window | None], None]) -> None:
        on_change(None)

    def seconds(self) -> None:
        return None

    def bind(self, actions: dict[Hotkey, Callable[[], None]]) -> dict[Hotkey, str]:
        return dict.fromkeys(actions, "cannot be registered on this desktop")


def is_x11() -> bool:
    """XWayland does not count: it sees only its own windows and keys."""
    return sys.platform == "linux" and bool(os.getenv("DISPLAY")) and not os.getenv("WAYLAND_DISPLAY")


def is_composited_now() -> bool:
    """For a process that has no `Desktop`. Before Qt starts, since it aborts where this explains."""
    if not is_x11():
        return True
    from wherewasi_desktop.platforms.x11_display import has_compositor, open_display

    with closing(open_display()) as display:
        return has_compositor(display)


def connect_hotkeys() -> Hotkeys | None:
    """For a process that has no `Desktop`, to try whether a key is free. None where none can be bound."""
    if not is_x11():
        return None
    from wherewasi_desktop.platforms.x11_connection import Connection
    from wherewasi_desktop.platforms.x11_hotkeys import X11Hotkeys

    return X11Hotkeys(Connection())


def connect_desktop() -> Desktop:
    from wherewasi.operations.doctor import Check

    if is_x11():
        from wherewasi_desktop.platforms import x11

        return x11.connect()
    reason = "This desktop is not X11, so"
    focus = Unavailable(
        Check(
            "focus",
            False,
            f"{reason} leaving an editor goes unnoticed without a plugin; see `wherewasi setup`. "
            "Commits and branch switches are saved.",
        )
    )
    return Desktop(focus, Unavailable(Check("idle", False, f"{reason} idleness goes unnoticed.")), focus)

"""Wayland desktops. Each compositor tells of the focus in its own way, so we probe for the one that runs."""

import os
from typing import TYPE_CHECKING

from wherewasi.model.errors import UnavailableError
from wherewasi_desktop.platforms import Desktop
from wherewasi_desktop.platforms.wayland import find_sockets, restart_on_exit

if TYPE_CHECKING:
    from wherewasi_desktop.platforms.windowing import Windowing


def prepare() -> None:
    restart_on_exit.await_compositor()
    # Many profiles have the last of these, which states no real choice.
    if os.getenv("QT_QPA_PLATFORM") in (None, "", "wayland;xcb"):
        os.environ["QT_QPA_PLATFORM"] = _qt_platform()


def _qt_platform() -> str:
    """Without a rule, a native window takes the keyboard as it appears and cannot place itself."""
    is_native = find_sockets.answers(find_sockets.wayland_socket())
    if not (is_native and find_sockets.tiling_compositor()) and find_sockets.has_xwayland():
        return "xcb"
    if not is_native:
        raise UnavailableError(
            f"No Wayland compositor answers at {find_sockets.wayland_socket()}.",
            "Start it from inside your desktop session.",
        )
    return "wayland"


def connect_desktop() -> Desktop:
    from wherewasi_desktop.platforms.wayland import choose_backends

    return choose_backends.connect_desktop()


def connect_windowing() -> "Windowing":
    from wherewasi_desktop.platforms.wayland import choose_backends

    return choose_backends.connect_windowing()


def connect_hotkeys() -> None:
    """Only the tray asks for keys, and it says how that went."""

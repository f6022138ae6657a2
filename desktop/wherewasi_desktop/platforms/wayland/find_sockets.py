"""Finding the compositor's sockets, with no Qt. A variable can be stale, as in tmux or after a restart."""

import os
import socket
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from wherewasi.model.errors import UnavailableError

SWAY, HYPRLAND = "sway", "Hyprland"
HYPRLAND_EVENTS, HYPRLAND_REQUESTS = ".socket2.sock", ".socket.sock"
_TIMEOUT_SECONDS = 1


def connect(path: Path) -> socket.socket:
    if sys.platform == "win32":
        raise OSError("Windows has no compositor to ask")
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(_TIMEOUT_SECONDS)
        connection.connect(str(path))
    except OSError:
        connection.close()
        raise
    return connection


def answers(path: Path) -> bool:
    try:
        connect(path).close()
    except OSError:
        return False
    return True


def runtime_folder() -> Path:
    return Path(os.getenv("XDG_RUNTIME_DIR") or "/nonexistent")


def wayland_socket() -> Path:
    return runtime_folder() / (os.getenv("WAYLAND_DISPLAY") or "wayland-0")


def sway_socket() -> Path | None:
    named = os.getenv("SWAYSOCK")
    return _first_alive(Path(named), runtime_folder().glob("sway-ipc.*.sock")) if named else None


def hyprland_socket() -> Path | None:
    """The one for events. The one for requests is beside it."""
    if not (named := os.getenv("HYPRLAND_INSTANCE_SIGNATURE")):
        return None
    instances = runtime_folder() / "hypr"
    return _first_alive(instances / named / HYPRLAND_EVENTS, instances.glob(f"*/{HYPRLAND_EVENTS}"))


def tiling_compositor() -> str | None:
    return SWAY if sway_socket() else HYPRLAND if hyprland_socket() else None


def has_xwayland() -> bool:
    from wherewasi_desktop.platforms.x11.display import open_display

    with suppress(UnavailableError):
        if os.getenv("DISPLAY"):
            open_display().close()
            return True
    return False


def _first_alive(named: Path, others: Iterable[Path]) -> Path | None:
    return named if answers(named) else next(filter(answers, sorted(others, reverse=True)), None)

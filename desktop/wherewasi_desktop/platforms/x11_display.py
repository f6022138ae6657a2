"""Opening the X display, with no Qt."""

from typing import Any

from Xlib import X, display, error

from wherewasi.errors import UnavailableError


def open_display() -> Any:
    try:
        return display.Display()
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as failure:
        raise UnavailableError(
            f"Cannot open the X display: {failure}", "Start it from inside your desktop session."
        ) from failure


def has_compositor(opened: Any) -> bool:
    selection = opened.get_atom(f"_NET_WM_CM_S{opened.get_default_screen()}")
    return bool(opened.get_selection_owner(selection) != X.NONE)


def check_display() -> None:
    """Before Qt starts, since it aborts where we would explain."""
    open_display().close()

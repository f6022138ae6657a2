"""Opening the X display, with no Qt."""

from typing import Any

from Xlib import display, error

from wherewasi.model.errors import UnavailableError


def open_display() -> Any:
    try:
        return display.Display()
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as failure:
        raise UnavailableError(
            f"Cannot open the X display: {failure}", "Start it from inside your desktop session."
        ) from failure

"""Opening the X display, with no Qt."""

from typing import Any

from Xlib import display, error, ext

from wherewasi.model.errors import UnavailableError


def open_display() -> Any:
    # Xlib would import a module for each of the server's extensions, and only this one is used.
    ext.__extensions__ = [("MIT-SCREEN-SAVER", "screensaver")]  # type: ignore[attr-defined]
    try:
        return display.Display()
    except (error.DisplayError, error.ConnectionClosedError, OSError, OverflowError) as failure:
        raise UnavailableError(
            f"Cannot open the X display: {failure}", "Start it from inside your desktop session."
        ) from failure

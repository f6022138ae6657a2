"""The core's one way into the desktop package, which it must be able to run without."""

import importlib
from types import ModuleType

from wherewasi.model.errors import UnavailableError


def desktop_module(name: str) -> ModuleType:
    """Import a module of the desktop package by its dotted name within it, such as `app.launch`."""
    try:
        return importlib.import_module(f"wherewasi_desktop.{name}")
    except ImportError as error:
        raise UnavailableError(
            f"Qt cannot load: {error}.",
            "Install that library with your package manager; `make run` does so on Debian and Ubuntu.",
        ) from error

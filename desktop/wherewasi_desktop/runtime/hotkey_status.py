"""Asking the tray, from another process, how its hotkeys fared."""

from wherewasi.engine import Engine
from wherewasi.system.tray_client import STATUS, ask_tray


def refused_hotkeys(engine: Engine) -> set[str] | None:
    """The keys that it asked for in vain. None if no tray is running."""
    if (status := ask_tray(engine.home, STATUS)) is None:
        return None
    failed = [each for each in status["checks"] if each["name"].endswith(" hotkey") and not each["ok"]]
    return {each["detail"].partition(" ")[0] for each in failed}

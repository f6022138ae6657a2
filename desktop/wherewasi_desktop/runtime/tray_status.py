"""Asks the tray, from another process, how its HTTP server and its hotkeys are doing."""

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.system.home import Home
from wherewasi.system.tray_client import STATUS, ask_tray

# A request to the tray, which then does not wait out the pause after a failure.
RETRY_SERVER = "retry-server"


class ServerState(Struct, frozen=True):
    """Holds the server's URL or its problem. With neither, it is off or starting."""

    url: str = ""
    problem: str = ""


def ask_about_server(home: Home, request: str = STATUS) -> ServerState | None:
    """Return the state of the tray's server, or None if no tray is running."""
    reply = ask_tray(home, request)
    return None if reply is None else ServerState(**reply.get("server", {}))


def refused_hotkeys(engine: Engine) -> set[str] | None:
    """Return the hotkeys that the tray could not register, or None if no tray is running."""
    if (status := ask_tray(engine.home, STATUS)) is None:
        return None
    failed = [each for each in status["checks"] if each["name"].endswith(" hotkey") and not each["ok"]]
    return {each["detail"].partition(" ")[0] for each in failed}

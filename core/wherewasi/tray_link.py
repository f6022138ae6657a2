"""Talking to the running tray: one line of JSON each way over an owner-only socket."""

import json
import socket
from typing import Any

from wherewasi.errors import UnavailableError
from wherewasi.home import Home

PING = "ping"
WAKE = "wake"
RELOAD = "reload"
PROMPT = "prompt"
CARD = "card"
STATUS = "status"

_REPLY_SECONDS = 5


def ask_tray(home: Home, request: str, **details: str | None) -> dict[str, Any] | None:
    """The tray's reply, or None if none is running."""
    try:
        with _send(home, request, details) as connection, connection.makefile("rb") as replies:
            reply: dict[str, Any] = json.loads(replies.readline())
    except (FileNotFoundError, ConnectionRefusedError):
        return None
    except (OSError, ValueError) as error:
        raise UnavailableError(
            "The tray is running but does not answer.",
            f"Restart it; {home.log_file} may say why it is stuck.",
        ) from error
    return reply


def is_tray_running(home: Home) -> bool:
    try:
        _send(home, PING, {}).close()
    except OSError:
        return False
    return True


def tell_tray(home: Home, request: str) -> None:
    """Pass on news without waiting. A tray that misses it reads the store when it next starts."""
    try:
        _send(home, request, {}).close()
    except OSError:
        return


def _send(home: Home, request: str, details: dict[str, str | None]) -> socket.socket:
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(_REPLY_SECONDS)
        connection.connect(str(home.socket_file()))
        connection.sendall(json.dumps({"request": request, **details}).encode() + b"\n")
    except BaseException:
        connection.close()
        raise
    return connection

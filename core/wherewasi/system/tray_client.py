"""Talking to the running tray: one line of JSON each way over an owner-only socket, or pipe on Windows."""

import json
import sys
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from typing import Any

from wherewasi.model.errors import UnavailableError
from wherewasi.system.home import Home
from wherewasi.system.local_sockets import Stream, connect, read_line

PING = "ping"
WAKE = "wake"
RELOAD = "reload"
QUIT = "quit"
PROMPT = "prompt"
CARD = "card"
FIND = "find"
HISTORY = "history"
SETTINGS = "settings"
WELCOME = "welcome"
EDITOR = "editor"
STATUS = "status"
AGENTS = "agents"
LIVE = "live"

# The actions of an `EDITOR` request. The plugins send the first two.
REPORT = "report"
FOLDER = "folder"
VIEW = "view"
OPEN = "open"
RAISE = "raise"
WINDOW_AT = "window at"
RAISE_WINDOW = "raise window"

_REPLY_SECONDS = 5
# A pipe on Windows takes nothing until the tray reads it.
_NEWS_SECONDS = 1


def ask_tray(home: Home, request: str, **details: str | None) -> dict[str, Any] | None:
    """The tray's reply, or None if none is running."""
    try:
        return _ask(home.socket_file(), request, details)
    except (OSError, ValueError) as error:
        raise UnavailableError(
            "The tray is running but does not answer.",
            f"Restart it; {home.log_file} may say why it is stuck.",
        ) from error


def ask_about_editors(home: Home, action: str, **details: object) -> dict[str, Any]:
    """Empty if no tray answers: editors are read and opened without one too."""
    try:
        return _ask(home.socket_file(), EDITOR, {"action": action, **details}) or {}
    except (OSError, ValueError):
        return {}


def window_socket(home: Home, name: str) -> Path:
    """Where a window that runs without the tray listens. The name is cut, as a socket's path is limited."""
    return home.socket_file().with_suffix(f".{name[:4]}")


def ask_window(home: Home, name: str, **details: str | None) -> bool:
    """Whether one that runs without the tray has taken the request."""
    try:
        return _ask(window_socket(home, name), name, details) is not None
    except (OSError, ValueError):
        return False


def is_tray_running(home: Home) -> bool:
    try:
        _send(home.socket_file(), PING, {}, _REPLY_SECONDS).close()
    except OSError:
        return False
    return True


def tell_tray(home: Home, request: str) -> None:
    """Pass on news without waiting. A tray that misses it reads the store when it next starts."""
    try:
        _send(home.socket_file(), request, {}, _NEWS_SECONDS).close()
    except OSError:
        return


def _ask(path: Path, request: str, details: Mapping[str, object]) -> dict[str, Any] | None:
    try:
        with closing(_send(path, request, details, _REPLY_SECONDS)) as connection:
            reply: dict[str, Any] = json.loads(read_line(connection))
    except (FileNotFoundError, ConnectionRefusedError):
        return None
    return reply


def _send(path: Path, request: str, details: Mapping[str, object], seconds: float) -> Stream:
    address = str(path)
    if sys.platform == "win32":
        from wherewasi.system.win32.pipes import pipe_named_in

        address = pipe_named_in(address)
    connection = connect(address, seconds)
    try:
        connection.sendall(json.dumps({"request": request, **details}).encode() + b"\n")
    except BaseException:
        connection.close()
        raise
    return connection

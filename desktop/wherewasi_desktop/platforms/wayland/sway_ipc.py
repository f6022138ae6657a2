"""sway's messages: a magic word, a length, a type and JSON."""

import json
import struct
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from wherewasi_desktop.platforms.wayland import find_sockets

COMMAND, WORKSPACES, SUBSCRIBE, TREE, VERSION, CONFIG = 0, 1, 2, 4, 7, 9
WORKSPACE_EVENT, WINDOW_EVENT, BINDING_EVENT = (1 << 31 | number for number in (0, 3, 5))
_MAGIC = b"i3-ipc"
_HEADER = struct.Struct("=6sII")


def message(kind: int, text: str = "") -> bytes:
    return _HEADER.pack(_MAGIC, len(data := text.encode()), kind) + data


def take_messages(unread: bytearray) -> Iterator[tuple[int, Any]]:
    while len(unread) >= _HEADER.size:
        _, length, kind = _HEADER.unpack_from(unread)
        if len(unread) < (end := _HEADER.size + length):
            return
        text = unread[_HEADER.size : end].decode(errors="replace")  # a title can be any bytes
        del unread[:end]
        yield kind, json.loads(text)


def ask(socket: Path | None, kind: int, text: str = "") -> Any:
    """None if it does not answer."""
    if socket:
        with suppress(OSError, ValueError), find_sockets.connect(socket) as connection:
            connection.sendall(message(kind, text))
            unread = bytearray()
            while data := connection.recv(65536):
                unread += data
                for _, reply in take_messages(unread):
                    return reply
    return None


def nodes_under(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield node
    for child in (*node.get("nodes", ()), *node.get("floating_nodes", ())):
        yield from nodes_under(child)

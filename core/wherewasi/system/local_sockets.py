"""Connecting to another program of this user: by a Unix socket, or on Windows by a named pipe."""

import socket
import sys
from typing import Protocol


class Stream(Protocol):
    """Every failure is an `OSError`."""

    def sendall(self, data: bytes, /) -> None: ...

    def recv(self, most: int, /) -> bytes:
        """Empty once the other end has closed."""

    def close(self) -> None: ...


def connect(address: str, seconds: float) -> Stream:
    """`seconds` is the longest that any one step waits."""
    if sys.platform == "win32":
        from wherewasi.system.win32.pipes import Pipe

        return Pipe(address, seconds)
    connection = socket.socket(socket.AF_UNIX)
    try:
        connection.settimeout(seconds)
        connection.connect(address)
    except BaseException:
        connection.close()
        raise
    return connection


def read_line(stream: Stream) -> bytes:
    """For an answer of one line."""
    received = bytearray()
    while chunk := stream.recv(65536):
        received += chunk
        if b"\n" in chunk:
            break
    return bytes(received.partition(b"\n")[0])

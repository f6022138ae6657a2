"""The protocol of `emacsclient`, which spares starting that program every few seconds."""

import base64
import os
import re
import socket
from collections.abc import Collection, Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import NamedTuple

from wherewasi.editors.processes import Process
from wherewasi.model import limits
from wherewasi.system.local_sockets import Stream, connect

_ANSWER_SECONDS = 10
_SERVER_FILE = re.compile(r"127\.0\.0\.1:(?P<port>\d{1,5}) (?P<pid>\d{1,10})\n(?P<key>[!-~]{64})\s*")
_QUOTED = {"&": "&&", "-": "&-", " ": "&_", "\n": "&n"}
_UNQUOTED = {quoted: plain for plain, quoted in _QUOTED.items()}


class Server(NamedTuple):
    path: str
    """Its socket, or the file that gives its port."""
    port: int | None = None
    key: str = ""

    @property
    def client_option(self) -> str:
        return f"--{'server-file' if self.port else 'socket-name'}={self.path}"


def servers_of(processes: Iterable[Process]) -> list[Server]:
    running = [each for each in processes if not each.is_suspended]
    paths = [Path(path) for each in running for path in each.listening_sockets()]
    # Packages open sockets too. The server's is in a folder named for Emacs, or is named `server`.
    return [
        Server(str(path))
        for path in paths
        if path.name != "pinentry" and (path.parent.name.startswith("emacs") or "server" in path.parts[-2:])
    ] or list(_on_ports({each.pid for each in running}))


def _on_ports(pids: Collection[int]) -> Iterator[Server]:
    """On Windows, and with `server-use-tcp`, it listens on the loopback and leaves its key in a file."""
    homes = filter(None, (os.getenv("HOME"), os.getenv("APPDATA"), str(Path.home()))) if pids else ()
    for home in dict.fromkeys(map(Path, homes)):
        for file in (*home.glob(".emacs.d/server/*"), *home.glob(".config/emacs/server/*")):
            with suppress(OSError):
                found = _SERVER_FILE.fullmatch(file.read_text("ascii", "replace")) if file.is_file() else None
                if found and int(found["pid"]) in pids:
                    yield Server(str(file), int(found["port"]), found["key"])


def lisp_string(text: str) -> str:
    """An expression for any text, in which nothing of that text can be read as code."""
    encoded = base64.b64encode(os.fsencode(text)).decode()
    return f"""(decode-coding-string (base64-decode-string "{encoded}") 'utf-8-unix)"""


def evaluate(server: Server, expression: str) -> str:
    """Of an expression that gives a string. Every failure is an `OSError`."""
    # The server prints a value as Lisp, in the locale's encoding. Base64 passes through both unchanged.
    wrapped = f"(base64-encode-string (encode-coding-string {expression} 'utf-8-unix) t)"
    signing_in = f"-auth {server.key} " if server.key else ""
    received, printed = bytearray(), ""
    with closing(_connect(server)) as connection:
        connection.sendall(f"{signing_in}-eval {wrapped.translate(str.maketrans(_QUOTED))} \n".encode())
        while len(received) < limits.EDITOR_STATE_BYTES and (chunk := connection.recv(65536)):
            received += chunk
    for line in received.decode(errors="replace").split("\n"):
        kind, _, quoted = line.partition(" ")
        text = re.sub("&.", lambda it: _UNQUOTED.get(it[0], " "), quoted)
        if kind == "-error":
            raise OSError(text)
        printed += text if kind.startswith("-print") else ""
    return os.fsdecode(base64.b64decode(printed))


def _connect(server: Server) -> Stream:
    if server.port:
        return socket.create_connection(("127.0.0.1", server.port), _ANSWER_SECONDS)
    return connect(server.path, _ANSWER_SECONDS)

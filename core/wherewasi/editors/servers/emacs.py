"""The protocol of `emacsclient`, which spares starting that program every few seconds."""

import base64
import os
import re
import socket
from collections.abc import Iterable
from pathlib import Path

from wherewasi.editors.processes import Process
from wherewasi.model import limits

_ANSWER_SECONDS = 10
_QUOTED = {"&": "&&", "-": "&-", " ": "&_", "\n": "&n"}
_UNQUOTED = {quoted: plain for plain, quoted in _QUOTED.items()}


def sockets_of(processes: Iterable[Process]) -> list[str]:
    """Packages open sockets too. The server's is in a folder named for Emacs, or is named `server`."""
    paths = [Path(path) for each in processes if not each.is_suspended for path in each.listening_sockets()]
    return [
        str(path)
        for path in paths
        if path.name != "pinentry" and (path.parent.name.startswith("emacs") or "server" in path.parts[-2:])
    ]


def lisp_string(text: str) -> str:
    """An expression for any text, in which nothing of that text can be read as code."""
    encoded = base64.b64encode(os.fsencode(text)).decode()
    return f"""(decode-coding-string (base64-decode-string "{encoded}") 'utf-8-unix)"""


def evaluate(path: str, expression: str) -> str:
    """Of an expression that gives a string. Every failure is an `OSError`."""
    # The server prints a value as Lisp, in the locale's encoding. Base64 passes through both unchanged.
    wrapped = f"(base64-encode-string (encode-coding-string {expression} 'utf-8-unix) t)"
    with socket.socket(socket.AF_UNIX) as connection:
        connection.settimeout(_ANSWER_SECONDS)
        connection.connect(path)
        connection.sendall(f"-eval {wrapped.translate(str.maketrans(_QUOTED))} \n".encode())
        printed = ""
        with connection.makefile("rb") as replies:
            while line := replies.readline(limits.EDITOR_STATE_BYTES).decode(errors="replace"):
                kind, _, quoted = line.rstrip("\n").partition(" ")
                text = re.sub("&.", lambda it: _UNQUOTED.get(it[0], " "), quoted)
                if kind == "-error":
                    raise OSError(text)
                printed += text if kind.startswith("-print") else ""
    return os.fsdecode(base64.b64decode(printed))

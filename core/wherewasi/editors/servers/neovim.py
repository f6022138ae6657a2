"""Neovim's msgpack-RPC."""

from collections.abc import Iterable, Iterator
from typing import Any

import msgpack

from wherewasi.editors.processes import Process
from wherewasi.model import limits
from wherewasi.system.local_sockets import connect

_REQUEST, _RESPONSE = 0, 1
_ANSWER_SECONDS = 5


def sockets_of(processes: Iterable[Process]) -> Iterator[tuple[Process, str]]:
    """Since 0.9 the socket is held by a child of the process in the terminal. A stopped one is skipped."""
    seen = set()
    for process in processes:
        for each in (process, *(child for child in process.children() if child.name == process.name)):
            if each.pid not in seen and not (each.is_suspended or process.is_suspended):
                yield from ((each, path) for path in each.listening_sockets()[:1])
            seen.add(each.pid)


class Neovim:
    """Every failure is an `OSError`. Text comes back as bytes, since a file's name need not be UTF-8."""

    def __init__(self, path: str, seconds: float = _ANSWER_SECONDS) -> None:
        self._unpacker = msgpack.Unpacker(raw=True, read_size=4096, max_buffer_size=limits.EDITOR_STATE_BYTES)
        self._socket = connect(path, seconds)

    def close(self) -> None:
        self._socket.close()

    def waiting_in(self) -> str | None:
        """The mode, if it is half-way through a key sequence or at a prompt."""
        mode, is_waiting = self.mode()
        return mode if is_waiting else None

    def mode(self) -> tuple[str, bool]:
        answer = self.call("nvim_get_mode")
        return answer[b"mode"].decode(), answer[b"blocking"]

    def run(self, lua: str, *arguments: object) -> Any:
        return self.call("nvim_exec_lua", lua, arguments)

    def call(self, method: str, *arguments: object) -> Any:
        self._socket.sendall(msgpack.packb([_REQUEST, 0, method, arguments]))
        while received := self._socket.recv(65536):
            self._unpacker.feed(received)
            for kind, *message in self._unpacker:
                if kind == _RESPONSE:
                    _, error, result = message
                    if error:
                        raise OSError(error[1].decode(errors="replace").partition("\n")[0])
                    return result
        raise ConnectionResetError("it closed the connection")

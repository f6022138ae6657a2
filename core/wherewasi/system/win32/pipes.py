"""The client's end of a named pipe, with a socket's methods and time-outs. `open` would wait for ever."""

import _winapi
import ctypes
import errno
import msvcrt
import os
import sys
import time
from contextlib import suppress
from ctypes import wintypes

assert sys.platform == "win32"

PIPES = "\\\\.\\pipe\\"
# SECURITY_SQOS_PRESENT and SECURITY_IDENTIFICATION: the server may not act as this user.
_NO_IMPERSONATION = 0x00110000
_NOT_CONNECTED = 233
# FILE_SHARE_READ, FILE_SHARE_WRITE and FILE_SHARE_DELETE. `open` leaves out the last.
_SHARED_WITH_ALL = 7


class Pipe:
    def __init__(self, name: str, seconds: float) -> None:
        if not name.startswith(PIPES) or "\\" in name.removeprefix(PIPES).replace("/", "\\"):
            raise FileNotFoundError(errno.ENOENT, "It is not a pipe of this machine", name)
        self._milliseconds = int(seconds * 1000)
        self._handle: int | None = _open(name, time.monotonic() + seconds)

    def sendall(self, data: bytes, /) -> None:
        assert self._handle is not None
        while data:
            data = data[self._finish(_winapi.WriteFile(self._handle, data, overlapped=True)[0]) :]

    def recv(self, most: int, /) -> bytes:
        assert self._handle is not None
        try:
            reading = _winapi.ReadFile(self._handle, most, overlapped=True)[0]
            self._finish(reading)
        except OSError as error:
            if error.winerror in (_winapi.ERROR_BROKEN_PIPE, _NOT_CONNECTED):
                return b""
            raise
        return reading.getbuffer() or b""

    def close(self) -> None:
        if self._handle is not None:
            _winapi.CloseHandle(self._handle)
            self._handle = None

    def _finish(self, transfer: "_winapi.Overlapped") -> int:
        if _winapi.WaitForSingleObject(transfer.event, self._milliseconds) == _winapi.WAIT_TIMEOUT:
            transfer.cancel()
            transfer.GetOverlappedResult(True)
            raise TimeoutError(errno.ETIMEDOUT, "timed out")
        return transfer.GetOverlappedResult(True)[0]


def pipe_named_in(file: str) -> str:
    """Read a pipe's name from a file that its server holds open, to be deleted as it closes."""
    handle = _winapi.CreateFile(
        file, _winapi.GENERIC_READ, _SHARED_WITH_ALL, _winapi.NULL, _winapi.OPEN_EXISTING, 0, _winapi.NULL
    )
    with os.fdopen(msvcrt.open_osfhandle(handle, os.O_RDONLY), "rb") as opened:
        return opened.read().decode("ascii", "replace")


def pipes_named_for(pid: int) -> list[str]:
    """Windows does not say who serves a pipe, but Neovim names its own `nvim.PID.0`, or `nvim-PID-0`."""
    try:
        names = os.listdir(PIPES)  # noqa: PTH208 - pathlib would drop the last backslash
    except OSError:
        return []
    return [PIPES + name for name in sorted(names) if name.replace("-", ".").split(".")[-2:-1] == [str(pid)]]


def client_of(handle: int) -> int | None:
    """The process at the other end of a server's pipe."""
    pid = wintypes.ULONG()
    ctypes.WinDLL("kernel32").GetNamedPipeClientProcessId(wintypes.HANDLE(handle), ctypes.byref(pid))
    return pid.value or None


def _open(name: str, deadline: float) -> int:
    access = _winapi.GENERIC_READ | _winapi.GENERIC_WRITE
    flags = _winapi.FILE_FLAG_OVERLAPPED | _NO_IMPERSONATION
    while True:
        try:
            return _winapi.CreateFile(
                name, access, 0, _winapi.NULL, _winapi.OPEN_EXISTING, flags, _winapi.NULL
            )
        except OSError as error:
            if error.winerror != _winapi.ERROR_PIPE_BUSY or time.monotonic() > deadline:
                raise
        with suppress(OSError):
            _winapi.WaitNamedPipe(name, 100)

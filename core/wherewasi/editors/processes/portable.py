"""Processes through psutil, for macOS and Windows."""

import os
import re
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import psutil

from wherewasi.editors.processes.libproc import Job, job_of
from wherewasi.model.values import ComparedInPart, Unprintable

T = TypeVar("T")

_UNREADABLE = (psutil.Error, OSError)
# As in `idea64.exe`, and in `Code Helper (Renderer)`, whose main process is named only `Electron`.
_NAME_ENDING = re.compile(r"(64)?\.exe$| helper\b.*")


class Process(ComparedInPart, Unprintable, frozen=True):
    pid: int
    name: str
    """In lower case, and as its command is named."""
    group: int
    terminal: int
    """The device number of its controlling terminal, or 0. Windows has neither those nor groups."""
    foreground_group: int
    started_at: float
    _own: psutil.Process

    not_compared = ("_own",)

    @classmethod
    def find(cls, pid: int) -> "Process | None":
        with suppress(*_UNREADABLE):
            return cls._of(psutil.Process(pid)) if pid > 0 else None
        return None

    @classmethod
    def _of(cls, found: psutil.Process) -> "Process | None":
        with suppress(*_UNREADABLE):
            job = job_of(found.pid) if sys.platform == "darwin" else Job()
            return cls(found.pid, _plain(found.name()), *job, _or(0.0, found.create_time), found)
        return None

    @property
    def has_ended(self) -> bool:
        return not self._own.is_running() or _or("", self._own.status) == psutil.STATUS_ZOMBIE

    @property
    def is_suspended(self) -> bool:
        return _or("", self._own.status) in (psutil.STATUS_STOPPED, psutil.STATUS_TRACING_STOP)

    @property
    def parent(self) -> int:
        return _or(0, self._own.ppid)

    @property
    def start_mark(self) -> str:
        """This tells it from a later process with the same id."""
        return repr(self.started_at)

    @property
    def folder(self) -> Path | None:
        return Path(folder) if (folder := _or("", self._own.cwd)) else None

    @property
    def program(self) -> str:
        return _or("", self._own.exe)

    @property
    def executable(self) -> Path | None:
        return Path(program) if (program := self.program) else None

    @property
    def arguments(self) -> list[str]:
        return _or(list[str](), self._own.cmdline)[1:]

    @property
    def last_typed_at(self) -> float:
        """A terminal's access time moves when it is read from."""
        if sys.platform == "darwin" and self.terminal:
            return _or(0.0, lambda: Path(f"/dev/ttys{os.minor(self.terminal):03}").stat().st_atime)
        return 0

    def variable(self, name: str) -> str | None:
        return _or(dict[str, str](), self._own.environ).get(name)

    def listening_sockets(self) -> list[str]:
        """The paths of its Unix sockets, in the order it opened them. On Windows, its pipes."""
        if sys.platform == "win32":
            from wherewasi.system.win32.pipes import pipes_named_for

            return pipes_named_for(self.pid)
        with suppress(*_UNREADABLE):
            held = (each.laddr for each in sorted(self._own.net_connections("unix"), key=lambda it: it.fd))
            paths = dict.fromkeys(str(each) for each in held if each and not str(each).startswith("@"))
            return [str((self.folder or Path("/")) / each) for each in paths]
        return []

    def children(self) -> list["Process"]:
        return list(filter(None, map(Process._of, _or(list[psutil.Process](), self._own.children))))


def own_processes(is_wanted: Callable[[str], object]) -> list[Process]:
    """By name, the newest first."""
    user = _or("", psutil.Process().username)
    named = (each for each in psutil.process_iter() if is_wanted(_plain(_or("", each.name))))
    found = (Process.find(each.pid) for each in named if _or(None, each.username) == user)
    return sorted((it for it in found if it and not it.has_ended), key=lambda each: -each.started_at)


def _plain(name: str) -> str:
    return _NAME_ENDING.sub("", name.lower()).replace(" - ", "-")


def _or(otherwise: T, read: Callable[[], T]) -> T:
    try:
        return read()
    except _UNREADABLE:
        return otherwise

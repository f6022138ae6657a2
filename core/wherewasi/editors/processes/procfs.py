"""Processes from /proc, which spares Linux the loading of psutil."""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

from msgspec import Struct

assert sys.platform == "linux"

_PROC = Path("/proc")
_LISTENING = " 00010000 "


class Process(Struct, frozen=True):
    pid: int
    name: str
    parent: int
    group: int
    terminal: int
    """The device number of its controlling terminal, or 0."""
    foreground_group: int
    state: str
    start_ticks: int

    @classmethod
    def find(cls, pid: int) -> "Process | None":
        start, _, rest = _read(_PROC / str(pid) / "stat").rpartition(")")  # a name may hold spaces and `)`
        if not rest:
            return None
        fields = rest.split()
        parent, group, _, terminal, foreground = map(int, fields[1:6])
        name = start.partition("(")[2]
        return cls(pid, name, parent, group, terminal, foreground, fields[0], int(fields[19]))

    @property
    def has_ended(self) -> bool:
        return self.state in "ZX"

    @property
    def is_suspended(self) -> bool:
        return self.state in "Tt"

    @property
    def started_at(self) -> float:
        booted_at = time.time() - time.clock_gettime(time.CLOCK_BOOTTIME)
        return booted_at + self.start_ticks / os.sysconf("SC_CLK_TCK")

    @property
    def start_mark(self) -> str:
        """This tells it from a later process with the same id, whatever the clock does."""
        return str(self.start_ticks)

    @property
    def folder(self) -> Path | None:
        return self.link("cwd")

    @property
    def program(self) -> str:
        """This leads to it even after an upgrade has replaced its file."""
        return f"/proc/{self.pid}/exe"

    @property
    def executable(self) -> Path | None:
        """This is where its program is installed."""
        link = self.link("exe")
        return Path(str(link).removesuffix(" (deleted)")) if link else None

    @property
    def arguments(self) -> list[str]:
        return _read(_PROC / str(self.pid) / "cmdline").split("\0")[1:-1]

    @property
    def last_typed_at(self) -> float:
        """A terminal's access time moves when it is read from, though Linux rounds it to 8 seconds."""
        try:
            return (_PROC / str(self.pid) / "fd/0").stat().st_atime
        except OSError:
            return 0

    def variable(self, name: str) -> str | None:
        entries = _read(_PROC / str(self.pid) / "environ").split("\0")
        return next((each.partition("=")[2] for each in entries if each.startswith(f"{name}=")), None)

    def link(self, name: str) -> Path | None:
        try:
            return (_PROC / str(self.pid) / name).readlink()
        except OSError:
            return None

    def listening_sockets(self) -> list[str]:
        """The paths of its Unix sockets, in the order it opened them."""
        table = _read(_PROC / str(self.pid) / "net/unix").splitlines()
        rows = (row.split(None, 7) for row in table if _LISTENING in row)
        paths = {f"socket:[{row[6]}]": row[7] for row in rows if len(row) == 8 and row[7][0] != "@"}
        held = (str(self.link(f"fd/{each}")) for each in sorted(_list(_PROC / str(self.pid) / "fd"), key=int))
        return [str((self.folder or Path("/")) / paths[each]) for each in held if each in paths]

    def children(self) -> list["Process"]:
        if (_PROC / "thread-self/children").exists():
            tasks = _PROC / str(self.pid) / "task"
            pids = [pid for task in _list(tasks) for pid in _read(tasks / task / "children").split()]
        else:
            pids = [name for name in _list(_PROC) if name.isdecimal()]
        return [found for pid in pids if (found := Process.find(int(pid))) and found.parent == self.pid]


def own_processes(is_wanted: Callable[[str], object]) -> list[Process]:
    """By name, the newest first. One with another home folder counts as another user's."""
    named = (Process.find(int(pid)) for pid in _list(_PROC) if pid.isdecimal() and is_wanted(_name_of(pid)))
    found = [each for each in named if each and not each.has_ended and _is_own(each)]
    return sorted(found, key=lambda each: -each.start_ticks)


def _name_of(pid: str) -> str:
    """Without pathlib or a buffer, which would triple the cost of looking at every process."""
    try:
        descriptor = os.open(f"/proc/{pid}/comm", os.O_RDONLY)
        try:
            return os.fsdecode(os.read(descriptor, 64)[:-1])
        finally:
            os.close(descriptor)
    except OSError:
        return ""


def _is_own(process: Process) -> bool:
    try:
        if (_PROC / str(process.pid)).stat().st_uid != os.getuid():
            return False
    except OSError:
        return False
    own, home = os.getenv("HOME"), process.variable("HOME")
    # Electron overwrites its environment with its title, and a snap gets a home inside the user's.
    return not own or not home or home == own or home.startswith(f"{own}/snap/")


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""


def _list(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - far quicker
    except OSError:
        return []

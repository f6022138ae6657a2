"""Reading processes from /proc. Any of them may end half-way, which reads as having nothing to tell."""

import os
from dataclasses import dataclass
from pathlib import Path

_PROC = Path("/proc")


@dataclass(frozen=True)
class Process:
    pid: int
    name: str
    parent: int
    group: int
    terminal: int
    """The device number of its controlling terminal, or 0."""
    foreground_group: int

    @classmethod
    def find(cls, pid: int) -> "Process | None":
        start, _, rest = _read(_PROC / str(pid) / "stat").rpartition(")")  # a name may hold spaces and `)`
        if not rest:
            return None
        _, parent, group, _, terminal, foreground = rest.split()[:6]
        return cls(pid, start.partition("(")[2], int(parent), int(group), int(terminal), int(foreground))

    @property
    def folder(self) -> Path | None:
        return self.link("cwd")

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

    def children(self) -> list["Process"]:
        if (_PROC / "thread-self/children").exists():
            tasks = _PROC / str(self.pid) / "task"
            pids = [pid for task in _list(tasks) for pid in _read(tasks / task / "children").split()]
        else:
            pids = [name for name in _list(_PROC) if name.isdecimal()]
        return [found for pid in pids if (found := Process.find(int(pid))) and found.parent == self.pid]


def _read(path: Path) -> str:
    try:
        return os.fsdecode(path.read_bytes())
    except OSError:
        return ""


def _list(folder: Path) -> list[str]:
    try:
        return [each.name for each in folder.iterdir()]
    except OSError:
        return []

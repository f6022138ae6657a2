"""The job in a terminal window on Windows. Nothing there says which is in front, so it is the newest."""

from collections.abc import Sequence

from wherewasi.editors.processes import Process

_SHELLS = frozenset("bash cmd elvish fish nu powershell pwsh sh xonsh zsh".split())
_CONSOLE_HOSTS = frozenset({"conhost", "openconsole"})
# Their folder is on the Windows side, wherever the user is on the other.
_ELSEWHERE = frozenset({"ssh", "wsl", "wslhost"})
_DEEPEST = 4


def newest_job(terminal: Process, title: str, hosted: Sequence[int] = ()) -> Process | None:
    """Find the job of a window, given the processes whose consoles it shows, if it says which those are.

    A classic console's window belongs to its shell.
    """
    shells = [each for each in map(Process.find, hosted) if each and each.name not in _CONSOLE_HOSTS]
    shells = shells or ([terminal] if terminal.name in _SHELLS else _shells(terminal, _DEEPEST))
    if not shells:
        return None
    job = max(shells, key=lambda each: (_is_in_title(each, title), each.started_at))
    for _ in range(_DEEPEST):
        if job.name not in _SHELLS or not (children := _started_by(job)):
            break
        job = max(children, key=lambda each: each.started_at)
    return None if job.name in _ELSEWHERE else job


def _shells(process: Process, depth: int) -> list[Process]:
    found = []
    for child in _started_by(process):
        if child.name in _SHELLS | _ELSEWHERE:
            found.append(child)
        elif depth > 1:
            found += _shells(child, depth - 1)
    return found


def _started_by(process: Process) -> list[Process]:
    return [each for each in process.children() if each.name not in _CONSOLE_HOSTS]


def _is_in_title(shell: Process, title: str) -> bool:
    """By its folder's name, since Git Bash writes the rest of the path in its own way."""
    return bool((folder := shell.folder) and folder.name and folder.name.casefold() in title.casefold())

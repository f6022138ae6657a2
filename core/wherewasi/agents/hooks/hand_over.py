"""Passing an event to a process of its own, which masks and stores it while the agent carries on."""

import json
import os
import sys
import zlib
from pathlib import Path

from wherewasi.agents.hooks.events import ASKED, COMMITTED, MOVED, REPLIED, USED_TOOL, Event
from wherewasi.system.home import Home

_GO_BETWEENS = {"sh", "dash", "bash", "zsh", "fish", "ksh", "env", "cmd", "powershell", "pwsh"}
if sys.platform == "win32":  # where a script, and a virtual environment's Python, each start another process
    _GO_BETWEENS |= {"wherewasi", "python"}


def hand_over(home: Home, event: Event) -> None:
    """Start the recorder. The event goes by a pipe, since it is not masked yet."""
    if not _is_news(home, event):
        return
    import subprocess

    from wherewasi.system.children import DETACHED
    from wherewasi.system.own_processes import module_command

    message = json.dumps({"event": event, "process": _agents_process()})
    command = [*module_command("wherewasi.agents.hooks.record"), str(home.config_dir), str(home.data_dir)]
    nowhere = subprocess.DEVNULL
    # On Windows, a process keeps its folder from being deleted.
    recorder = subprocess.Popen(
        command, cwd=home.data_dir, stdin=subprocess.PIPE, stdout=nowhere, stderr=nowhere, **DETACHED
    )
    assert recorder.stdin
    with recorder.stdin:
        recorder.stdin.write(message.encode())


def _is_news(home: Home, event: Event) -> bool:
    """Say whether the event changes anything. Of an agent's many tool calls, only one that ends a wait does.

    A file marks the wait, and names the subagent that asked, since others go on using tools meanwhile.
    """
    if event.kind == COMMITTED:
        return True
    mark = home.data_dir / f"agent-{zlib.crc32(ascii(event.session).encode()):08x}.waiting"
    if event.kind == ASKED:
        if event.subagent or not mark.exists():
            mark.write_text(event.subagent, "utf-8")
        return True
    if event.kind == USED_TOOL and not _has_asked(mark, event.subagent):
        return False
    if event.kind not in (REPLIED, MOVED) or _has_asked(mark, ""):
        mark.unlink(missing_ok=True)
    return True


def _has_asked(mark: Path, subagent: str) -> bool:
    """The main agent's tool call ends any wait, since it ends only after its subagents have."""
    try:
        return mark.read_text("utf-8") == subagent or not subagent
    except FileNotFoundError:
        return False


def _agents_process() -> tuple[int, str] | None:
    """Return the id and the start of the process that called the hook, past any shell in between."""
    from wherewasi.editors.processes import Process

    process = Process.find(os.getppid())
    while process and process.name in _GO_BETWEENS:
        process = Process.find(process.parent)
    return (process.pid, process.start_mark) if process else None

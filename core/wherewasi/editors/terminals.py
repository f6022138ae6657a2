"""The foreground job of a terminal window, through tabs and tmux; and bringing a job's pane forward."""

import os
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

from wherewasi.editors.app_kinds import Window
from wherewasi.editors.launch import find_program
from wherewasi.editors.processes import Process
from wherewasi.system.children import UNSEEN

_DEEPEST_SHELL = 3
_TMUX_SECONDS = 1


def foreground_job(window: Window) -> Process | None:
    terminal = Process.find(window.pid) if window.pid else None
    if sys.platform == "win32":
        from wherewasi.editors.windows_consoles import newest_job
        from wherewasi.system.win32.pseudo_consoles import processes_shown_in

        return terminal and newest_job(terminal, window.title, processes_shown_in(window.id))
    shells = _shells(terminal, terminal.terminal, _DEEPEST_SHELL) if terminal else []
    if not shells:
        return None
    job = _job_of(shells[0] if len(shells) == 1 else max(shells, key=lambda each: _likelihood(each, window)))
    if job.name.startswith("tmux") and (pane := _active_pane(job)):
        return _job_of(pane)
    return job


def select_tmux_pane(process: Process) -> bool:
    """Show the pane that a process runs in. Return False if it is in none, or tmux does not answer."""
    server, pane = process.variable("TMUX"), process.variable("TMUX_PANE")
    if not (server and pane and (tmux := find_program(["tmux"]))):
        return False
    select = ("select-window", "-t", pane, ";", "select-pane", "-t", pane)
    # With nobody looking at its session, the client that was used last goes there.
    attach = ("if-shell", "-F", "-t", pane, "#{?session_attached,0,1}", f"switch-client -t '{pane}'")
    try:
        done = subprocess.run(
            [tmux, "-S", server.rsplit(",", 2)[0], *select, ";", *attach],
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_TMUX_SECONDS,
            **UNSEEN,
        )
    except (OSError, subprocess.TimeoutExpired):
        return False
    return done.returncode == 0


def _shells(process: Process, own_terminal: int, depth: int) -> list[Process]:
    """The first process on each tab's terminal device. Some apps start them through a helper."""
    found = []
    for child in process.children():
        if child.terminal not in (0, own_terminal):
            found.append(child)
        elif depth > 1:
            found += _shells(child, own_terminal, depth - 1)
    return found


def _job_of(shell: Process) -> Process:
    """In a pipeline, the group's leader may have ended before the rest."""
    return Process.find(shell.foreground_group) or next(
        (child for child in shell.children() if child.group == shell.foreground_group), shell
    )


def _likelihood(shell: Process, window: Window) -> tuple[bool, bool, float]:
    """One process may serve many windows and tabs, and the desktop does not say which of them is showing."""
    folder = str(_job_of(shell).folder or "\0")
    as_titled = folder.replace(str(Path.home()), "~", 1)
    in_title = any(f"{each} " in f"{window.title} " for each in (folder, as_titled))
    return shell.variable("WINDOWID") in (None, str(window.id)), in_title, shell.last_typed_at


def _active_pane(client: Process) -> Process | None:
    """A client's own folder is where it was attached from, so its server is asked."""
    server = [part for pair in pairwise(client.arguments) if pair[0] in ("-L", "-S") for part in pair]
    server += [each for each in client.arguments if each[:2] in ("-L", "-S") and len(each) > 2]
    try:
        listed = subprocess.run(
            # The client's own program: another version may not speak to its server.
            [client.program, *server, "list-clients", "-F", "#{client_pid} #{pane_pid}"],
            cwd=client.folder,
            env=os.environ | {"TMUX": "", "TMUX_TMPDIR": client.variable("TMUX_TMPDIR") or "/tmp"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="ascii",
            errors="replace",
            timeout=_TMUX_SECONDS,
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return None
    panes = dict(row.split(" ", 1) for row in listed.splitlines() if " " in row)
    pane = panes.get(str(client.pid), "")
    return Process.find(int(pane)) if pane.isdecimal() else None

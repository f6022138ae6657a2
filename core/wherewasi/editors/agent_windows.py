"""Finding the window that a coding agent runs in, and bringing it to the front."""

from collections.abc import Iterator

from wherewasi.editors.processes import Process
from wherewasi.editors.terminals import select_tmux_pane
from wherewasi.model.agent_runs import AgentRun
from wherewasi.system.home import Home
from wherewasi.system.tray_client import RAISE_WINDOW, WINDOW_AT, ask_about_editors

_DEEPEST = 20


def running_process(run: AgentRun) -> Process | None:
    process = Process.find(run.pid) if run.pid else None
    return process if process and process.start_mark == run.start_mark and not process.has_ended else None


def window_of_prompt(home: Home, agent: tuple[int, str] | None, at: float) -> int | None:
    """Return the window that had the keyboard when a prompt was sent, if the agent can be running in it."""
    if not (process := Process.find(agent[0]) if agent else None):
        return None
    focused = ask_about_editors(home, WINDOW_AT, at=at)
    # A multiplexer's panes, like the consoles of Windows Terminal, are no children of the window's process.
    is_in_pane = any(map(process.variable, ("TMUX", "STY", "ZELLIJ", "WT_SESSION")))
    is_its_own = focused.get("pid") in list(_ancestors(process)) or (
        is_in_pane and focused.get("is_terminal")
    )
    return focused.get("window") if is_its_own else None


def show_agent(home: Home, run: AgentRun, process: Process) -> bool:
    """Select its tmux pane, and have the tray raise its window. Return whether either could be done."""
    is_selected = select_tmux_pane(process)
    # X11 terminals name their window, which serves if no tray saw the prompt. tmux keeps an outdated one.
    named = "" if is_selected else process.variable("WINDOWID") or ""
    window = run.window or (int(named) if named.isdecimal() else None)
    is_raised = bool(window and ask_about_editors(home, RAISE_WINDOW, window=window).get("raised"))
    return is_raised or is_selected


def _ancestors(process: Process) -> Iterator[int]:
    current: Process | None = process
    for _ in range(_DEEPEST):
        if current is None:
            return
        yield current.pid
        current = Process.find(current.parent)

"""Our hooks among the user's own in a client's settings. Theirs stay as they are, to the character."""

import os
import re
import shlex
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

from wherewasi.agents.hooks.events import CLAUDE, CODEX, CURSOR, ENDED, INTERRUPTED, KINDS, STARTED
from wherewasi.model import jsonc
from wherewasi.model.errors import InvalidError
from wherewasi.setup.agent_clients.catalog import CLIENTS
from wherewasi.setup.agent_clients.config_file import holds, rewrite
from wherewasi.setup.agent_clients.server_entry import FileChange, read_settings
from wherewasi.system.home import HOME_VARIABLE, Home
from wherewasi.system.own_processes import module_command

RECORDED = (
    "In watched repositories the hooks record your last prompt, the start of the last reply, whether the "
    "agent waits, and a snapshot at each turn. Secrets are masked, and no transcript is kept. "
    "`agents.record = false` in config.toml turns that off."
)
_SHELL_WORD = r"""(?:[\w@%+=:,./-]|'[^']*'|"'")+"""
# Only what `_command` writes. A command of the user's own may call wherewasi too.
_OURS = re.compile(
    rf"(?=.*wherewasi)(?:& )?{_SHELL_WORD}(?: '?-P'? '?-m'? '?wherewasi'?)?(?: '?--home'? {_SHELL_WORD})?"
    r" hooks event (?:claude|codex|cursor)(?: \|\| true|; exit 0)"
)
# Codex allows a hook three seconds as it stops.
_SECONDS = {STARTED: 20, ENDED: 3, INTERRUPTED: 3}
_USUAL_SECONDS = 5
_CURSORS_HEADER = {"version": 1}


def hooks_file(client: str) -> Path:
    if client == CLAUDE:
        return Path(os.getenv("CLAUDE_CONFIG_DIR") or Path.home() / ".claude", "settings.json")
    return CLIENTS[client].files()[0].with_name("hooks.json")


def add(client: str, home: Home) -> FileChange:
    file = hooks_file(client)
    return FileChange(file, rewrite(file, partial(_with_hooks, client, file, _command(client, home))))


def remove(client: str) -> FileChange:
    file = hooks_file(client)
    return FileChange(file, are_set_up(client) and rewrite(file, partial(_without_hooks, client, file)))


def are_set_up(client: str) -> bool:
    return holds(hooks_file(client), "wherewasi") and holds(hooks_file(client), f"hooks event {client}")


def _command(client: str, home: Home) -> str:
    """Make it succeed even once wherewasi is gone, since a client takes some failures as an order to stop."""
    program, *arguments = module_command("wherewasi")
    words = [Path(program).as_posix(), *arguments]
    if os.getenv(HOME_VARIABLE):
        words += ["--home", home.data_dir.as_posix()]
    # On Windows, Claude Code runs hooks in Git's bash, and the others in PowerShell.
    if sys.platform == "win32" and client in (CODEX, CURSOR):
        quoted = " ".join("'" + word.replace("'", "''") + "'" for word in words)
        return f"& {quoted} hooks event {client}; exit 0"
    return f"{shlex.join(words)} hooks event {client} || true"


def _with_hooks(client: str, file: Path, command: str, text: str) -> str:
    if client == CURSOR and "version" not in read_settings(CLIENTS[client], file, text):
        text = jsonc.put(text, ["version"], _CURSORS_HEADER["version"])
    for event, kind in KINDS[client].items():
        events = _events(client, file, text)
        if own := next(((path, old) for path, old in _own_hooks(events) if path[1] == event), None):
            path, old = own
            text = text if old == command else jsonc.put(text, (*path, "command"), command)
            continue
        hook = {"command": command, "timeout": _SECONDS.get(kind, _USUAL_SECONDS)}
        entry = hook if client == CURSOR else {"hooks": [{"type": "command", **hook}]}
        text = jsonc.put(text, ("hooks", event, len(events.get(event, ()))), entry)
    return text


def _without_hooks(client: str, file: Path, text: str) -> str | None:
    """Also drop each list that is left empty, and the file if it held nothing else."""
    while own := next(_own_hooks(events := _events(client, file, text)), None):
        path = own[0]
        _, event, number, *inside = path
        if not inside or len(events[event][int(number)]["hooks"]) == 1:
            path = path[:3] if events[event][1:] else path[:2] if len(events) > 1 else path[:1]
        text = jsonc.drop(text, path)
    is_all_ours = "".join(text.split()) in ("{}", '{"version":1}')
    return None if is_all_ours and not file.is_symlink() else text


def _events(client: str, file: Path, text: str) -> dict[Any, list[Any]]:
    """Return the hooks by event. Codex's are in JSON, unlike its servers."""
    events = read_settings(CLIENTS[CLAUDE if client == CODEX else client], file, text).get("hooks") or {}
    if not isinstance(events, dict) or not all(isinstance(events.get(it, []), list) for it in KINDS[client]):
        raise InvalidError(
            f"{file} has a `hooks` that does not map events to lists, so it was left as it is.",
            "Correct it, and run this again.",
        )
    return events


def _own_hooks(events: dict[Any, list[Any]]) -> Iterator[tuple[tuple[jsonc.Key, ...], str]]:
    """Yield the path and the command of each of ours. Cursor lists hooks, and the others groups of them."""
    for event, entries in events.items():
        for number, entry in enumerate(entries if isinstance(entries, list) else ()):
            path: tuple[jsonc.Key, ...] = ("hooks", event, number)
            match entry:
                case {"hooks": list(group)}:
                    hooks = [((*path, "hooks", place), hook) for place, hook in enumerate(group)]
                case _:
                    hooks = [(path, entry)]
            for place, hook in hooks:
                if isinstance(hook, dict) and _OURS.fullmatch(str(hook.get("command"))):
                    yield place, hook["command"]

"""Where each editor's program was when it last ran, so that it can be started again once it has ended.

That is kept on this machine, and never in a snapshot: one that came by sync or import must name no program.
"""

import json
from contextlib import suppress
from pathlib import Path

from wherewasi.editors.catalog import Editor, editor_named
from wherewasi.editors.installations import editor_at
from wherewasi.editors.readers.state_files import read_store
from wherewasi.system.atomic_write import write_atomically
from wherewasi.system.home import Home

_FILE = "editors.json"


def remember(home: Home, name: str, program: str) -> None:
    programs = _programs(home)
    # An AppImage's folder goes when it ends, and another user could make one of that name.
    if programs.get(name) != program and "/.mount_" not in program:
        with suppress(OSError):  # the PATH is still there to go by
            write_atomically(home.data_dir / _FILE, json.dumps(programs | {name: program}).encode())


def seen_editors(home: Home) -> dict[str, Editor]:
    """Return those that are still installed where they ran, by name."""
    found = (editor_at(Path(program)) for program in _programs(home).values())
    return {editor.name: editor for editor in found if editor}


def installed_editor(home: Home, name: str | None) -> Editor | None:
    """Return the editor that a snapshot names: the installation that ran here, or else the catalog's."""
    program = _programs(home).get(name or "")
    return (editor_at(Path(program)) if program else None) or editor_named(name)


def _programs(home: Home) -> dict[str, str]:
    try:
        stored = json.loads(read_store(home.data_dir / _FILE))
        return {name: it for name, it in stored.items() if Path(it).is_absolute() and "\0" not in it}
    except (OSError, ValueError, TypeError, AttributeError, RecursionError):
        return {}

"""Knowing an editor by its program's path, and finding the command that opens files in that very one.

VS Code's forks describe themselves in a `product.json`, and JetBrains IDEs in a `product-info.json`. So they
are known whatever they are called, and the catalog is needed only where a process cannot be read.
"""

import json
import os
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from msgspec.structs import replace

from wherewasi.editors.catalog import EDITORS, Editor, editor_named, editor_running_as
from wherewasi.editors.known_files import written_at
from wherewasi.editors.launch import find_program, find_programs
from wherewasi.editors.processes import Process
from wherewasi.editors.readers.state_files import read_store
from wherewasi.model.text import one_line
from wherewasi.system.guarded_folders import guarded_folder_around
from wherewasi.system.programs import program_name, which

_UNREADABLE = (OSError, ValueError, LookupError, TypeError, AttributeError, RecursionError)
_VSCODE_FILES = ("resources/app/product.json", "Resources/app/product.json", "product.json")
# On Windows, VS Code keeps each version in a folder that is named for its commit.
_VERSIONED_VSCODE_FILE = f"{'[0-9a-f]' * 10}/resources/app/product.json"
_JETBRAINS_FILES = ("product-info.json", "Resources/product-info.json")
_FILE_NAME = re.compile(r"\w[^/\\\x00-\x1f]{0,60}")
# Their windows show another machine's files.
_JETBRAINS_CLIENTS = ("gateway", "jetbrains_client")
# From the folder of the program that has the window, on macOS, Linux and Windows.
_COMMANDS = {
    "zed": ("cli", "../bin/zed", "../../bin/zeditor", "../../bin/zedit", "../../bin/zed", "bin/zed"),
    "sublime": ("../SharedSupport/bin/subl", "subl", "sublime_text"),
}


def editor_of_process(process: Process) -> Editor | None:
    """Return the editor that a process runs, if its path tells."""
    program = process.executable
    if program and program.stem in ("java", "javaw"):
        # An IDE's start script runs Java, but so do the builds and apps that use its Java.
        is_ide = any(each.startswith("-Didea.paths.selector=") for each in process.arguments)
        return editor_at(program) if is_ide else None
    return editor_at(program) if program else None


def editor_at(program: Path) -> Editor | None:
    """Return the editor that a program belongs to, with the command of that installation."""
    if guarded_folder_around(program):
        return None
    for folder in _installation_folders(program):
        versioned = sorted(folder.glob(_VERSIONED_VSCODE_FILE)) if program.suffix in (".exe", ".cmd") else []
        for file in (*(folder / name for name in (*_VSCODE_FILES, *_JETBRAINS_FILES)), *versioned):
            if (at := written_at(file)) and (editor := _described(folder, file, at)):
                return replace(editor, program=str(program))
    known = editor_running_as(program_name(str(program)).lower())
    if known is None or known.family in ("vscode", "jetbrains"):  # other apps are called Studio and Code too
        return None
    command = _first_program(program.parent / name for name in _COMMANDS.get(known.family, [program.name]))
    return replace(known, program=str(program), command=command)


def find_command(editor: Editor) -> str | None:
    """Return the command that opens files in an editor, if it is installed."""
    if editor.family != "vscode":
        return find_program(editor.commands)
    # On macOS the commands of Insiders and Cursor are called `code` too, and may stand in for it on the PATH.
    for command in find_programs(dict.fromkeys((*editor.commands, "code"))):
        if program_name(command) != "code":
            return command
        owner = editor_at(Path(os.path.realpath(command)))
        if (owner.name if owner else "vscode") == editor.name:
            return command
    return None


def _installation_folders(program: Path) -> Iterator[Path]:
    if bundle := next((each for each in reversed(program.parents) if each.suffix == ".app"), None):
        yield bundle / "Contents"
    elif program.stem in ("java", "javaw"):
        yield from program.parents[:3]
    else:  # a program in any other subfolder is some tool that was put there
        yield from program.parents[: 2 if program.parent.name == "bin" else 1]


@lru_cache(maxsize=64)
def _described(folder: Path, file: Path, _written_at: float) -> Editor | None:
    with suppress(*_UNREADABLE):
        product = json.loads(read_store(file))
        if file.name == "product.json":
            return _vscode(product, folder, file)
        launchers = (file.parent / each["launcherPath"] for each in product["launch"])
        return _jetbrains(product["name"], _first_program(launchers))
    return None


def _vscode(product: dict[str, str], folder: Path, file: Path) -> Editor | None:
    """Describe VS Code or a fork. Its state is in a folder that has its short name."""
    short_name, command_name = product["nameShort"], product["applicationName"]
    if not (_FILE_NAME.fullmatch(short_name) and _FILE_NAME.fullmatch(command_name)):
        return None
    label = one_line(product.get("nameLong") or short_name)
    known = next((each for each in EDITORS if short_name in each.folders), None)
    name = re.sub(r"\W+", "-", short_name.lower())
    editor = known or Editor(name, label, "vscode", (command_name,), folders=(short_name,))
    commands = (folder / "bin" / command_name, file.parent / "bin" / command_name, file.parent / "bin/code")
    return replace(editor, command=_first_program(commands))


def _jetbrains(label: str, launcher: str | None) -> Editor | None:
    name = Path(launcher or "").stem.lower().removesuffix("64")
    if not name or name in _JETBRAINS_CLIENTS:
        return None
    return replace(
        editor_named(name) or Editor(name, one_line(label), "jetbrains", (name,)), command=launcher
    )


def _first_program(paths: Iterable[Path]) -> str | None:
    return next(filter(None, (which(os.path.normpath(path)) for path in paths)), None)

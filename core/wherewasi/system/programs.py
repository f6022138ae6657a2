"""Finding a program, and handing it arguments that stay text."""

import errno
import os
import re
import shlex
import shutil
import sys
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

from wherewasi.system.environment import users_variables

_BATCH_ENDINGS = (".cmd", ".bat")
_WINDOWS_ENDINGS = (".exe", ".com", *_BATCH_ENDINGS)
# cmd acts on these even within quotes.
_NOT_FOR_CMD = re.compile('["%\r\n]')


def which(name: str, other_folders: Iterable[str] = ()) -> str | None:
    """Never by a relative folder on PATH, nor in the current one: that would find a repository's program."""
    folders = list(filter(os.path.isabs, [*os.get_exec_path(), *other_folders]))
    if sys.platform == "win32":  # where `shutil.which` looks in the current folder first
        names = [name] if name.lower().endswith(_WINDOWS_ENDINGS) else [name + it for it in _WINDOWS_ENDINGS]
        places = folders if Path(name).name == name else [""]
        found = next(filter(os.path.isfile, (str(Path(at, each)) for at in places for each in names)), None)
    else:
        found = shutil.which(name, path=os.pathsep.join(folders))
    return str(Path(found).absolute()) if found else None


def program_name(program: str) -> str:
    """`code`, for `/usr/bin/code` and for `C:\\...\\Code.cmd`."""
    file = Path(program)
    is_windows_program = sys.platform == "win32" and file.suffix.lower() in _WINDOWS_ENDINGS
    return file.stem.lower() if is_windows_program else file.name


def split_command(text: str) -> list[str]:
    """As a shell would, except that on Windows a backslash is part of a path. Raises ValueError."""
    words = shlex.shlex(text, posix=True)
    words.whitespace_split, words.commenters = True, ""
    if sys.platform == "win32":
        words.escape = ""
    return list(words)


def users_program(command: Sequence[str]) -> dict[str, Any]:
    """The `args` and `env` with which `subprocess` runs it. Raises OSError."""
    if sys.platform == "win32" and command[0].lower().endswith(_BATCH_ENDINGS):
        return {"args": _through_cmd(command), "env": users_variables()}
    return {"args": list(command), "env": users_variables()}


def _through_cmd(command: Sequence[str]) -> str:
    """Python quotes a word only for its spaces, and cmd would read the rest of `a&b` as a command."""
    if any(map(_NOT_FOR_CMD.search, command)):
        raise OSError(errno.EINVAL, "a .cmd file cannot safely be given a name with a % or a quotation mark")
    # A last backslash would escape the closing quote, for the program behind the file.
    line = " ".join('"' + re.sub(r"(\\+)$", r"\1\1", word) + '"' for word in command)
    cmd = Path(os.getenv("SYSTEMROOT", "C:\\Windows"), "System32", "cmd.exe")
    return f'"{cmd}" /d /v:off /s /c "{line}"'

"""Adding the shell integration to a shell's start-up file, and taking it out again."""

import os
import re
import shlex
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from wherewasi import shells
from wherewasi.errors import InvalidError, UnavailableError
from wherewasi.git.hooks import write_script
from wherewasi.home import Home, make_private_folder
from wherewasi.model.text import decode

SHELLS = ("bash", "zsh", "fish")
_MARK = "# wherewasi: `wherewasi setup shell --remove` takes this line out"
_OUR_LINE = re.compile(rf"^.*{re.escape(_MARK)}\r?(?:\n|\Z)", re.M)


@dataclass(frozen=True)
class ShellChange:
    shell: str
    file: Path
    changed: bool


def set_up(home: Home, shell: str | None, remove: bool) -> ShellChange:
    """The script is copied, so that it outlives a reinstall and the shell starts no Python."""
    shell = shell or _users_shell()
    start_up, script = _start_up_file(shell), home.data_dir / f"shell.{shell}"
    quoted = shlex.quote(str(script))
    line = "" if remove else f"test ! -r {quoted} || source {quoted}  {_MARK}\n"
    try:
        if not remove:
            make_private_folder(home.data_dir)
            script.write_bytes((files("wherewasi_resources") / "shell" / f"wherewasi.{shell}").read_bytes())
        changed = _put_line(start_up, line)
        if remove:
            script.unlink(missing_ok=True)
            shells.discard(None)
        if shell == "fish" and changed and not start_up.stat().st_size:
            start_up.unlink()
    except OSError as error:
        hint = (
            "Make it writable." if remove else f"Make it writable, or add this line yourself: source {quoted}"
        )
        raise UnavailableError(f"Cannot change {start_up}: {error.strerror}.", hint) from error
    return ShellChange(shell, start_up, changed)


def _put_line(file: Path, line: str) -> bool:
    file = file.resolve()  # it may be a link into a folder of dotfiles
    old = decode(file.read_bytes()) if file.exists() else ""
    if line and line in old:
        return False
    rest = _OUR_LINE.sub("", old)
    new = rest + "\n" * bool(line and rest and not rest.endswith("\n")) + line
    if new != old:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_script(file, new, file.stat().st_mode if file.exists() else 0o644)
    return new != old


def _users_shell() -> str:
    if (name := Path(os.getenv("SHELL", "")).name) not in SHELLS:
        raise InvalidError(
            f"There is no integration for your shell ({name or 'unknown'}).",
            f"Name one of {', '.join(SHELLS)}.",
        )
    return name


def _start_up_file(shell: str) -> Path:
    if shell == "fish":
        return Path(os.getenv("XDG_CONFIG_HOME") or Path.home() / ".config", "fish/conf.d/wherewasi.fish")
    return Path(os.getenv("ZDOTDIR") or Path.home(), ".zshrc") if shell == "zsh" else Path.home() / ".bashrc"

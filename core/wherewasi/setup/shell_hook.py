"""Adding the shell integration to a shell's start-up file, and taking it out again."""

import os
import re
import shlex
import sys
from contextlib import suppress
from importlib.resources import files
from pathlib import Path

from msgspec import Struct

from wherewasi.editors import last_command
from wherewasi.failures.programs import telltale_words
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.model.text import decode
from wherewasi.setup.commit_hook_file import write_script
from wherewasi.system.home import Home, make_private_folder

SHELLS = ("bash", "zsh", "fish")
# A login bash reads the first of these that exists.
_BASH_PROFILES = (".bash_profile", ".bash_login", ".profile")
_MARK = "# wherewasi: `wherewasi setup shell --remove` takes this line out"
_OUR_LINE = re.compile(rf"^.*{re.escape(_MARK)}\r?(?:\n|\Z)", re.M)


class ShellChange(Struct, frozen=True):
    shell: str
    file: Path
    changed: bool


def set_up(home: Home, shell: str | None, remove: bool) -> ShellChange:
    """The script is copied, so that it outlives a reinstall and the shell starts no Python."""
    shell = shell or users_shell()
    start_up, script = file_with_line(shell) or _start_up_file(shell), home.data_dir / f"shell.{shell}"
    quoted = shlex.quote(script.as_posix())
    line = "" if remove else f"test ! -r {quoted} || source {quoted}  {_MARK}\n"
    try:
        if not remove:
            make_private_folder(home.data_dir)
            script.write_bytes(_script_for(shell))
        changed = _put_line(start_up, line)
        if remove:
            script.unlink(missing_ok=True)
            last_command.discard(None)
        if shell == "fish" and changed and not start_up.stat().st_size:
            start_up.unlink()
    except OSError as error:
        hint = (
            "Make it writable." if remove else f"Make it writable, or add this line yourself: source {quoted}"
        )
        raise UnavailableError(f"Cannot change {start_up}: {error.strerror}.", hint) from error
    return ShellChange(shell, start_up, changed)


def update_scripts(home: Home) -> None:
    """Replace the copies that an earlier release left. Shells that start from now on use the new ones."""
    for shell in SHELLS:
        script = home.data_dir / f"shell.{shell}"
        with suppress(OSError):
            if script.read_bytes() != (current := _script_for(shell)):
                write_script(script, current.decode(), script.stat().st_mode)


def _script_for(shell: str) -> bytes:
    # Read as text, which undoes the line ends that git may have given it on Windows.
    source = (files("wherewasi_resources") / "shell" / f"wherewasi.{shell}").read_text("utf-8")
    words = (word.replace("+", "[+]") for word in telltale_words())
    return source.replace("@CHECK_WORDS@", "|".join(words)).encode()


def file_with_line(shell: str) -> Path | None:
    return next((each for each in _start_up_files(shell) if _MARK in _text_of(each)), None)


def _text_of(file: Path) -> str:
    try:
        return decode(file.read_bytes())
    except OSError:
        return ""


def _put_line(file: Path, line: str) -> bool:
    file = file.resolve()  # it may be a link into a folder of dotfiles
    old = decode(file.read_bytes()) if file.exists() else ""
    if line and line in old:
        return False
    rest = _OUR_LINE.sub("", old)
    new = rest + ("\n" if line and rest and not rest.endswith("\n") else "") + line
    if new != old:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_script(file, new, file.stat().st_mode if file.exists() else 0o644)
    return new != old


def users_shell() -> str:
    if (name := Path(os.getenv("SHELL", "")).name.removesuffix(".exe")) not in SHELLS:
        raise InvalidError(
            f"There is no integration for your shell ({name or 'unknown'}).",
            f"Name one of {', '.join(SHELLS)}.",
        )
    return name


def _start_up_file(shell: str) -> Path:
    usual, *profiles = _start_up_files(shell)
    if not profiles:
        return usual
    profile = next((each for each in profiles if each.exists()), profiles[0])
    return usual if usual.name in _text_of(profile) else profile


def _start_up_files(shell: str) -> list[Path]:
    # Git Bash goes by HOME, which Python ignores on Windows.
    home = Path(os.getenv("HOME") or Path.home())
    if shell == "fish":
        return [Path(os.getenv("XDG_CONFIG_HOME") or home / ".config", "fish/conf.d/wherewasi.fish")]
    if shell == "zsh":
        return [Path(os.getenv("ZDOTDIR") or home, ".zshrc")]
    # There, terminals start login shells, which read .bashrc only if their profile says so.
    profiles = _BASH_PROFILES if sys.platform in ("darwin", "win32") else ()
    return [home / name for name in (".bashrc", *profiles)]

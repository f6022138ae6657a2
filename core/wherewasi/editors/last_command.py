"""The last command run in a checkout, and its tests and builds, as the shell integration left them."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.masking.source import Syntax
from wherewasi.model.snapshots import Command
from wherewasi.model.text import decode, one_line, shorten
from wherewasi.system.files import is_own, open_unfollowed
from wherewasi.system.paths import as_on_disk

# As the scripts in `wherewasi_resources/shell` have them.
_FOLDER = "wherewasi-commands-{uid}"
_NAME_CHARS = 100
_CHECKS_ENDING = ".checks"


class CheckRun(Struct, frozen=True):
    """The last run of a command that may test, build or lint."""

    command: Command
    folder: str
    """Where it ran, relative to the checkout."""


def last_command(root: Path, since: float) -> Command | None:
    found = (_read(folder / _name_for(root), root, since) for folder in _folders())
    commands = (run.command for run in found if run and not run.folder)
    return max(commands, key=lambda command: command.at, default=None)


def check_runs(root: Path, since: float) -> list[CheckRun]:
    """Return those that ended after a time, the oldest first."""
    files = (
        file for folder in _folders() for file in _files_in(folder / f"{_name_for(root)}{_CHECKS_ENDING}")
    )
    return sorted(filter(None, (_read(file, root, since) for file in files)), key=lambda run: run.command.at)


def discard(root: Path | None) -> None:
    """Delete what the shells left for one checkout, or with None for all."""
    for folder in _folders():
        for path in _files_in(folder):
            if root is None or path.name.removesuffix(_CHECKS_ENDING) == _name_for(root):
                for file in (*_files_in(path), path):
                    with suppress(OSError):
                        (file.rmdir if file.is_dir() else file.unlink)()


def _files_in(folder: Path) -> Iterator[Path]:
    """List a folder, unless it is another user's or a link."""
    with suppress(OSError):
        if not folder.is_symlink() and is_own(folder.stat()):
            yield from list(folder.iterdir())


def _folders() -> list[Path]:
    """The shell and the tray may have been started with other variables."""
    if sys.platform == "win32":  # Git Bash makes up a number for the user, and its /tmp is this folder
        return list(Path(tempfile.gettempdir()).glob(_FOLDER.format(uid="*")))
    runtime = os.getenv("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}"
    places = dict.fromkeys((runtime, "/dev/shm", tempfile.gettempdir()))
    return [Path(each, _FOLDER.format(uid=os.getuid())) for each in places]


def _name_for(root: Path) -> str:
    return _as_in_shell(root).replace("/", "%")[-_NAME_CHARS:]


def _as_in_shell(root: Path) -> str:
    """Git Bash has `/c/code` for `C:\\code`."""
    path = root.as_posix()
    return f"/{path[0].lower()}{path[2:]}" if root.drive.endswith(":") else path


def _relative(where: str, root: Path) -> str | None:
    """Return a shell's folder relative to the checkout. It may be in the case that it was typed in."""
    top = _as_in_shell(root)
    if sys.platform == "win32":
        is_inside = f"{where}/".casefold().startswith(f"{top}/".casefold())
    else:
        where = as_on_disk(Path(where)).as_posix()
        is_inside = f"{where}/".startswith(f"{top}/")
    return where[len(top) + 1 :] if is_inside else None


def _read(path: Path, root: Path, since: float) -> CheckRun | None:
    with suppress(OSError, ValueError), open_unfollowed(path) as file:
        about = os.fstat(file.fileno())
        if not is_own(about) or about.st_mtime <= since:
            return None
        where, status, text = decode(file.read(limits.MIB) or b"").split("\0", 2)
        if (folder := _relative(where, root)) is not None and text.strip():
            return CheckRun(Command(mask_command(text), int(status), about.st_mtime), folder)
    return None


def mask_command(text: str) -> str:
    """Return the command on one line, and short. Masking comes first, since a cut could split a secret."""
    # Some rules need the lines as they were typed, and others need them joined.
    text = mask_secrets(text[: 20 * limits.COMMAND_CHARS])
    text = one_line(text.replace("\\\n", " ")).strip()
    return shorten(mask_secrets(text, Syntax.COMMAND), limits.COMMAND_CHARS)

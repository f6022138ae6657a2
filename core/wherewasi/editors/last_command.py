"""The last command run in a checkout, as the shell integration left it."""

import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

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


def last_command(root: Path, since: float) -> Command | None:
    found = (_read(folder / _name_for(root), root) for folder in _folders())
    return max((each for each in found if each and each.at >= since), key=lambda it: it.at, default=None)


def discard(root: Path | None) -> None:
    """What the shells left for one checkout, or with None for all."""
    for folder in _folders():
        with suppress(OSError):
            if not folder.is_symlink() and is_own(folder.stat()):
                for file in [folder / _name_for(root)] if root else folder.iterdir():
                    file.unlink()


def _folders() -> list[Path]:
    """The shell and the tray may have been started with other variables."""
    if sys.platform == "win32":  # Git Bash makes up a number for the user, and its /tmp is this folder
        return list(Path(tempfile.gettempdir()).glob(_FOLDER.format(uid="*")))
    runtime = os.getenv("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}"
    return [
        Path(each, _FOLDER.format(uid=os.getuid())) for each in (runtime, "/dev/shm", tempfile.gettempdir())
    ]


def _name_for(root: Path) -> str:
    return _as_in_shell(root).replace("/", "%")[-_NAME_CHARS:]


def _as_in_shell(root: Path) -> str:
    """Git Bash has `/c/code` for `C:\\code`."""
    path = root.as_posix()
    return f"/{path[0].lower()}{path[2:]}" if root.drive.endswith(":") else path


def _is_at(where: str, root: Path) -> bool:
    """A shell may keep a folder's name in the case that it was typed in."""
    if sys.platform == "win32":
        return where.casefold() == _as_in_shell(root).casefold()
    return as_on_disk(Path(where)) == root


def _read(path: Path, root: Path) -> Command | None:
    with suppress(OSError, ValueError), open_unfollowed(path) as file:
        about = os.fstat(file.fileno())
        where, status, text = decode(file.read(limits.MIB) or b"").split("\0", 2)
        if is_own(about) and _is_at(where, root) and text.strip():
            return Command(mask_command(text), int(status), about.st_mtime)
    return None


def mask_command(text: str) -> str:
    """Return the command on one line, and short. Masking comes first, since a cut could split a secret."""
    # Some rules need the lines as they were typed, and others need them joined.
    text = mask_secrets(text[: 20 * limits.COMMAND_CHARS])
    text = one_line(text.replace("\\\n", " ")).strip()
    return shorten(mask_secrets(text, Syntax.COMMAND), limits.COMMAND_CHARS)

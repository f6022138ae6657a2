"""The last command run in a checkout, as the shell integration left it."""

import os
import tempfile
from contextlib import suppress
from pathlib import Path

from wherewasi.model import limits
from wherewasi.model.commands import mask_command
from wherewasi.model.snapshots import Command
from wherewasi.model.text import decode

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
            if not folder.is_symlink() and folder.stat().st_uid == os.getuid():
                for file in [folder / _name_for(root)] if root else folder.iterdir():
                    file.unlink()


def _folders() -> list[Path]:
    """The shell and the tray may have been started with other variables."""
    runtime = os.getenv("XDG_RUNTIME_DIR") or f"/run/user/{os.getuid()}"
    return [
        Path(each, _FOLDER.format(uid=os.getuid())) for each in (runtime, "/dev/shm", tempfile.gettempdir())
    ]


def _name_for(root: Path) -> str:
    return str(root).replace("/", "%")[-_NAME_CHARS:]


def _read(path: Path, root: Path) -> Command | None:
    with (
        suppress(OSError, ValueError),
        os.fdopen(os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK), "rb") as file,
    ):
        about = os.fstat(file.fileno())
        where, status, text = decode(file.read(limits.MIB) or b"").split("\0", 2)
        if about.st_uid == os.getuid() and where == str(root) and text.strip():
            return Command(mask_command(text), int(status), about.st_mtime)
    return None

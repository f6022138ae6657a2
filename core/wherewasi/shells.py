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
    """The shell and the tray may have been started with other variables, so each place is tried."""
    name = str(root).replace("/", "%")[-_NAME_CHARS:]
    places = {os.getenv("XDG_RUNTIME_DIR"), f"/run/user/{os.getuid()}", "/dev/shm", tempfile.gettempdir()}
    found = (_read(Path(each, _FOLDER.format(uid=os.getuid()), name), root) for each in places if each)
    return max((each for each in found if each and each.at >= since), key=lambda it: it.at, default=None)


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

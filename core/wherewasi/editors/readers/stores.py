"""Finding editors' state files, and opening them so that nothing is written or waited for."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from wherewasi.editors.catalog import Editor
from wherewasi.editors.spots import Spot
from wherewasi.model import limits
from wherewasi.model.redaction import is_secret_file

_LOCK_SECONDS = 0.01


def config_folders(editor: Editor) -> list[Path]:
    return _folders(editor, "XDG_CONFIG_HOME", ".config", "config")


def data_folders(editor: Editor) -> list[Path]:
    return _folders(editor, "XDG_DATA_HOME", ".local/share", "data")


def read_store(file: Path) -> bytes:
    if not file.is_file() or file.stat().st_size > limits.EDITOR_STATE_BYTES:
        raise ValueError("not a file of a size to read")
    return file.read_bytes()


def open_database(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=_LOCK_SECONDS))


def spot_at_offset(root: Path, relative: str, offset: object, *, in_bytes: bool) -> Spot:
    """Counted in the file on disk, so unsaved edits above the cursor shift it."""
    path = f"{root}/{relative}"
    if (
        not isinstance(offset, int)
        or not 0 <= offset <= limits.EDITOR_STATE_BYTES
        or is_secret_file(relative)
    ):
        return Spot(path)
    try:
        # Both editors count a CRLF as one, which is how text mode reads it.
        with (root / relative).open(encoding="utf-8-sig", errors="replace") as file:
            before = file.read(offset)
    except OSError:
        return Spot(path)
    if in_bytes:
        before = before.encode()[:offset].decode(errors="ignore")
    return Spot(path, before.count("\n") + 1, len(before) - before.rfind("\n"))


def _folders(editor: Editor, variable: str, usual: str, in_flatpak: str) -> list[Path]:
    home = Path.home()
    folders = [Path(os.getenv(variable) or home / usual), home / usual]
    for program in editor.programs:
        folders += [home / ".var/app" / program / in_flatpak, home / "snap" / program / "current" / usual]
    return [folder for folder in dict.fromkeys(folders) if folder.is_absolute() and folder.is_dir()]

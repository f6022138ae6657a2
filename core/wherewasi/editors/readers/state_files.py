"""Finding editors' state files, and opening them so that nothing is written or waited for."""

import os
import sqlite3
import sys
from collections.abc import Sequence
from contextlib import closing
from io import TextIOWrapper
from pathlib import Path

from wherewasi.editors.catalog import Editor
from wherewasi.editors.positions import EditorPosition
from wherewasi.git.runner import Git
from wherewasi.git.status import new_files_option
from wherewasi.model import limits
from wherewasi.model.encodings import encoding_of
from wherewasi.model.private_files import is_secret_file

_LOCK_SECONDS = 0.01


def config_folders(editor: Editor) -> list[Path]:
    return _folders(editor, "XDG_CONFIG_HOME", ".config", "config", "APPDATA")


def data_folders(editor: Editor) -> list[Path]:
    return _folders(editor, "XDG_DATA_HOME", ".local/share", "data", "LOCALAPPDATA")


def read_store(file: Path) -> bytes:
    if not file.is_file() or file.stat().st_size > limits.EDITOR_STATE_BYTES:
        raise ValueError("not a file of a size to read")
    return file.read_bytes()


def open_database(file: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(f"{file.as_uri()}?mode=ro", uri=True, timeout=_LOCK_SECONDS))


def positions_at_offsets(
    root: Path, offsets: Sequence[tuple[str, object]], *, in_bytes: bool
) -> list[EditorPosition]:
    """Counted in the files on disk, so unsaved edits above a cursor shift it. An ignored one is not read."""
    if not offsets:
        return []
    git = Git(root)
    listed = git.probe("ls-files", "-z", "--cached", *new_files_option(git), "--", *(it[0] for it in offsets))
    readable = {path for path in (listed or "").split("\0") if not is_secret_file(path)}
    return [
        _position_at(root, path, offset if path in readable else None, in_bytes) for path, offset in offsets
    ]


def _position_at(root: Path, relative: str, offset: object, in_bytes: bool) -> EditorPosition:
    path = f"{root}/{relative}"
    if not isinstance(offset, int) or not 0 <= offset <= limits.EDITOR_STATE_BYTES:
        return EditorPosition(path)
    try:
        # Both editors count a CRLF as one, which is how text mode reads it.
        with (
            (root / relative).open("rb") as raw,
            TextIOWrapper(raw, encoding_of(raw.peek()), "replace") as file,
        ):
            before = file.read(offset)
    except OSError:
        return EditorPosition(path)
    if in_bytes:
        before = before.encode()[:offset].decode(errors="ignore")
    return EditorPosition(path, before.count("\n") + 1, len(before) - before.rfind("\n"))


def _folders(editor: Editor, variable: str, usual: str, in_flatpak: str, on_windows: str) -> list[Path]:
    home = Path.home()
    folders = [Path(os.getenv(variable) or home / usual), home / usual]
    if sys.platform == "win32":
        folders.append(Path(os.getenv(on_windows, "")))
    elif sys.platform == "darwin":
        folders.append(home / "Library/Application Support")
    for program in editor.programs:
        folders += [home / ".var/app" / program / in_flatpak, home / "snap" / program / "current" / usual]
    return [folder for folder in dict.fromkeys(folders) if folder.is_absolute() and folder.is_dir()]

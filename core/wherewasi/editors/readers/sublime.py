"""Sublime Text keeps its windows in a session file. Unsaved text in it is dropped as it is parsed."""

import json
import re
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from wherewasi.editors.known_files import written_at
from wherewasi.editors.positions import EditorPosition, path_in
from wherewasi.editors.readers import EditorQuery, Tabs
from wherewasi.editors.readers.state_files import config_folders, positions_at_offsets, read_store
from wherewasi.model import limits

_WANTED = frozenset(
    "windows groups sheets file selected stack_index settings selection project workspace_name".split()
)


def read(query: EditorQuery) -> Tabs:
    sessions = [
        file
        for config in config_folders(query.editor)
        for file in config.glob("[Ss]ublime[- ][Tt]ext*/Local/*Session.sublime_session")
    ]
    newest = max(sessions, key=written_at, default=None)
    if newest is None or not (query.was_seen or query.is_from_this_run(written_at(newest))):
        return Tabs()
    saved_at = written_at(newest)
    session = json.loads(read_store(newest), strict=False, object_pairs_hook=_wanted_only)
    for window in session["windows"]:
        if positions := _open_in(window, query.root):
            return Tabs(positions, saved_at)
    return Tabs()


def _wanted_only(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    return {key: value for key, value in pairs if key in _WANTED}


def _open_in(window: dict[str, Any], root: Path) -> list[EditorPosition]:
    ranked = [
        (not (sheet.get("selected") or index == group.get("selected")), sheet.get("stack_index", 0), sheet)
        for group in window.get("groups", ())
        for index, sheet in enumerate(group.get("sheets", ()))
        if isinstance(sheet.get("file"), str)
    ]
    # Paths are relative to the window's workspace file, and so is that of its project, if it has one.
    base = _path(window.get("workspace_name") or window.get("project") or "").parent
    sheets = [
        (str(base / _path(each["file"])), each) for *_, each in sorted(ranked, key=lambda each: each[:2])
    ]
    inside = [(found, sheet) for path, sheet in sheets if (found := path_in(root, path))][: limits.OPEN_FILES]
    return positions_at_offsets(root, [(path, _offset(sheet)) for path, sheet in inside], in_bytes=False)


def _path(stored: str) -> Path:
    """On Windows it writes `/C/code` for `C:/code`."""
    return Path(re.sub(r"^/([A-Za-z])/", r"\1:/", stored) if sys.platform == "win32" else stored)


def _offset(sheet: dict[str, Any]) -> object:
    with suppress(LookupError, TypeError):
        return sheet["settings"]["selection"][0][1]
    return None

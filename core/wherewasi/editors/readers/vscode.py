"""VS Code and its forks keep a database for each workspace, which they write as a window loses the focus."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from wherewasi.editors.known_files import written_at
from wherewasi.editors.positions import EditorPosition, path_in
from wherewasi.editors.readers import EditorQuery
from wherewasi.editors.readers.state_files import config_folders, open_database, read_store
from wherewasi.model import limits
from wherewasi.system.paths import from_uri_path, real_path

_TABS = "memento/workbench.parts.editor"
_POSITIONS = "memento/workbench.editors.files.textFileEditor"
_CHANGED_SHAPE = (LookupError, TypeError, ValueError, AttributeError)
_ANY_FOLDER = "/"


def read(query: EditorQuery) -> list[EditorPosition]:
    for database, folder in sorted(_workspaces(query), key=lambda each: -written_at(each[0])):
        is_own = folder == query.root.as_posix()
        if query.is_from_this_run(written_at(database)) or (is_own and query.was_seen):
            positions = _open_in(database)
            if is_own or any(path_in(query.root, position.path) for position in positions):
                return positions
    return []


def _workspaces(query: EditorQuery) -> Iterator[tuple[Path, str]]:
    """Those on the checkout, on a folder in it, or on one around it."""
    root = f"{query.root.as_posix()}/"
    for config in config_folders(query.editor):
        for name in query.editor.folders:
            storage = config / name / "User/workspaceStorage"
            for workspace in os.listdir(storage) if storage.is_dir() else ():  # noqa: PTH208
                with suppress(OSError, *_CHANGED_SHAPE):
                    folder = _folder_of(f"{storage}/{workspace}")
                    within = f"{folder.rstrip('/')}/"
                    if folder == _ANY_FOLDER or (
                        folder and (within.startswith(root) or root.startswith(within))
                    ):
                        yield storage / workspace / "state.vscdb", folder


@lru_cache(maxsize=2048)
def _folder_of(workspace: str) -> str:
    """It never changes, and there are hundreds. Empty for a remote one."""
    described = json.loads(read_store(Path(workspace, "workspace.json")))
    if "folder" not in described:
        return _ANY_FOLDER
    path = _local_path(described["folder"])
    return path and real_path(path).as_posix()


def _open_in(database: Path) -> list[EditorPosition]:
    with open_database(database) as connection:
        query = "SELECT key, value FROM ItemTable WHERE key IN (?, ?) AND length(value) <= ?"
        stored = dict(connection.execute(query, (_TABS, _POSITIONS, limits.EDITOR_STATE_BYTES)))
    layout = json.loads(stored[_TABS])["editorpart.state"]
    positions: dict[str, Any] = {}
    with suppress(*_CHANGED_SHAPE):
        pairs = json.loads(stored[_POSITIONS])["textEditorViewState"]
        positions = {_local_path(uri): by_group for uri, by_group in pairs}
    groups = _groups(layout["serializedGrid"]["root"])
    return [
        _position(path, positions.get(path), group.get("id"))
        for group in sorted(groups, key=lambda each: each.get("id") != layout.get("activeGroup"))
        for path in _tabs(group)
    ]


def _groups(node: dict[str, Any]) -> list[dict[str, Any]]:
    if node["type"] == "leaf":
        return [node["data"]]
    return [group for child in node["data"] for group in _groups(child)]


def _tabs(group: dict[str, Any]) -> Iterator[str]:
    for index in group.get("mru") or range(len(group["editors"])):
        with suppress(*_CHANGED_SHAPE):  # settings, terminals and comparisons name no one file
            resource = json.loads(group["editors"][index]["value"])["resourceJSON"]
            if resource["scheme"] == "file":
                yield from_uri_path(resource["path"])


def _position(path: str, by_group: Any, group: object) -> EditorPosition:
    with suppress(*_CHANGED_SHAPE):
        cursor = by_group[str(group)]["cursorState"][0]["position"]
        return EditorPosition(path, cursor["lineNumber"], cursor["column"])
    return EditorPosition(path)


def _local_path(uri: str) -> str:
    return from_uri_path(unquote(uri.removeprefix("file://"))) if uri.startswith("file:///") else ""

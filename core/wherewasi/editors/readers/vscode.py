"""VS Code and its forks keep a database for each workspace, which they write as a window loses the focus."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from wherewasi.editors.known_files import written_at
from wherewasi.editors.paths_to_checkout import resolve_near
from wherewasi.editors.positions import EditorPosition, path_in
from wherewasi.editors.readers import EditorQuery, Tabs
from wherewasi.editors.readers.state_files import open_database
from wherewasi.editors.vscode_workspaces import CHANGED_SHAPE, local_path, workspaces_of
from wherewasi.model import limits
from wherewasi.system.paths import from_uri_path

_TABS = "memento/workbench.parts.editor"
_POSITIONS = "memento/workbench.editors.files.textFileEditor"
_DRIVE = re.compile(r"^/?[A-Z]:")

# A workspace stays on its folder, and there are hundreds.
_folder_near = lru_cache(maxsize=8192)(resolve_near)


def read(query: EditorQuery) -> Tabs:
    # One with several folders may have the checkout among them.
    near = [
        each
        for each in workspaces_of(query.editor)
        if each.path and (not each.is_folder or _folder_near(query.root, each.path))
    ]
    for workspace in sorted(near, key=lambda each: -written_at(each.database)):
        saved_at = written_at(workspace.database)
        is_own = workspace.is_folder and _folder_near(query.root, workspace.path) == query.root
        if query.is_from_this_run(saved_at) or (is_own and query.was_seen):
            with suppress(LookupError):  # a window that has never had a tab
                positions = open_in(workspace.database)
                if is_own or any(path_in(query.root, position.path) for position in positions):
                    return Tabs(positions, saved_at)
    return Tabs()


def open_in(database: Path) -> list[EditorPosition]:
    with open_database(database) as connection:
        query = "SELECT key, value FROM ItemTable WHERE key IN (?, ?) AND length(value) <= ?"
        stored = dict(connection.execute(query, (_TABS, _POSITIONS, limits.EDITOR_STATE_BYTES)))
    layout = json.loads(stored[_TABS])["editorpart.state"]
    positions: dict[str, Any] = {}
    with suppress(*CHANGED_SHAPE):
        pairs = json.loads(stored[_POSITIONS])["textEditorViewState"]
        positions = {_as_in_address(local_path(uri)): by_group for uri, by_group in pairs}
    groups = _groups(layout["serializedGrid"]["root"])
    return [
        _position(path, positions.get(_as_in_address(path)), group.get("id"))
        for group in sorted(groups, key=lambda each: each.get("id") != layout.get("activeGroup"))
        for path in _tabs(group)
    ]


def _groups(node: dict[str, Any]) -> list[dict[str, Any]]:
    if node["type"] == "leaf":
        return [node["data"]]
    return [group for child in node["data"] for group in _groups(child)]


def _tabs(group: dict[str, Any]) -> Iterator[str]:
    for index in group.get("mru") or range(len(group["editors"])):
        with suppress(*CHANGED_SHAPE):  # settings, terminals and comparisons name no one file
            resource = json.loads(group["editors"][index]["value"])["resourceJSON"]
            if resource["scheme"] == "file":
                yield from_uri_path(resource["path"])


def _position(path: str, by_group: Any, group: object) -> EditorPosition:
    with suppress(*CHANGED_SHAPE):
        cursor = by_group[str(group)]["cursorState"][0]["position"]
        return EditorPosition(path, cursor["lineNumber"], cursor["column"])
    return EditorPosition(path)


def _as_in_address(path: str) -> str:
    """Lower the drive letter. A tab's path keeps its case, and the address of its cursor does not."""
    return _DRIVE.sub(lambda drive: drive[0].lower(), path)

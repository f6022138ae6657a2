"""Placing a VS Code window whose title names a workspace, or a folder that is no checkout."""

import os
import sqlite3
import time
from collections.abc import Mapping
from pathlib import Path

from wherewasi.editors.catalog import Editor
from wherewasi.editors.known_files import KnownFiles, written_at
from wherewasi.editors.paths_to_checkout import resolve_near
from wherewasi.editors.processes import Process
from wherewasi.editors.readers.state_files import read_store
from wherewasi.editors.readers.vscode import open_in
from wherewasi.editors.titles import Hints
from wherewasi.editors.vscode_workspaces import CHANGED_SHAPE, Workspace, local_path, workspaces_of
from wherewasi.model import jsonc
from wherewasi.model.text import DAY
from wherewasi.system.guarded_folders import guarded_folder_around


def titled_workspace(editor: Editor, hints: Hints, *, is_folder: bool) -> Workspace | None:
    """Return the last used of that name. One with several folders is titled `acme (Workspace)`."""
    if is_folder:
        names = set(hints.parts)
    else:  # the word in brackets is translated
        names = {part.rpartition(" (")[0] for part in hints.parts if part.endswith(")")}
    workspaces = workspaces_of(editor) if names and editor.family == "vscode" else ()
    named = [each for each in workspaces if each.is_folder == is_folder and each.name in names]
    return max(named, key=lambda each: written_at(each.database), default=None)


def workspaces_in_use(editor: Editor, process: Process | None) -> list[Workspace]:
    since = max(time.time() - DAY / 2, process.started_at - 1 if process else 0)
    return [each for each in workspaces_of(editor) if written_at(each.database) >= since]


def unwatched_folder(
    editor: Editor, process: Process | None, hints: Hints, files: Mapping[Path, KnownFiles]
) -> Path | None:
    """Return the titled folder, unless the window may be on a watched one of that name.

    A watched checkout may well have the same name, or a subfolder with it. If the editor has both open,
    their tabs tell which has the titled file.
    """
    in_use = workspaces_in_use(editor, process) if editor.family == "vscode" and hints.parts else []
    named = [each for each in in_use if each.is_folder and each.path and each.name in hints.parts]
    if len(named) > 1:
        with_file = [each for each in named if any(Path(tab).name in hints.names for tab in _tabs(each))]
        named = with_file or named
    if not named or any(resolve_near(root, each.path) for root in files for each in named):
        return None
    return Path(named[0].path)


def root_shown(
    workspace: Workspace, hints: Hints, files: Mapping[Path, KnownFiles], last: Path | None
) -> Path | None:
    """Return the watched checkout that a workspace's window shows. `last` is the one it showed before."""
    if not workspace.path:
        return None
    tabs = _tabs(workspace)
    if titled := next((tab for tab in tabs if Path(tab).name in hints.names), None):
        return root_holding(titled, files)
    # The file was opened after the tabs were saved, or the title names none.
    folders = folders_of(workspace)
    roots = {root for root in files if any(resolve_near(root, path) for path in folders or tabs)}
    is_all_watched = bool(folders) and all(root_holding(folder, files) for folder in folders)
    with_file = {root for root in roots if any(map(files[root].ending_in, hints.names))}
    just_saved = {root for root in with_file if files[root].has_just_saved(hints.names)}
    if len(just_saved) == 1:
        return just_saved.pop()
    if not (is_all_watched or last in with_file or len(hints.parts) == 1):
        return None  # the file may be in a folder that cannot be looked at
    candidates = with_file or roots
    if last in candidates:
        return last
    if len(candidates) == 1 and is_all_watched:
        return candidates.pop()
    return root_holding(tabs[0], files) if tabs and not with_file else None


def root_holding(path: str, roots: Mapping[Path, object]) -> Path | None:
    """Return the innermost of the roots that a path is in."""
    holding = (root for root in roots if (real := resolve_near(root, path)) and real.is_relative_to(root))
    return max(holding, key=lambda root: len(root.parts), default=None)


def folders_of(workspace: Workspace) -> list[str]:
    """Return a workspace's folders, or none if its file cannot be read without macOS asking the user."""
    if workspace.is_folder:
        return [workspace.path]
    file = Path(workspace.path)
    if guarded_folder_around(file):
        return []
    try:
        folders = jsonc.parse(read_store(file).decode("utf-8-sig"))["folders"]
        return [
            os.path.normpath(file.parent / each["path"]) if "path" in each else local_path(each["uri"])
            for each in folders
        ]
    except (OSError, RecursionError, *CHANGED_SHAPE):
        return []


def _tabs(workspace: Workspace) -> list[str]:
    try:
        return [position.path for position in open_in(workspace.database)]
    except (sqlite3.Error, RecursionError, *CHANGED_SHAPE):
        return []

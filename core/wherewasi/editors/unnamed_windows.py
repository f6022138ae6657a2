"""Placing an editor's window whose title names no project.

That is Cursor's window for agents, and every window on macOS without the Accessibility permission. A card for
the wrong repository is worse than none, so where the evidence is split, nothing is guessed.
"""

import time
from collections.abc import Collection, Iterator, Mapping
from itertools import islice
from pathlib import Path

from wherewasi.editors.catalog import Editor
from wherewasi.editors.known_files import JUST_NOW_SECONDS, KnownFiles, written_at
from wherewasi.editors.paths_to_checkout import resolve_near
from wherewasi.editors.processes import Process
from wherewasi.editors.vscode_workspaces import Workspace
from wherewasi.editors.workspace_windows import folders_of, root_holding, workspaces_in_use
from wherewasi.git.repository import Repository, enclosing_root, is_submodule
from wherewasi.git.status import list_worktree
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import MINUTE
from wherewasi.system.guarded_folders import guarded_folder_around

_DEEPEST_HELPER = 3
_MOST_PROCESSES = 100
_MOST_ASKED_FOR_CHANGES = 5


def likeliest_root(
    editor: Editor | None, process: Process | None, files: Mapping[Path, KnownFiles], last: Path | None
) -> Path | None:
    """Return the editor's only project, else the one that just changed, else the window's `last`."""
    workspaces = workspaces_in_use(editor, process) if editor and editor.family == "vscode" else []
    if not all(each.path for each in workspaces):
        return None  # the window may be that remote one
    # None stands for the projects that are not watched.
    projects = {*_helpers_projects(process, files)} if process else set()
    projects |= {root for each in workspaces for root in _projects_of(each, files)}
    if len(projects) == 1:
        return projects.pop()
    candidates = [root for root in files if root in projects or not projects]
    changes = _recent_changes(candidates)
    if not changes:
        # It may have gone over to a project whose changes are not seen.
        return last if last in candidates and None not in projects else None
    latest = max(changes.values())
    close = [root for root, at in changes.items() if latest - at < MINUTE]
    if len(close) == 1:
        return close[0]
    return last if last in close else None


def _projects_of(workspace: Workspace, files: Mapping[Path, KnownFiles]) -> Iterator[Path | None]:
    for folder in folders_of(workspace) or [""]:
        yield (holding := root_holding(folder, files))
        if holding is None:
            yield from (root for root in files if resolve_near(root, folder))


def _helpers_projects(editor: Process, files: Mapping[Path, KnownFiles]) -> Iterator[Path | None]:
    """Yield the projects that its language servers and built-in terminals run in."""
    folders = {each.folder for each in islice(_family(editor, _DEEPEST_HELPER), _MOST_PROCESSES)}
    for folder in filter(None, folders):
        if root := root_holding(str(folder), files):
            nearest = enclosing_root(folder)
            yield root if nearest in (root, None) or (nearest and is_submodule(nearest)) else None
        elif guarded_folder_around(folder) or enclosing_root(folder) not in (None, Path.home()):
            yield None


def _family(process: Process, depth: int) -> Iterator[Process]:
    yield process
    for child in process.children() if depth else ():
        yield from _family(child, depth - 1)


def _recent_changes(roots: Collection[Path]) -> dict[Path, float]:
    """Return when each checkout's work last changed, if that was just now. The last used few are asked."""
    by_use = sorted(roots, key=lambda root: -written_at(root / ".git"))
    changed_at = {root: _changed_at(root) for root in by_use[:_MOST_ASKED_FOR_CHANGES]}
    return {root: at for root, at in changed_at.items() if abs(time.time() - at) < JUST_NOW_SECONDS}


def _changed_at(root: Path) -> float:
    try:
        return max((written_at(root / file.path) for file in list_worktree(Repository.at(root))), default=0)
    except WherewasiError:
        return 0  # the tracker reports a checkout that cannot be read

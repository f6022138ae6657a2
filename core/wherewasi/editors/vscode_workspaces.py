"""The folders and workspaces that VS Code or a fork has had open. Only the editor's own files are read."""

import json
import os
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache
from pathlib import Path, PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from wherewasi.editors.catalog import Editor
from wherewasi.editors.readers.state_files import config_folders, read_store
from wherewasi.system.paths import from_uri_path

CHANGED_SHAPE = (LookupError, TypeError, ValueError, AttributeError)


class Workspace(NamedTuple):
    """What one window had open."""

    database: Path
    name: str
    """As a title has it."""
    path: str
    """The folder, or the `.code-workspace` file. It is empty for a remote one."""
    is_folder: bool


def workspaces_of(editor: Editor) -> Iterator[Workspace]:
    for config in config_folders(editor):
        for name in editor.folders:
            storage = config / name / "User/workspaceStorage"
            for workspace in os.listdir(storage) if storage.is_dir() else ():  # noqa: PTH208
                with suppress(OSError, *CHANGED_SHAPE):
                    yield _described(f"{storage}/{workspace}")


def local_path(uri: str) -> str:
    """Return the path of a `file:` address, and nothing for another."""
    return from_uri_path(unquote(uri.removeprefix("file://"))) if uri.startswith("file:///") else ""


@lru_cache(maxsize=2048)
def _described(storage: str) -> Workspace:
    """Read a workspace's description. It never changes, and there are hundreds."""
    described = json.loads(read_store(Path(storage, "workspace.json")))
    is_folder = "folder" in described
    uri = described["folder" if is_folder else "workspace"]
    name = PurePosixPath(unquote(uri)).name
    if not is_folder:
        name = "Untitled" if name == "workspace.json" else name.removesuffix(".code-workspace")
    return Workspace(Path(storage, "state.vscdb"), name, local_path(uri), is_folder)

"""What the title of a git client's window says of its repository."""

import os
import re
from pathlib import Path

from wherewasi.editors.titles import read_title

# git gui and git-cola end their titles with the path.
_BEFORE_A_PATH = re.compile(r" (?=/|~/|[A-Za-z]:[/\\])")
_BETWEEN_PARTS = re.compile(r" [-–—(]|: ")


def titled_folder(title: str) -> Path | None:
    """Return the folder that a title gives whole, or as gitg does: a name, and its parent in brackets."""
    ending = _BEFORE_A_PATH.split(title, maxsplit=1)[-1]
    hints = read_title(ending if ending != title and read_title(ending).paths else title)
    joined = [folder / name for folder in hints.paths for name in hints.names]
    return next(filter(os.path.isdir, [*joined, *hints.paths]), None)


def names(title: str, folder_name: str) -> bool:
    """Say whether a title has a folder's name whole, and not as the start or end of a longer one."""
    return re.search(rf"(?<![\w.-]){re.escape(folder_name)}(?![\w./\\-])", title) is not None


def names_a_repository(title: str) -> bool:
    """A title in one part is only the app's name, or a dialog's."""
    return _BETWEEN_PARTS.search(title) is not None

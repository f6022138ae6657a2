"""Telling whether a path that an editor names leads to a checkout, without looking in other folders.

An editor's state names every folder that it has had open. On macOS a look into Documents or Downloads raises
a privacy dialog, and anywhere one into a network drive can hang. So paths are compared as text first.
"""

import os
import sys
import unicodedata
from pathlib import Path

from wherewasi.system.paths import real_path


def resolve_near(root: Path, path: str) -> Path | None:
    """Return the real path, if it is in the checkout or is a folder around it.

    A link is followed only if it stands in a folder on the way to the checkout or to the user's home.
    """
    if "\0" in path or not os.path.isabs(path):  # noqa: PTH117 - far quicker
        return None
    if not (path.startswith(f"{root}{os.sep}") or _leads_near(str(root), path)):
        return None
    real = real_path(path)
    return real if real.is_relative_to(root) or root.is_relative_to(real) else None


def _leads_near(root: str, path: str) -> bool:
    home = os.path.realpath(Path.home())
    current, *names = Path(os.path.normpath(path)).parts
    if not current.startswith("\\\\"):  # a network share is not asked
        current = _followed(current)
    for name in names:
        if _is_within(current, root):
            return True
        if not (_is_within(root, current) or _is_within(home, current)):
            return False
        current = _followed(os.path.join(current, name))  # noqa: PTH118
    return _is_within(current, root) or _is_within(root, current)


def _is_within(path: str, folder: str) -> bool:
    """Compare two paths as text, in any case and with accents in either form."""
    return _folded(path).startswith(_folded(folder))


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", os.path.normcase(path)).casefold().rstrip(os.sep) + os.sep


def _followed(path: str) -> str:
    """Windows also has junctions, short names and `subst`, none of which is called a link."""
    return os.path.realpath(path) if sys.platform == "win32" or os.path.islink(path) else path  # noqa: PTH114

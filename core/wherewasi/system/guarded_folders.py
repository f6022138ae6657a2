"""The folders that macOS asks the user about before a program may look inside."""

import sys
from pathlib import Path

_MAY_HOLD_CODE = ("Desktop", "Documents", "Downloads")
_OTHERS = ("Library", "Movies", "Music", "Pictures")
_OTHER_DISKS = Path("/Volumes")
REMEDY = "Allow your terminal, or Python, in System Settings > Privacy & Security > Files & Folders."


def guarded_folders() -> list[Path]:
    """Return them all, or none on another system. It touches no file."""
    if sys.platform != "darwin":
        return []
    return [*(Path.home() / name for name in (*_MAY_HOLD_CODE, *_OTHERS)), _OTHER_DISKS]


def guarded_folders_for_code() -> list[Path]:
    """Return those in which people keep repositories."""
    return [folder for folder in guarded_folders() if folder.name in _MAY_HOLD_CODE]


def guarded_folder_around(path: Path) -> Path | None:
    return next((folder for folder in guarded_folders() if path.is_relative_to(folder)), None)

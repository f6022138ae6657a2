"""Keeping a file that the user names apart from a home's own files."""

import os
from pathlib import Path

from wherewasi.errors import InvalidError
from wherewasi.home import Home
from wherewasi.operations import own_data
from wherewasi.transfer.overwriting import SIDE_ENDINGS


def refuse_own_files(home: Home, path: Path) -> None:
    """Raise if `path` leads to this home's journal or another of its files. No option gets past this."""
    journal = os.path.realpath(home.store_file)
    parts = [Path(journal + ending) for ending in ("", *SIDE_ENDINGS)]
    if _is_among(path, parts):
        raise InvalidError(f"{path} is part of the journal itself.", "Name another file.")
    if _is_among(path, own_data.files_of(home)):
        raise InvalidError(f"{path} is one of wherewasi's own files.", "Name another file.")


def is_in_a_home(journal: Path) -> bool:
    """Tell whether a file has the name of a home's journal, and a home's other data beside it."""
    home = Home.at(journal.parent)
    others = set(own_data.files_of(home)) - {home.store_file, home.config_file}
    return journal == home.store_file and bool(others)


def _is_among(path: Path, files: list[Path]) -> bool:
    if Path(os.path.realpath(path)) in files:  # even before it exists
        return True
    return path.exists() and any(each.exists() and each.samefile(path) for each in files)

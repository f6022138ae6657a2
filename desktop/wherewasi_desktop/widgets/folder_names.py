"""Naming a folder to the user."""

from pathlib import Path

from wherewasi.model.text import one_line


def short_path(path: Path) -> str:
    home = Path.home()
    return one_line(str("~" / path.relative_to(home) if path.is_relative_to(home) else path))

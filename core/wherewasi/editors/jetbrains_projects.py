"""Finding the projects that JetBrains IDEs have made in a checkout."""

import os
from collections import deque
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

_DEEPEST = 3
_MOST_FOLDERS = 200
_NOT_PROJECTS = frozenset({"node_modules", "vendor", "venv", "target", "build"})
_RIDER_PREFIX = ".idea."


class Project(NamedTuple):
    """One project, or in Rider one solution."""

    folder: Path
    settings: Path
    """The folder that holds its `workspace.xml`."""
    solution: str | None = None

    @property
    def name(self) -> str:
        """This is what its window's title calls it."""
        try:
            return (self.settings / ".name").read_text("utf-8", "replace").strip()
        except OSError:
            return (self.solution or self.folder.name).removesuffix(".dir")

    @property
    def opened_by(self) -> Path:
        """This is the path that makes the IDE open it. Given a folder, Rider would open no solution."""
        files = [self.folder / f"{self.solution}.{ending}" for ending in ("sln", "slnx") if self.solution]
        return next(filter(Path.is_file, files), self.folder)


def projects_at(folder: Path) -> list[Project]:
    """Return one folder's projects. Rider keeps each in `.idea/.idea.SOLUTION/.idea`."""
    settings = folder / ".idea"
    try:
        names = sorted(os.listdir(settings))  # noqa: PTH208 - far quicker
    except OSError:
        return []
    solutions = [
        Project(folder, settings / name / ".idea", name.removeprefix(_RIDER_PREFIX))
        for name in names
        if name.startswith(_RIDER_PREFIX)
    ]
    return [Project(folder, settings), *solutions]


def projects_in(root: Path) -> Iterator[Project]:
    """Yield the projects of a checkout and of its upper folders, the nearest to the top first."""
    waiting = deque([(root, 0)])
    for _ in range(_MOST_FOLDERS):
        if not waiting:
            return
        folder, depth = waiting.popleft()
        with suppress(OSError), os.scandir(folder) as entries:
            names = sorted(entry.name for entry in entries if entry.is_dir(follow_symlinks=False))
            if depth and ".git" in names:  # another repository
                continue
            if ".idea" in names:
                yield from projects_at(folder)
            below = [name for name in names if name[0] != "." and name not in _NOT_PROJECTS]
            waiting.extend((folder / name, depth + 1) for name in below if depth < _DEEPEST)

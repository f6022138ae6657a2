"""Finding a checkout's files by name, for editors whose titles give no path."""

import os
import re
import time
from collections.abc import Iterable
from pathlib import Path

from wherewasi.git.repository import Repository
from wherewasi.git.status import list_known_files
from wherewasi.model.errors import WherewasiError
from wherewasi.system.paths import stays_inside

JUST_NOW_SECONDS = 300
"""A change this recent shows where the user is."""
_MOST_MATCHES = 50
_SOLUTION_ENDING = re.compile(r"\.sln[xf]?\0")


class KnownFiles:
    """Asks git again only once its index has changed."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._repository: Repository | None = None
        self._listed = ""
        self._listed_at: float | None = None

    def ending_in(self, name: str) -> list[str]:
        """Paths that end in a name, or in a few folders and a name. The last one written comes first."""
        listed = self._current()
        found = [name] if stays_inside(name) and os.path.isfile(self._root / name) else []  # noqa: PTH113
        at = listed.find(f"/{name}\0")
        while at >= 0 and len(found) < _MOST_MATCHES:
            found.append(listed[listed.rfind("\0", 0, at) + 1 : at + 1 + len(name)])
            at = listed.find(f"/{name}\0", at + 1)
        return sorted(found, key=lambda path: -written_at(self._root / path))

    def has_just_saved(self, names: Iterable[str]) -> bool:
        """Say whether a file of one of these names was written in the last few minutes."""
        times = (written_at(self._root / path) for name in names for path in self.ending_in(name)[:1])
        return any(abs(time.time() - at) < JUST_NOW_SECONDS for at in times)

    def solutions(self) -> list[str]:
        """Return the names of the .NET solutions, by which Rider and Visual Studio title their windows."""
        listed = self._current()
        ends = (found.start() for found in _SOLUTION_ENDING.finditer(listed))
        return [listed[listed.rfind("\0", 0, end) + 1 : end].rpartition("/")[2] for end in ends]

    def _current(self) -> str:
        try:
            self._repository = self._repository or Repository.at(self._root)
            if (changed_at := written_at(self._repository.git_dir / "index")) != self._listed_at:
                self._listed, self._listed_at = list_known_files(self._repository), changed_at
        except WherewasiError:
            return ""  # the tracker reports a checkout that cannot be read
        return self._listed


def written_at(path: Path) -> float:
    try:
        return path.stat().st_mtime
    except OSError:
        return 0

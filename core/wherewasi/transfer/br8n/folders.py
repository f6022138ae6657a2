"""Which folder an item is from. br8n has one project for all repositories of a name."""

from dataclasses import dataclass, field
from pathlib import PurePosixPath, PureWindowsPath

from wherewasi.transfer.br8n.items import StagedEntry


@dataclass
class Folders:
    """Learns from every item, and is then asked about each in order of time."""

    _pairs: set[tuple[str, str]] = field(default_factory=set)
    _nearest: dict[tuple[str, str | None], tuple[float, str]] = field(default_factory=dict)
    """For each branch and each project: at first its earliest folder, and then the last one asked about."""

    def learn(self, item: StagedEntry) -> None:
        if item.project and item.folder:
            self._pairs.add((item.project, item.folder))
            seen = (item.at, item.folder)
            for key in _keys(item):
                self._nearest[key] = min(self._nearest.get(key, seen), seen)

    def pairs(self) -> list[tuple[str, str]]:
        """Each project's name with each of its folders."""
        return sorted({(name, self._root(name, folder)) for name, folder in self._pairs})

    def of(self, item: StagedEntry) -> str | None:
        """One that names no folder goes with its neighbour on the branch, or else in the project."""
        if item.project and item.folder:
            self._nearest |= dict.fromkeys(_keys(item), (item.at, item.folder))
        found = next((self._nearest[key] for key in _keys(item) if key in self._nearest), None)
        return self._root(item.project, found[1]) if found else None

    def _root(self, name: str, folder: str) -> str:
        """A client may have reported the subfolder that it ran in."""
        if folder.endswith((f"/{name}", f"\\{name}")):
            return folder
        path = PurePosixPath(folder) if folder.startswith("/") else PureWindowsPath(folder)
        above = (str(each) for each in path.parents if each.name == name)
        return next((each for each in above if (name, each) in self._pairs), folder)


def _keys(item: StagedEntry) -> tuple[tuple[str, str | None], ...]:
    return (item.project, item.branch), (item.project, None)

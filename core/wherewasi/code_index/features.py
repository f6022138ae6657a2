"""Features: named sets of paths. The user's come first, and other files go by their top-level package."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from fnmatch import fnmatchcase

from wherewasi.code_index import paths
from wherewasi.code_index.results import Feature
from wherewasi.model.text import well_formed

TOP_LEVEL = "(top level)"
# Folders that only hold packages, whatever loose files they have too.
_CONTAINERS = frozenset("src lib libs packages apps crates cmd internal pkg services modules".split())
_MANIFESTS = frozenset("package.json Cargo.toml go.mod pyproject.toml pom.xml build.gradle".split())


def covers(pattern: str, path: str) -> bool:
    """A file, a folder, or a glob in which `*` crosses folders too."""
    if pattern == "." or path == pattern or path.startswith(f"{pattern}/"):
        return True
    globs = {pattern, pattern.replace("**/", "")} if any(each in pattern for each in "*?[") else ()
    return any(fnmatchcase(path, glob) or fnmatchcase(path, f"{glob}/*") for glob in globs)


def group(files: Collection[str], named: Mapping[str, Sequence[str]]) -> list[Feature]:
    """A file may be in several named features. The packages follow, those with most source first."""
    own = [
        Feature(
            name, tuple(patterns), tuple(it for it in files if any(covers(p, it) for p in patterns)), True
        )
        for name, patterns in named.items()
    ]
    claimed = {path for feature in own for path in feature.files}
    sources = {path for path in files if paths.role(path) == paths.SOURCE}
    packages, members = _packages(files, sources), defaultdict[str, list[str]](list)
    for path in files:
        if path not in claimed:
            members[_home(path, packages)].append(path)
    uses = Counter([*(folder.rpartition("/")[2] for folder in members), *named])

    def name_of(folder: str) -> str:
        last = folder.rpartition("/")[2]
        name = last if uses[last] == 1 else f"{folder}/" if folder in named else folder
        return well_formed(name) or TOP_LEVEL

    order = sorted(members, key=lambda folder: (-len(sources.intersection(members[folder])), folder))
    return own + [Feature(name_of(it), (it or ".",), tuple(members[it]), False) for it in order]


def _packages(files: Collection[str], sources: Collection[str]) -> set[str]:
    split = (path.rpartition("/") for path in files)
    return {folder for folder, slash, name in split if name in _MANIFESTS or folder + slash + name in sources}


def _home(path: str, packages: set[str]) -> str:
    """The outermost package around it, else its top-level folder."""
    *folders, _ = path.split("/")
    for depth, name in enumerate(folders, 1):
        if (folder := "/".join(folders[:depth])) in packages and name not in _CONTAINERS:
            return folder
    return "/".join(folders) if "/".join(folders) in packages else "".join(folders[:1])

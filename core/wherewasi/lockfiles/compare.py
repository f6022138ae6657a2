"""What changed between two states of a lockfile or a manifest."""

import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Collection

from msgspec.structs import replace

from wherewasi.lockfiles.formats import format_of, is_lockfile, project_folder
from wherewasi.lockfiles.packages import Package, UnknownVersionError, are_tooling
from wherewasi.lockfiles.tooling import is_tooling_file
from wherewasi.model.encodings import decode_text
from wherewasi.model.text import well_formed
from wherewasi.model.upstream_changes import DependencyChange

Files = Callable[[str], bytes | None]
"""Gives a file by its path in one commit. It may raise `UnreadableError`."""

_CONFLICT_MARKER = re.compile(r"^<{7} ", re.MULTILINE)
_EXPLAINED_BY = {
    "go.sum": "go.mod",
    "Gemfile": "Gemfile.lock",
    "gems.rb": "gems.locked",
    "build.gradle": "gradle.lockfile",
    "build.gradle.kts": "gradle.lockfile",
}
# Each sets the versions for all the projects below it.
_CATALOGS = (".versions.toml", "Directory.Packages.props")
_NOT_READ = "wherewasi cannot read that kind of file"


class UnreadableError(Exception):
    """Its text completes the sentence "The file changed, but ..."."""


def compare(
    path: str, before: Files, after: Files, old_path: str | None = None, commit: str = ""
) -> list[DependencyChange]:
    """Return what changed in a file, direct dependencies first. `commit` is the one that `after` reads."""
    if not (kind := format_of(path)) or not kind.read:
        check_unread(path, before, after, old_path)
        return []
    return differences(path, read(old_path or path, before), read(path, after), commit)


def check_unread(path: str, before: Files, after: Files, old_path: str | None) -> None:
    """Raise `UnreadableError` for a file whose format is not read, unless its change is no news."""
    if before(old_path or path) != after(path) and not _is_explained(path, before, after):
        raise UnreadableError(_NOT_READ)


def differences(
    path: str, old: dict[str, list[Package]], new: dict[str, list[Package]], commit: str
) -> list[DependencyChange]:
    """Return how the packages of the file at `path` changed, direct dependencies first."""
    ecosystem = kind.ecosystem if (kind := format_of(path)) else ""
    changes = []
    for name in sorted(old.keys() | new.keys()):
        if difference := _difference(old.get(name, []), new.get(name, [])):
            gone, come, direct = difference
            tooling = are_tooling(new.get(name) or old[name])
            changes.append(
                DependencyChange(ecosystem, name, _listed(gone), _listed(come), direct, path, commit, tooling)
            )
    return sorted(changes, key=lambda change: not change.direct)


def without_repeats(changes: Collection[DependencyChange]) -> list[DependencyChange]:
    """Leave out a manifest's change if its lockfile has that package's too, and call that one direct.

    A package is tooling only if no file that names it says otherwise.
    """
    locked: dict[tuple[str, str], list[DependencyChange]] = defaultdict(list)
    declared = []
    for each in changes:
        if each.move:
            continue
        if is_lockfile(each.path):
            locked[each.ecosystem, each.name].append(each)
        else:
            declared.append(each)
    repeats, named = set[DependencyChange](), set[DependencyChange]()
    for each in declared:
        if same := [it for it in locked[each.ecosystem, each.name] if _locks(it.path, each.path)]:
            repeats.add(each)
            named.update(same)
    needed = {(it.ecosystem, it.name) for it in changes if it.direct and not it.tooling}
    kept = [replace(it, direct=True) if it in named else it for it in changes if it not in repeats]
    return [replace(it, tooling=(it.ecosystem, it.name) not in needed) if it.direct else it for it in kept]


def read(path: str, files: Files) -> dict[str, list[Package]]:
    """Return a file's packages by name. A file that is not there has none."""
    kind = format_of(path)
    if not kind or not kind.read:
        raise UnreadableError(_NOT_READ)
    if not (text := text_of(files(path))).strip():
        return {}
    if _CONFLICT_MARKER.search(text):
        raise UnreadableError("it has conflict markers")
    found: dict[str, list[Package]] = defaultdict(list)
    is_all_tooling = is_tooling_file(path)
    try:
        for each in kind.read(text + "\n", lambda name: text_of(files(_beside(path, name)))):
            # JSON can spell half a character, which no output could take.
            name, version = well_formed(each.name.strip()), well_formed(each.version.strip())
            tooling = each.tooling or is_all_tooling
            found[name].append(Package(name, version, each.direct, each.origin.strip(), each.detail, tooling))
    except UnknownVersionError as error:
        raise UnreadableError(str(error)) from error
    except ValueError as error:
        raise UnreadableError(f"it is damaged ({str(error)[:100]})") from error
    except (LookupError, TypeError, AttributeError, RecursionError) as error:
        raise UnreadableError("it is not laid out as such a file should be") from error
    return found


def text_of(raw: bytes | None) -> str:
    """Return the text with plain line ends, and no spaces before them."""
    text = decode_text(raw or b"", "replace")
    lines = re.sub(r"\r+\n?", "\n", text).rstrip("\x1a\0").split("\n")
    return "\n".join(each.rstrip(" \t") for each in lines)


def _difference(old: list[Package], new: list[Package]) -> tuple[set[str], set[str], bool] | None:
    """Return the versions of one package that went and came, and whether the project's own copy moved."""
    # Another copy deeper in the tree may move while the one that the project uses stays.
    was, now = ({each.version for each in side if each.direct} for side in (old, new))
    every_old, every_new = ({each.version for each in side} for side in (old, new))
    if every_old != every_new or (was and now and was != now):
        direct = was != now
        was, now = (was or every_old, now or every_new) if direct else (every_old, every_new)
        return (was - now, now - was, direct) if was - now and now - was else (was, now, direct)
    if {each.detail for each in old} != {each.detail for each in new}:
        return every_old, every_new, bool(was or now)
    return None


def _is_explained(path: str, before: Files, after: Files) -> bool:
    """Say whether a lockfile beside this file, which is not read, tells what changed."""
    lockfile = _EXPLAINED_BY.get(posixpath.basename(path))
    if not lockfile or (before(path) and before(_beside(path, lockfile)) is None):
        return False  # a first lockfile has nothing to be compared with
    return bool(compare(_beside(path, lockfile), before, after))


def had_unread_manifest(lockfile: str, before: Files) -> bool:
    """Say whether a new lockfile's packages were already asked for, by a file that is not read."""
    manifests = (name for name, its in _EXPLAINED_BY.items() if its == posixpath.basename(lockfile))
    return any(before(_beside(lockfile, name)) for name in manifests)


def _locks(lockfile: str, manifest: str) -> bool:
    """Say whether the lockfile is beside the manifest, above it as a workspace's is, or under a catalog."""
    if manifest.endswith(_CATALOGS) and lockfile.startswith(project_folder(manifest)):
        return True
    return manifest.startswith(project_folder(lockfile))


def _beside(path: str, name: str) -> str:
    """Return the path of a name in the same folder. It never leads out of the repository."""
    return posixpath.normpath(f"/{posixpath.dirname(path)}/{name}").lstrip("/")


def _listed(versions: set[str]) -> str | None:
    return ", ".join(sorted(versions)) or None

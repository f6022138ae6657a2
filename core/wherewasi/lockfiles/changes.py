"""What changed in all the lockfiles and manifests that some commits touched, taken together."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import cache

from msgspec import Struct

from wherewasi.lockfiles import compare, moves
from wherewasi.lockfiles.compare import Files, UnreadableError
from wherewasi.lockfiles.formats import format_of, is_lockfile, project_folder
from wherewasi.lockfiles.moves import FileStates, Moves
from wherewasi.model.upstream_changes import DependencyChange

Listing = Callable[[str], Iterable[str]]
"""Gives the paths in a folder, which is empty or ends in a slash, as they are after the commits."""


class Comparison(Struct, frozen=True):
    changes: list[DependencyChange]
    unreadable: dict[str, UnreadableError]
    """By path."""


def compare_files(
    paths: Sequence[tuple[str, str | None]], before: Files, after: Files, listing: Listing, commit: str = ""
) -> Comparison:
    """Compare files, each with its old path if it was renamed. A move to other files is one change."""
    before, after = cache(before), cache(after)
    changes, files, unreadable = list[DependencyChange](), list[FileStates](), dict[str, UnreadableError]()
    for path, old_path in paths:
        try:
            if states := _read_states(path, old_path or path, before, after):
                files.append(states)
                changes += compare.differences(path, states.old or {}, states.new or {}, commit)
            else:
                compare.check_unread(path, before, after, old_path)
        except UnreadableError as error:
            unreadable[path] = error

    found = Moves(commit)
    for each in files:
        if each.path != each.old_path and is_lockfile(each.path) and each.old and each.new:
            found.add(each.ecosystem, [each.old_path], [each.path])
        elif each.old is None and each.new and compare.had_unread_manifest(each.path, before):
            found.add(each.ecosystem, [], [each.path])
            changes = [change for change in changes if change.path != each.path]
    for folder, project in _projects_with_new_or_deleted_files(files):
        project += _untouched_files(folder, project, before, after, listing)
        if names := moves.moved_names(project):
            moves.add_move(project, names, found)
            changes = _settled(changes, folder, project, names, commit)
    changes = moves.without_handovers(changes, found)
    return Comparison([*found.changes(), *changes], unreadable)


def _read_states(path: str, old_path: str, before: Files, after: Files) -> FileStates | None:
    """Return both states of a file, or None if its format is not read."""
    if not (kind := format_of(path)) or not kind.read:
        return None
    old = None if before(old_path) is None else compare.read(old_path, before)
    new = None if after(path) is None else compare.read(path, after)
    return FileStates(kind.ecosystem, path, old_path, old, new)


def _projects_with_new_or_deleted_files(files: Sequence[FileStates]) -> list[tuple[str, list[FileStates]]]:
    """Group the files by ecosystem and folder. A deleted one goes where a renamed neighbour went."""
    went_to = {
        (each.ecosystem, project_folder(each.old_path)): project_folder(each.path)
        for each in files
        if each.path != each.old_path
    }
    projects: dict[tuple[str, str], list[FileStates]] = defaultdict(list)
    for each in files:
        folder = project_folder(each.path)
        if each.new is None:
            folder = went_to.get((each.ecosystem, folder), folder)
        projects[each.ecosystem, folder].append(each)
    return [(key[1], project) for key, project in projects.items() if any(it.came_or_went for it in project)]


def _untouched_files(
    folder: str, project: Sequence[FileStates], before: Files, after: Files, listing: Listing
) -> list[FileStates]:
    """Read the project's other files, which may have held the same packages all along."""
    found, touched = [], {each.path for each in project}
    for path in (*listing(folder), *listing(f"{folder}requirements/")):
        if path not in touched and (kind := format_of(path)) and kind.ecosystem == project[0].ecosystem:
            with suppress(UnreadableError):
                if states := _read_states(path, path, before, after):
                    found.append(states)
    return found


def _settled(
    changes: Sequence[DependencyChange],
    folder: str,
    project: Sequence[FileStates],
    names: set[str],
    commit: str,
) -> list[DependencyChange]:
    """Replace what each file says of the moved packages by what happened to them in the whole project."""
    ecosystem, paths = project[0].ecosystem, {each.path for each in project}
    has_new_lockfile = any(each.came_or_went and is_lockfile(each.path) for each in project)

    def is_part_of_move(change: DependencyChange) -> bool:
        if change.ecosystem != ecosystem:
            return False
        if has_new_lockfile and not is_lockfile(change.path):
            # Another tool spells the same ranges in another way, in a workspace's manifests too.
            is_respelled = change.name in names or (change.new or "").startswith("workspace:")
            return is_respelled and (change.path in paths or change.path.startswith(folder))
        return change.name in names and change.path in paths and not (change.old and change.new)

    kept = [each for each in changes if not is_part_of_move(each)]
    told = {each.name for each in kept if each.path in paths}
    real = (moves.change_in_move(name, project, commit) for name in sorted(names - told))
    return [*kept, *filter(None, real)]

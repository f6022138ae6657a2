"""Telling dependencies that moved to another file from those that were added, removed or updated."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from wherewasi.lockfiles.formats import is_lockfile
from wherewasi.lockfiles.packages import ELSEWHERE, Package, are_tooling
from wherewasi.model.upstream_changes import DependencyChange, FileMove

Packages = dict[str, list[Package]]

_PIN = re.compile(r"v?\d[\w.+!-]*")


class FileStates(Struct, frozen=True):
    """A lockfile's or a manifest's packages before and after. A side is None if the file was not there."""

    ecosystem: str
    path: str
    old_path: str
    old: Packages | None
    new: Packages | None

    @property
    def came_or_went(self) -> bool:
        return (self.old is None) != (self.new is None)


@dataclass
class Moves:
    """This gathers the files that dependencies left and went to, to make one line for each ecosystem."""

    commit: str
    _sources: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    _targets: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))

    def add(self, ecosystem: str, sources: Iterable[str], targets: Iterable[str]) -> None:
        self._sources[ecosystem].update(sources)
        self._targets[ecosystem].update(targets)

    def changes(self) -> list[DependencyChange]:
        found = []
        for ecosystem in self._sources:
            move = FileMove(_named(self._sources[ecosystem]), _named(self._targets[ecosystem]))
            path = (move.targets or move.sources)[0]
            found.append(DependencyChange(ecosystem, path, None, None, True, path, self.commit, move=move))
        return found


def moved_names(project: Sequence[FileStates]) -> set[str]:
    """Return the packages in a project's files that came or went. There are none if no package stayed."""
    names = {name for each in project if each.came_or_went for name in each.old or each.new or ()}
    before = {name for each in project for name in each.old or ()}
    after = {name for each in project for name in each.new or ()}
    return names if names & before & after else set()


def add_move(project: Sequence[FileStates], names: set[str], moves: Moves) -> None:
    """Record which files gave up the packages with these names, and which took them in."""
    sources, targets = [], []
    for each in project:
        old, new = names.intersection(each.old or ()), names.intersection(each.new or ())
        if old and not new:
            sources.append(each.old_path)
        elif new and not old:
            targets.append(each.path)
    moves.add(project[0].ecosystem, sources, targets)


def change_in_move(name: str, project: Sequence[FileStates], commit: str) -> DependencyChange | None:
    """Return what really happened to a package whose file came or went."""
    old = [(each, each.old[name]) for each in project if each.old and name in each.old]
    new = [(each, each.new[name]) for each in project if each.new and name in each.new]
    copies = [package for _, same in new or old for package in same]
    direct = any(each.direct for each in copies)
    old_version, old_path = _version_in_use(old)
    new_version, new_path = _version_in_use(new)
    if old and new:
        # A range that is now pinned, or the reverse, does not say that another version is installed.
        are_pins = _is_pinned(old_version, old_path) and _is_pinned(new_version, new_path)
        if not are_pins or old_version == new_version or _locked_versions(old) == _locked_versions(new):
            return None
    elif not direct or all(each.origin == ELSEWHERE for each in copies):
        # Tools differ in whether they list other platforms' packages, and the project's own folders.
        return None
    return DependencyChange(
        project[0].ecosystem,
        name,
        old_version,
        new_version,
        direct,
        new_path or old_path,
        commit,
        tooling=are_tooling(copies),
    )


def without_handovers(changes: Sequence[DependencyChange], moves: Moves) -> list[DependencyChange]:
    """Leave out each version that one file lost and another gained, and record that as a move."""
    added = {(it.ecosystem, it.name, it.new) for it in changes if not it.old}
    removed = {(it.ecosystem, it.name, it.old) for it in changes if not it.new}
    handed_over = added & removed
    kept = []
    for each in changes:
        if not each.new and (each.ecosystem, each.name, each.old) in handed_over:
            moves.add(each.ecosystem, [each.path], [])
        elif not each.old and (each.ecosystem, each.name, each.new) in handed_over:
            moves.add(each.ecosystem, [], [each.path])
        else:
            kept.append(each)
    return kept


def _version_in_use(holders: Sequence[tuple[FileStates, list[Package]]]) -> tuple[str | None, str]:
    """Return the version that best stands for a package, and its file.

    That is the newest pin, since older ones are there to test a lower bound or for an older interpreter.
    """
    ranked = []
    for file, same in holders:
        for each in [it for it in same if it.direct] or same:
            numbers = [int(number) for number in re.findall(r"\d{1,18}", each.version)]
            ranked.append(
                (_is_pinned(each.version, file.path), file.came_or_went, numbers, each.version, file.path)
            )
    return max(ranked)[-2:] if ranked else (None, "")


def _is_pinned(version: str | None, path: str) -> bool:
    return is_lockfile(path) and bool(_PIN.fullmatch(version or ""))


def _locked_versions(holders: Sequence[tuple[FileStates, list[Package]]]) -> set[str]:
    return {each.version for file, same in holders if is_lockfile(file.path) for each in same}


def _named(paths: set[str]) -> tuple[str, ...]:
    """Return the lockfiles among the paths, or else the manifests."""
    return tuple(sorted([each for each in paths if is_lockfile(each)] or paths))

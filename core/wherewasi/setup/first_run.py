"""The first run's list of repositories, and carrying out what the user ticked in it."""

from collections.abc import Collection
from pathlib import Path

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import DAY
from wherewasi.projects import watch, watch_offers
from wherewasi.projects.discover import FoundRepository, found_at
from wherewasi.system.paths import real_path

_RECENT_SECONDS = 14 * DAY
_MOST_SUGGESTED = 5


class Candidate(Struct, frozen=True):
    root: Path
    used_at: float
    is_ticked: bool


def candidates(engine: Engine, found: list[FoundRepository]) -> list[Candidate]:
    """With all that is watched, which is ticked. If nothing is, the few in recent use are."""
    # The main worktree comes first, and stands for its clone.
    watched = {_clone(each.path): each.path for each in reversed(watch.watched_checkouts(engine))}
    others = [each for each in found if _clone(each.root) not in watched]
    recent = [each.root for each in others if engine.now() - each.used_at < _RECENT_SECONDS]
    ticked = (
        list(watched.values())
        or [it for it in recent if watch_offers.may_offer(engine, it)][:_MOST_SUGGESTED]
    )
    listed = sorted([*map(found_at, watched.values()), *others], key=lambda each: -each.used_at)
    return [Candidate(each.root, each.used_at, each.root in ticked) for each in listed]


def candidates_in(folder: Path) -> list[Candidate]:
    """For a repository, or a folder of them, that the user has named."""
    roots = watch.roots_meant_by(real_path(folder))
    return [Candidate(each.root, each.used_at, True) for each in map(found_at, roots)]


def choose(
    engine: Engine, ticked: Collection[Path], unticked: Collection[Path]
) -> list[tuple[Path, WherewasiError]]:
    """Returns those that could not be watched. git is run in none that was unticked and unknown."""
    watched = {each.path for each in watch.watched_checkouts(engine)}
    watch_offers.settle(engine, unticked)
    for root in watched.intersection(unticked):
        watch.unwatch(engine, root)
    failed = []
    for root in (each for each in ticked if each not in watched):
        try:
            watch.watch(engine, root)
        except WherewasiError as error:
            failed.append((root, error))
    return failed


def _clone(root: Path) -> Path:
    return watch_offers.git_folders(root)[1]

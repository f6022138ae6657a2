"""Adding to a clone's branches what only their worktrees show: changes, failures and collisions."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from pathlib import Path

from msgspec.structs import replace

from wherewasi.capture.notes import last_cleared_at
from wherewasi.card.all_branches import AllBranches
from wherewasi.card.collisions import CollisionFinder, WorktreeWork, read_worktrees
from wherewasi.editors.known_files import written_at
from wherewasi.engine import Engine
from wherewasi.failures.branch_times import BranchTimes
from wherewasi.failures.standing import read_failures
from wherewasi.git.trial_merge import trial_merge
from wherewasi.model import limits
from wherewasi.model.failures import Failure
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.places import Branch, Checkout, Place
from wherewasi.projects.from_folder import locate_in
from wherewasi.store import snapshots
from wherewasi.threads.facts import BranchFacts


def add_worktrees(
    engine: Engine, clone: AllBranches, checkouts: Sequence[Checkout], branches: Sequence[BranchFacts]
) -> list[BranchFacts]:
    by_folder = {checkout.path: checkout for checkout in checkouts}
    read = read_worktrees(by_folder, clone.shared_tips, clone.repository)
    works = [it for it in read if it.repository.root in by_folder]
    rivals = _collisions(clone, works)
    found = {facts.branch.name or "": facts for facts in branches}
    for work in works:
        root = work.repository.root
        # git lists neither detached work nor a branch before its first commit.
        facts = found.get(work.head.branch or "") or BranchFacts(branch=_unlisted_branch(engine, work))
        files = [file for file in work.files if not file.is_unverified]
        found[work.head.branch or str(root)] = replace(
            facts,
            checkout=by_folder[root],
            draft=facts.draft or (mask_secrets(f"Editing {files[0].path}") if files else ""),
            changed=len(files),
            changed_at=max((_changed_at(root / it.path) for it in files[: limits.SNAPSHOT_FILES]), default=0),
            failures=_failures(engine, clone, work, Place(by_folder[root], facts.branch)),
            conflicts=sum(file.status == "conflicted" for file in files),
            collides_with=tuple(rivals[work]),
        )
    return list(found.values())


def _unlisted_branch(engine: Engine, work: WorktreeWork) -> Branch:
    return locate_in(engine, work.repository, None).place.branch


def _changed_at(file: Path) -> float:
    """Deleting a file changes its folder."""
    return next(filter(None, map(written_at, (file, *file.parents))), 0)


def _failures(engine: Engine, clone: AllBranches, work: WorktreeWork, place: Place) -> tuple[Failure, ...]:
    with engine.store.reading() as connection:
        last = snapshots.newest_here(connection, place)
        cleared_at = last_cleared_at(connection, place, snapshots.newest_noted(connection, place.branch.id))
    times = BranchTimes(work.repository, clone.reflogs.get(work.head.branch or ""), work.head)
    paths = [*(file.path for file in (last.files if last else ())), *(file.path for file in work.files)]
    return read_failures(times, last, paths, cleared_at, engine.now()).failures


def _collisions(clone: AllBranches, works: Sequence[WorktreeWork]) -> dict[WorktreeWork, list[str]]:
    rivals: dict[WorktreeWork, list[str]] = defaultdict(list)
    if not (pairs := [(one, other) for one, other in combinations(works, 2) if one.paths & other.paths]):
        return rivals
    with trial_merge(clone.repository) as trial:
        finder = CollisionFinder(trial)
        for one, other in pairs:
            if finder.between(one, other):
                rivals[one].append(other.label)
                rivals[other].append(one.label)
    return rivals

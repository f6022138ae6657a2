"""The card's actions on missing work: Apply for a stash, and Bring back for what was discarded.

Each ends with a snapshot, so that the card lists the files that came back.
"""

import os
from collections.abc import Sequence
from pathlib import PurePosixPath

from wherewasi.capture.take_snapshot import capture
from wherewasi.card.go_back import go_back_to
from wherewasi.card.recover.into_worktree import into_worktree
from wherewasi.card.recover.patch_or_branch import Recovered, find_lost_work
from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.git.stashes import Stash, list_stashes
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.places import Place
from wherewasi.model.text import one_line, shorten


def apply_stash(engine: Engine, place: Place, stash_commit: str) -> None:
    """Apply a stash on its branch, and keep it. It goes by its commit, as its number may have changed."""
    stashes = list_stashes(Repository.at(place.checkout.path), limits.SEARCHED_STASHES)
    if not (stash := next((each for each in stashes if each.commit == stash_commit), None)):
        raise NotFoundError("That stash is gone.", "`git stash list` shows the others.")
    repository = Repository.at(go_back_to(engine, place, None, worktree=True).root)
    if _has_conflicts(repository):
        raise InvalidError("A conflict is still unresolved here.", "Resolve it first. The stash is kept.")
    if in_the_way := _untracked_in_the_way(repository, stash):
        raise InvalidError(f"The stash would overwrite {in_the_way}.", "Move that file away first.")
    result = repository.git.run_with_hooks("stash", "apply", "--quiet", stash.commit)
    # A conflict is no failure: the changes are there, and the card will show what to resolve.
    if result.status and not _has_conflicts(repository):
        cause = shorten(one_line(result.output.strip().removeprefix("error: ")), 300)
        raise InvalidError(f"git did not apply all of the stash: {cause}", "The stash is kept.")
    capture(engine, repository.root, None)


def bring_back(engine: Engine, place: Place, snapshot_id: str, paths: Sequence[str] = ()) -> Recovered:
    """Merge a snapshot's work, or its work in some files, into the worktree, on its branch."""
    root = go_back_to(engine, place, None, worktree=True).root
    recovered = into_worktree(engine, root, find_lost_work(engine, root, snapshot_id).only(paths))
    # A snapshot now would answer for only what came back, so the alert could not name the rest.
    if recovered.files and not recovered.losses:
        capture(engine, root, None)
    return recovered


def _has_conflicts(repository: Repository) -> bool:
    return bool(repository.git.read("ls-files", "--unmerged"))


def _untracked_in_the_way(repository: Repository, stash: Stash) -> str | None:
    """Find what the stash would replace and git does not track. git would overwrite an ignored file."""
    git, root = repository.git, repository.root
    changed = ("diff-tree", "-r", "-z", "--name-only", "--diff-filter=d", stash.parents[0], stash.commit)
    written = git.read(*changed).split("\0")[:-1]
    for holder in stash.parents[2:]:
        written += git.read("ls-tree", "-r", "-z", "--name-only", holder).split("\0")[:-1]
    tracked = set(git.read("ls-files", "-z").split("\0"))
    for path in written:
        if os.path.lexists(root / path) and path not in tracked:
            return path
        for folder in map(str, PurePosixPath(path).parents[:-1]):
            is_file = (root / folder).is_symlink() or (root / folder).is_file()
            if is_file and folder not in tracked:
                return folder
    return None

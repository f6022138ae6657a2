"""The card's actions on missing work: Apply for a stash, and Bring back for what was discarded."""

from wherewasi.card.go_back import go_back_to
from wherewasi.card.recover.into_worktree import into_worktree
from wherewasi.card.recover.patch_or_branch import Recovered, find_lost_work
from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.git.stashes import list_stashes
from wherewasi.git.status import list_between
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.places import Place
from wherewasi.model.text import one_line, shorten


def apply_stash(engine: Engine, place: Place, stash_commit: str) -> None:
    """Apply a stash on its branch, and keep it. It goes by its commit, as its number may have changed."""
    stashes = list_stashes(Repository.at(place.checkout.path), limits.SEARCHED_STASHES)
    if not (stash := next((each for each in stashes if each.commit == stash_commit), None)):
        raise NotFoundError("That stash is gone.", "`git stash list` shows the others.")
    repository = Repository.at(go_back_to(engine, place, None, worktree=False).root)
    # git refuses to overwrite changed and untracked files, but not ignored ones.
    added = (file.path for file in list_between(repository, stash.parents[0], stash.commit) if file.is_new)
    if in_the_way := next((path for path in added if (repository.root / path).exists()), None):
        raise InvalidError(f"The stash would overwrite {in_the_way}.", "Move that file away first.")
    result = repository.git.run_with_hooks("stash", "apply", "--quiet", stash.commit)
    # A conflict is no failure: the changes are there, and the card will show what to resolve.
    if result.status and not repository.git.probe("ls-files", "--unmerged"):
        cause = shorten(one_line(result.output.strip().removeprefix("error: ")), 300)
        raise InvalidError(f"git did not apply the stash: {cause}", "The stash is kept.")


def bring_back(engine: Engine, place: Place, snapshot_id: str) -> Recovered:
    """Merge a snapshot's work into the worktree, on its branch."""
    root = go_back_to(engine, place, None, worktree=False).root
    return into_worktree(engine, root, find_lost_work(engine, root, snapshot_id))

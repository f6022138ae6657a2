"""Bringing a branch's tips up to date, for the git source and for the background fetch."""

import threading

from wherewasi.git import new_commits
from wherewasi.git.default_branch import default_tips
from wherewasi.git.fetch import RemoteBranch, fetch_tips, remote_branches
from wherewasi.git.repository import Repository
from wherewasi.model.errors import UnavailableError
from wherewasi.model.places import Place
from wherewasi.store import fetched_tips
from wherewasi.store.database import Store
from wherewasi.store.fetched_tips import FetchedTip


def followed(repository: Repository, place: Place) -> dict[RemoteBranch, str]:
    """The upstream and the default branch on each remote, with the commits that the user's refs have."""
    refs = {**new_commits.upstream_tips(repository, place.branch.name), **default_tips(repository)}
    return {each: refs[each.here] for each in remote_branches(repository, refs)}


def refresh(
    store: Store, repository: Repository, place: Place, now: float, stop: threading.Event
) -> list[str]:
    """Returns the branches that a remote no longer has. One's failure is raised after trying the others."""
    branches, failure, deleted = followed(repository, place), None, list[str]()
    for remote in dict.fromkeys(each.remote for each in branches):
        own = {each.there: each for each in branches if each.remote == remote}
        try:
            tips = fetch_tips(repository, remote, list(own), stop)
        except UnavailableError as error:
            failure = failure or error
            continue
        with store.writing() as connection:
            deleted += [it.here.removeprefix("refs/remotes/") for name, it in own.items() if name not in tips]
            for name, tip in ((name, tip) for name, tip in tips.items() if tip):
                fetched = FetchedTip(
                    place.checkout.repository_id, own[name].here, tip, branches[own[name]], now
                )
                fetched_tips.save(connection, fetched)
    if failure:
        raise failure
    return deleted

"""Bringing a branch's followed tips up to date, for the git source and for the background fetch."""

import threading

from wherewasi.capture.branch_state import branch_commit
from wherewasi.capture.followed_tips import FollowedTips, read_tips
from wherewasi.git.branch_refs import LOCAL, remote_ref, short_name
from wherewasi.git.fetch import RemoteBranch, fetch_tips
from wherewasi.model.errors import UnavailableError
from wherewasi.model.upstream_changes import FetchedTip
from wherewasi.projects.from_folder import CheckoutContext
from wherewasi.store import fetched_tips
from wherewasi.store.database import Store

# A remote's answer can change the base: its default may be another, or the parent in a stack may be gone.
_ROUNDS = 3


def refresh(store: Store, found: CheckoutContext, now: float, stop: threading.Event) -> list[str]:
    """Ask each remote for its default branch, and fetch the upstream and the base.

    Return the branches that a remote no longer has. One's failure is raised after trying the others.
    """
    asked: set[RemoteBranch] = set()
    failures: dict[str, UnavailableError] = {}
    deleted: list[str] = []
    for round_number in range(_ROUNDS):
        tips = read_tips(store, found.repository, found.place, found.reflog, branch_commit(found))
        for remote in (each for each in tips.remotes if each not in failures):
            wanted = [each for each in tips.to_fetch if each.remote == remote and each not in asked]
            if not wanted and round_number:
                continue
            asked.update(wanted)
            try:
                answers = _ask(tips, remote, wanted, stop)
            except UnavailableError as error:
                failures[remote] = error
                continue
            deleted += [short_name(it) for it, tip in answers.items() if not tip and it in tips.refs.own]
            with store.writing() as connection:
                for reference, tip in answers.items():
                    clone, replaces = found.place.checkout.repository_id, tips.refs.own.get(reference)
                    fetched_tips.save(connection, FetchedTip(clone, reference, tip, replaces, now))
    if failures:
        raise next(iter(failures.values()))
    return deleted


def _ask(
    tips: FollowedTips, remote: str, wanted: list[RemoteBranch], stop: threading.Event
) -> dict[str, str]:
    """Return what each of our refs would hold after a fetch, which is nothing if the branch is gone."""
    there = fetch_tips(tips.refs.repository, remote, [each.there for each in wanted], stop)
    answers = {it.here: there.tips.get(it.there, "") for it in wanted if there.tips.get(it.there) != ""}
    if there.default and there.default.startswith(LOCAL):
        answers[remote_ref(remote, "HEAD")] = remote_ref(remote, there.default.removeprefix(LOCAL))
    return answers

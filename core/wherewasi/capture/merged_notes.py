"""Retiring a note once its branch has been merged."""

from collections.abc import Iterable, Mapping

from sqlalchemy import Connection

from wherewasi.capture.followed_tips import read_tips
from wherewasi.capture.notes import MERGE, retire_note
from wherewasi.git.default_branch import is_default
from wherewasi.git.merged import is_side_commit, was_merged
from wherewasi.git.reflog import BranchReflog, read_branch_reflog
from wherewasi.git.repository import Repository
from wherewasi.model.places import Place
from wherewasi.model.snapshots import Snapshot
from wherewasi.store import asides, snapshots
from wherewasi.store.database import Store


def is_merged(
    repository: Repository,
    noted: Snapshot,
    newest: Snapshot,
    reflog: BranchReflog | None,
    tips: Mapping[str, str],
) -> bool:
    """Say whether the base or the default branch took in this branch's commits after the note."""
    if reflog is None or is_default(reflog.name, tips) or not (tip := reflog.tip or newest.commit):
        return False
    own_commit = reflog.own_commit if reflog.entries else newest.own_commit
    for reference, now in tips.items():
        before = noted.default_tips.get(reference) or next(iter(noted.default_tips.values()), None)
        if before == now:
            continue
        # Commits made in another clone are in no reflog here, but they are off the default branch's line.
        theirs = (
            not own_commit and reflog.came_from_remote(repository) and is_side_commit(repository, tip, now)
        )
        if (own_commit or theirs) and was_merged(repository, [own_commit or tip], tip, before, now):
            return True
        # After a squash, the branch may have been reset to the one that took it in.
        if (
            own_commit
            and own_commit != tip
            and was_merged(repository, [own_commit], own_commit, before, now)
            and repository.is_ancestor(tip, now)
        ):
            return True
    return False


def last_said(connection: Connection, place: Place) -> Snapshot | None:
    """Return the snapshot of the live note, or with only asides, the one that stood at the last of those.

    A merge after it ends them.
    """
    noted = snapshots.newest_noted(connection, place.branch.id)
    if noted and noted.live_note:
        return noted
    if not (open_asides := asides.open_on(connection, place.branch.id)):
        return None
    at_the_time = snapshots.newest_until(connection, place.branch.id, open_asides[-1].at)
    return at_the_time or snapshots.load(connection, snapshots.oldest_id(connection, place.branch.id))


def retire_merged(store: Store, repository: Repository, candidates: Iterable[Place], now: float) -> None:
    """Retire the note of each of these branches that has been merged."""
    for place in candidates:
        with store.reading() as connection:
            noted = last_said(connection, place)
            newest = snapshots.newest_on_branch(connection, place.branch.id)
        if not (place.branch.name and noted and newest):
            continue
        reflog = read_branch_reflog(repository, place.branch.name)
        tips = read_tips(store, repository, place, reflog, reflog.tip)
        if is_merged(repository, noted, newest, reflog, tips.landing):
            retire_if_current(store, place, noted, now)


def retire_if_current(store: Store, place: Place, noted: Snapshot, now: float) -> None:
    """Retire a merged branch's note and asides, unless a newer one came in while git was being asked."""
    with store.writing() as connection:
        if last_said(connection, place) == noted:
            retire_note(connection, place.branch.id, MERGE, now)

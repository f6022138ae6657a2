"""Which line of work a detached HEAD is on. Tools such as jj and git-branchless keep it off every branch.

A line is stored as a branch with no name.
"""

from contextlib import suppress

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.git.branch_refs import BranchRefs, read_branch_refs
from wherewasi.git.head import Head, commit_before_operation
from wherewasi.git.repository import Repository
from wherewasi.model.errors import UnavailableError
from wherewasi.model.ids import SHORT_COMMIT, derived_id
from wherewasi.model.places import Branch, Checkout, Place
from wherewasi.model.snapshots import Snapshot
from wherewasi.projects.line_matching import LineMatcher, line_ending_at
from wherewasi.store import branches, snapshots
from wherewasi.store.branches import SeenBranch
from wherewasi.store.database import Store

_LINES_CONSIDERED = 200


def identify_line(store: Store, repository: Repository, checkout: Checkout, head: Head, now: float) -> Place:
    """Return the checkout with the line that HEAD is on, which is a new one if no snapshot fits."""

    def last_snapshot(line_id: str) -> Snapshot | None:
        with store.reading() as connection:
            return snapshots.newest_on_branch(connection, line_id)

    commit = commit_before_operation(repository, head) or ""
    tips, line_id, bookmark = _known_lines(store, checkout), None, None
    with suppress(UnavailableError):  # a damaged ref must not cost the user a note
        refs = read_branch_refs(repository)
        if _undivided_id(checkout) not in tips and last_snapshot(_undivided_id(checkout)):
            _divide_old_snapshots(store, refs, checkout, now)
            tips = _known_lines(store, checkout)
        recent = dict(list(tips.items())[:_LINES_CONSIDERED])
        matcher = LineMatcher(refs, [commit, *recent.values()])
        bookmark = matcher.bookmark(commit)
        line_id = matcher.line_of(commit, recent, last_snapshot)
    line_id = line_ending_at(commit, tips) or line_id or _new_line_id(checkout, commit, len(tips))
    return Place(checkout, Branch(line_id, None, bookmark or commit[:SHORT_COMMIT]))


def record_line(connection: Connection, place: Place, commit: str | None, now: float) -> None:
    """Record the commit that a line has reached."""
    checkout = place.checkout
    branches.save(connection, checkout.project.id, place.branch)
    seen = SeenBranch(checkout.repository_id, place.branch.id, _seen_name(checkout), None, None, commit, now)
    branches.save_seen_branch(connection, seen)


def _seen_name(checkout: Checkout) -> str:
    return f"detached {checkout.id}"  # no branch can have a space in its name


def _known_lines(store: Store, checkout: Checkout) -> dict[str, str]:
    """Return the last commit of each of the checkout's lines by the line's id, the latest first."""
    with store.reading() as connection:
        seen = branches.seen_branches(connection, checkout.repository_id, [_seen_name(checkout)])
    return {each.branch_id: each.tip or "" for each in seen}


def _new_line_id(checkout: Checkout, commit: str, number: int) -> str:
    return derived_id("detached", checkout.id, commit, str(number))


def _undivided_id(checkout: Checkout) -> str:
    """Return the one id under which older journals keep all of a checkout's detached work."""
    return derived_id("detached", checkout.id)


def _divide_old_snapshots(store: Store, refs: BranchRefs, checkout: Checkout, now: float) -> None:
    """Put each snapshot of an older journal on its own line. The latest line keeps the old id."""
    undivided = _undivided_id(checkout)
    with store.reading() as connection:
        old = snapshots.all_on_branch(connection, undivided)
    lines = _group_by_line(refs, checkout, old)
    latest = next(iter(lines))
    lines[undivided] = lines.pop(latest)
    with store.writing() as connection:
        for line_id, members in lines.items():
            last = members[-1]
            record_line(connection, Place(checkout, Branch(line_id, None)), last.commit, last.at)
            for member in members if line_id != undivided else ():
                if current := snapshots.load(connection, member.id):
                    snapshots.save(connection, replace(current, branch_id=line_id), now)


def _group_by_line(refs: BranchRefs, checkout: Checkout, old: list[Snapshot]) -> dict[str, list[Snapshot]]:
    """Replay snapshots from the oldest, and return those of each line, with the latest line first."""
    matcher = LineMatcher(refs, {each.commit or "" for each in old})
    lines: dict[str, list[Snapshot]] = {}

    def last_snapshot(line_id: str) -> Snapshot:
        return lines[line_id][-1]

    for snapshot in old:
        commit = snapshot.commit or ""
        tips = {line_id: members[-1].commit or "" for line_id, members in lines.items()}
        line_id = matcher.line_of(commit, tips, last_snapshot)
        line_id = line_id or _new_line_id(checkout, commit, len(lines))
        members = lines.pop(line_id, [])
        members.append(snapshot)
        lines = {line_id: members, **lines}
    return lines

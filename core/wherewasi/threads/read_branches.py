"""Asking git about all the branches of a clone: what is unmerged, unpushed and stashed."""

from collections.abc import Sequence

from msgspec.structs import replace

from wherewasi.capture.merged_notes import last_said
from wherewasi.card.all_branches import AllBranches
from wherewasi.drafts.commits import draft_of_branch_name, telling_subject
from wherewasi.engine import Engine
from wherewasi.git.branch_refs import STASH
from wherewasi.git.commit_graph import Commit
from wherewasi.git.stashes import Stash, list_stashes
from wherewasi.git.worktrees import checked_out_branches
from wherewasi.model import drafts
from wherewasi.model.drafts import make_draft
from wherewasi.model.places import Branch, Checkout, Place
from wherewasi.store import snapshots
from wherewasi.threads.facts import BranchFacts

_STASHES = 200


def read_branches(engine: Engine, clone: AllBranches, checkouts: Sequence[Checkout]) -> list[BranchFacts]:
    stashes = list_stashes(clone.repository, _STASHES) if STASH in clone.refs.own else []
    folders = checked_out_branches(clone.repository)
    by_folder = {checkout.path: checkout for checkout in checkouts}
    found = []
    for name in clone.tips:
        own = _own_commits(clone, name)
        own_stashes = _stashes_of(clone, name, stashes)
        facts = BranchFacts(
            branch=Branch(clone.ids.get(name, ""), name),
            checkout=by_folder.get(folders[name]) if name in folders else None,
            committed_at=_committed_at(clone, name, own),
            is_all_merged=name not in clone.shared_names and not clone.unmerged(name),
            draft=_draft(name, own),
            unpushed=len(clone.unpushed(name)) if own else 0,
            stashed=len(own_stashes),
            stashed_at=max((stash.at for stash in own_stashes), default=0),
        )
        found.append(_with_merge(engine, clone, name, facts) if facts.branch.id else facts)
    return found


def _own_commits(clone: AllBranches, name: str) -> list[Commit]:
    """Return a branch's unmerged commits, if any is the user's: a review or a bare backup is no thread."""
    reflog = clone.reflogs[name]
    commits = list((clone.unpushed(name) if name in clone.shared_names else clone.unmerged(name)).values())
    made_here = set(reflog.made_here)
    may_be_from_elsewhere = reflog.birth is None or reflog.came_from_remote(clone.repository)
    is_own = any(
        commit.id in made_here or (may_be_from_elsewhere and commit.email.casefold() == clone.email)
        for commit in commits
    )
    return commits if is_own else []


def _committed_at(clone: AllBranches, name: str, own: Sequence[Commit]) -> float:
    reflog = clone.reflogs[name]
    made_here = set(reflog.made_here)
    times = (entry.at for entry in reflog.entries if entry.commit in made_here)
    return next(times, max(commit.at for commit in own)) if own else 0


def _stashes_of(clone: AllBranches, name: str, stashes: Sequence[Stash]) -> list[Stash]:
    reflog = clone.reflogs[name]
    names, born_at = (name, *reflog.former_names), reflog.birth.at if reflog.birth else 0
    return [stash for stash in stashes if stash.branch in names and stash.at >= born_at]


def _draft(name: str, own: Sequence[Commit]) -> str:
    if subject := next(filter(None, (telling_subject(commit.subject) for commit in own)), None):
        return make_draft(subject, drafts.COMMIT).text
    named = draft_of_branch_name(name)
    return named.text if named else ""


def _with_merge(engine: Engine, clone: AllBranches, name: str, facts: BranchFacts) -> BranchFacts:
    with engine.store.reading() as connection:
        noted = last_said(connection, Place(facts.checkout or clone.checkout, facts.branch))
        newest = snapshots.newest_on_branch(connection, facts.branch.id) if noted else None
    is_merged = noted and newest and clone.has_merged(name, noted, newest)
    return replace(facts, merged_note=noted.id) if noted and is_merged else facts

"""Which line of work a detached HEAD is on. Tools such as jj and git-branchless keep it off every branch.

A line is stored as a branch with no name. Its own commits are those that no long-lived branch has.
"""

from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise, takewhile

from sqlalchemy import Connection

from wherewasi.git.branch_refs import LOCAL, BranchRefs, is_long_lived, read_branch_refs
from wherewasi.git.default_branch import default_name, shared_remotes
from wherewasi.git.head import Head, commit_before_operation
from wherewasi.git.new_commits import paths_changed_by
from wherewasi.git.reflog import read_reflog
from wherewasi.git.repository import Repository
from wherewasi.model.errors import UnavailableError
from wherewasi.model.ids import SHORT_COMMIT, derived_id
from wherewasi.model.places import Branch, Checkout, Place
from wherewasi.model.snapshots import Snapshot
from wherewasi.store import branches, snapshots
from wherewasi.store.branches import SeenBranch
from wherewasi.store.database import Store

_LINES_CONSIDERED = 200
_COMMITS_CONSIDERED = 5_000
_REFLOG_ENTRIES = 200


@dataclass(frozen=True)
class _Commit:
    id: str
    parent: str | None
    authorship: str
    """Its author and their time, which an amendment or a rebase keeps."""
    subject: str

    def is_form_of(self, other: "_Commit") -> bool:
        return (self.authorship, self.subject) == (other.authorship, other.subject)


def identify_line(store: Store, repository: Repository, checkout: Checkout, head: Head) -> Place:
    """Return the checkout with the line that HEAD is on, which is a new one if no snapshot fits."""
    with store.reading() as connection:
        tips = _known_lines(connection, checkout)
    commit = commit_before_operation(repository, head) or ""
    line_id, bookmark = next((each for each, tip in tips.items() if tip == commit), None), None
    with suppress(UnavailableError):  # a damaged ref must not cost the user a note
        refs, recent = read_branch_refs(repository), dict(list(tips.items())[:_LINES_CONSIDERED])
        graph = _own_commits(refs, [commit, *recent.values()])
        own = _down_from(commit, graph)
        bookmark = _bookmark(refs, own)
        line_id = (
            line_id or _line_sharing(own, recent, graph) or _line_continued(store, repository, own, recent)
        )
    line_id = line_id or derived_id("detached", checkout.id, commit, str(len(tips)))
    return Place(checkout, Branch(line_id, None, bookmark or commit[:SHORT_COMMIT]))


def record_line(connection: Connection, place: Place, commit: str | None, now: float) -> None:
    """Record the commit that a line has reached."""
    checkout = place.checkout
    branches.save(connection, checkout.project.id, place.branch)
    seen = SeenBranch(checkout.repository_id, place.branch.id, _seen_name(checkout), None, None, commit, now)
    branches.save_seen_branch(connection, seen)


def _seen_name(checkout: Checkout) -> str:
    return f"detached {checkout.id}"  # no branch can have a space in its name


def _known_lines(connection: Connection, checkout: Checkout) -> dict[str, str]:
    """Return the last commit of each of the checkout's lines by the line's id, the latest first."""
    seen = branches.seen_branches(connection, checkout.repository_id, [_seen_name(checkout)])
    tips = {each.branch_id: each.tip or "" for each in seen}
    # Older journals keep all of a checkout's detached work under one id.
    undivided = derived_id("detached", checkout.id)
    if undivided not in tips and (newest := snapshots.newest_on_branch(connection, undivided)):
        tips[undivided] = newest.commit or ""
    return tips


def _own_commits(refs: BranchRefs, tips: list[str]) -> dict[str, _Commit]:
    repository = refs.repository
    default = default_name(refs, shared_remotes(repository))
    names = {reference: refs.branch_of(reference) for reference in refs.tips}
    shared = [
        refs.tips[it] for it, name in names.items() if name and (name == default or is_long_lived(name))
    ]
    given = "".join(f"{tip}\n" for tip in tips if tip) + "".join(f"^{tip}\n" for tip in shared)
    options = ("--ignore-missing", f"--max-count={_COMMITS_CONSIDERED}", "--format=%H%x00%P%x00%at %ae%x00%s")
    listed = repository.git.read_given(given, "log", *options, "--stdin")
    rows = (line.split("\0", 3) for line in listed.split("\n") if line)
    return {it: _Commit(it, parents.partition(" ")[0] or None, *rest) for it, parents, *rest in rows}


def _down_from(tip: str, graph: dict[str, _Commit]) -> list[_Commit]:
    line = []
    commit = graph.get(tip)
    while commit:
        line.append(commit)
        commit = graph.get(commit.parent or "")
    return line


def _line_sharing(own: list[_Commit], tips: dict[str, str], graph: dict[str, _Commit]) -> str | None:
    """Return the line that ends nearest below HEAD, or else one that passes through it."""
    ends = {line_id: graph[tip] for line_id, tip in tips.items() if tip in graph}
    for commit in own:
        if found := next((line_id for line_id, end in ends.items() if end.is_form_of(commit)), None):
            return found
    above = (line_id for line_id, end in ends.items() if own and own[0] in _down_from(end.id, graph))
    return next(above, None)


def _line_continued(
    store: Store, repository: Repository, own: list[_Commit], tips: dict[str, str]
) -> str | None:
    """Return a line whose last snapshot was taken where HEAD's commits begin, if they are its work."""
    starts = {commit.parent for commit in own}
    siblings = [line_id for line_id, tip in tips.items() if tip in starts]
    # Rewording a commit leaves nothing in it to know it by, so the latest line is tried by the reflog too.
    for line_id in dict.fromkeys([*siblings, *list(tips)[:1]]) if own else ():
        with store.reading() as connection:
            last = snapshots.newest_on_branch(connection, line_id)
        if last and _is_work_of(repository, last, own, is_at_the_start=line_id in siblings):
            return line_id
    return None


def _is_work_of(repository: Repository, last: Snapshot, own: list[_Commit], is_at_the_start: bool) -> bool:
    """Say whether the commits came straight after the snapshot, or where no reflog tells, hold its files."""
    entries = read_reflog(repository, "HEAD", _REFLOG_ENTRIES)[::-1]
    # Reflog times are whole seconds, so take the first stay at its commit that lasted into its second.
    stays = (
        number
        for number, (entry, following) in enumerate(pairwise(entries), 1)
        if entry.commit == last.commit != following.commit and entry.at <= last.at < following.at + 1
    )
    later = entries[next(stays, len(entries)) :]
    if made := {entry.commit for entry in takewhile(lambda it: it.message.startswith("commit"), later)}:
        return any(commit.id in made for commit in own)
    changed = {file.path for file in last.files if file.is_uncommitted}
    return is_at_the_start and not changed.isdisjoint(paths_changed_by(repository, (it.id for it in own)))


def _bookmark(refs: BranchRefs, own: list[_Commit]) -> str | None:
    """Return the local branch that is nearest at or below HEAD, among its own commits."""
    names = {tip: it.removeprefix(LOCAL) for it, tip in refs.tips.items() if it.startswith(LOCAL)}
    return next((names[commit.id] for commit in own if commit.id in names), None)

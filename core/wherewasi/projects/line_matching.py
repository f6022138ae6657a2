"""Telling which known line of detached work a commit belongs to.

A line's own commits are those that no long-lived branch has.
"""

from collections.abc import Callable, Iterable, Mapping
from itertools import pairwise, takewhile

from msgspec import Struct

from wherewasi.git.branch_refs import LOCAL, BranchRefs, is_long_lived
from wherewasi.git.default_branch import default_name, shared_remotes
from wherewasi.git.new_commits import paths_changed_by
from wherewasi.git.reflog import read_reflog
from wherewasi.git.repository import Repository
from wherewasi.model.snapshots import Snapshot

_COMMITS_CONSIDERED = 5_000
_REFLOG_ENTRIES = 200


class _Commit(Struct, frozen=True):
    id: str
    parent: str | None
    authorship: str
    """Its author and their time, which an amendment or a rebase keeps."""
    subject: str

    def is_form_of(self, other: "_Commit") -> bool:
        return (self.authorship, self.subject) == (other.authorship, other.subject)


class LineMatcher:
    """It reads the history of the given commits once, and then answers for any of them."""

    def __init__(self, refs: BranchRefs, commits: Iterable[str]) -> None:
        self._refs = refs
        self._graph = _own_commits(refs, commits)

    def line_of(
        self, commit: str, tips: Mapping[str, str], last_snapshot: Callable[[str], Snapshot | None]
    ) -> str | None:
        """Return the commit's line. `tips` has each line's last commit by its id, the latest first."""
        own = _down_from(commit, self._graph)
        return (
            line_ending_at(commit, tips)
            or _line_sharing(own, tips, self._graph)
            or _line_continued(self._refs.repository, own, tips, last_snapshot)
        )

    def bookmark(self, commit: str) -> str | None:
        """Return the local branch that is nearest at or below a commit, among its line's own."""
        names = {tip: it.removeprefix(LOCAL) for it, tip in self._refs.tips.items() if it.startswith(LOCAL)}
        return next((names[each.id] for each in _down_from(commit, self._graph) if each.id in names), None)


def line_ending_at(commit: str, tips: Mapping[str, str]) -> str | None:
    return next((line_id for line_id, tip in tips.items() if tip == commit), None)


def _own_commits(refs: BranchRefs, tips: Iterable[str]) -> dict[str, _Commit]:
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


def _line_sharing(own: list[_Commit], tips: Mapping[str, str], graph: dict[str, _Commit]) -> str | None:
    """Return the line that ends nearest below HEAD, or else one that passes through it."""
    ends = {line_id: graph[tip] for line_id, tip in tips.items() if tip in graph}
    for commit in own:
        if found := next((line_id for line_id, end in ends.items() if end.is_form_of(commit)), None):
            return found
    above = (line_id for line_id, end in ends.items() if own and own[0] in _down_from(end.id, graph))
    return next(above, None)


def _line_continued(
    repository: Repository,
    own: list[_Commit],
    tips: Mapping[str, str],
    last_snapshot: Callable[[str], Snapshot | None],
) -> str | None:
    """Return a line whose last snapshot was taken where HEAD's commits begin, if they are its work."""
    starts = {commit.parent for commit in own}
    siblings = [line_id for line_id, tip in tips.items() if tip in starts]
    # Rewording a commit leaves nothing in it to know it by, so the latest line is tried by the reflog too.
    for line_id in dict.fromkeys([*siblings, *list(tips)[:1]]) if own else ():
        last = last_snapshot(line_id)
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

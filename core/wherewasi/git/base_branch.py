"""Choosing the base: the branch that this work will land on."""

from collections.abc import Iterable, Sequence
from functools import cached_property

from msgspec import Struct

from wherewasi.git.branch_refs import (
    LOCAL,
    USUAL_DEFAULTS,
    BranchRefs,
    is_long_lived,
    is_release,
    is_workspace,
    remote_ref,
)
from wherewasi.git.merged import has_landed
from wherewasi.git.reflog import BranchReflog, branched_off, worktree_added_from


class Base(Struct, frozen=True):
    name: str
    beneath: str | None = None
    """The long-lived branch under it, if it is only the parent in a stack."""


class BaseFinder(Struct, frozen=True, dict=True):
    refs: BranchRefs
    remotes: Sequence[str]
    default: str | None
    commit: str | None
    reflog: BranchReflog | None
    """None on a detached HEAD."""

    def find(self, named: str | None) -> Base | None:
        """Return the base. `named` is the user's choice or the pull request's target, if there is one."""
        if named:
            return Base(named)
        is_shared = self._branch is not None and self._is_shared(self._branch)
        if self._branch and is_shared and is_release(self._branch):
            return Base(self._branch)
        if is_shared or not self.commit or self._others <= {self.default}:
            return Base(self.default) if self.default else None
        trunk = self._nearest_long_lived()
        if parent := self._stacked_parent(trunk):
            return Base(parent, beneath=trunk)
        return Base(trunk) if trunk else None

    @property
    def shared_names(self) -> list[str]:
        """List the branches that others' work lands on."""
        return sorted(filter(self._is_shared, self.refs.names(self.remotes)))

    def _is_shared(self, name: str) -> bool:
        """Say whether others' work lands on this branch. A local `dev` that was never pushed is one's own."""
        if name == self.default:
            return True
        if not is_long_lived(name) or name in self._former_defaults:
            return False
        is_fetched = any(not reference.startswith(LOCAL) for reference in self._tips(name))
        return is_fetched or self.refs.repository.mirrored_remotes.isdisjoint(self.remotes)

    def _nearest_long_lived(self) -> str | None:
        """Return the long-lived branch that the work forked from most recently."""
        rivals = sorted(filter(self._is_shared, self._others), key=lambda it: (it not in USUAL_DEFAULTS, it))
        if not rivals or rivals == [self.default]:
            return self.default
        started_on = self._started_on if self._started_on in rivals and self._is_where_it_began else None
        best = started_on or self.default or rivals[0]
        rivals = [each for each in rivals if each != best]
        line = self._line_above(best, by_its_own_line=not started_on)
        while line and (rivals := self._containing(line[-1], rivals)):
            rival = rivals.pop(0)
            shorter = self._line_above(rival, by_its_own_line=True)
            if self._is_nearer(shorter, than=line):
                best, line = rival, shorter
        return best

    def _stacked_parent(self, trunk: str | None) -> str | None:
        """Return the unmerged branch that this one was started on, or whose tip it stands on."""
        candidates = {name for name in self._others if not self._is_shared(name)} - self._former_defaults
        if not candidates or not self._branch or is_workspace(self._branch):
            return None
        line = self._line_above(trunk)
        started_on = self._started_on if self._started_on in candidates else None
        if (
            started_on
            and not self._is_where_it_began
            and not self._is_nearer(self._line_above(started_on), line)
        ):
            started_on = None
        # Under a branch that was begun elsewhere, only a pushed one can be the parent.
        is_from_elsewhere = self.reflog is not None and self.reflog.came_from_remote(self.refs.repository)
        by_tip = {
            tip: name
            for name in sorted(candidates)
            for reference, tip in self._tips(name).items()
            if not (is_from_elsewhere and reference.startswith(LOCAL))
        }
        # A branch at one of the user's own commits is a backup, and one at the newest is another name for it.
        below = (by_tip[commit] for commit in line[1:] if commit in by_tip and commit not in self._made_here)
        parent = started_on or next(below, None)
        return parent if parent and not self._has_landed(parent, trunk) else None

    def _is_nearer(self, line: Sequence[str], than: Sequence[str]) -> bool:
        """Say whether a fork is more recent. One at the user's own commit only took their work in."""
        return len(line) < len(than) and than[len(line)] not in self._made_here

    def _has_landed(self, parent: str, trunk: str | None) -> bool:
        landing = next(iter(self._tips(trunk).values()), None)
        tips = set(self._tips(parent).values())
        return landing is not None and all(has_landed(self.refs.repository, tip, landing) for tip in tips)

    def _line_above(self, name: str | None, by_its_own_line: bool = False) -> list[str]:
        """List the commits from the newest down to the fork from a branch.

        `by_its_own_line` passes over what that branch has merged: `main` holds much that began on `develop`.
        """
        git, span = self.refs.repository.git, (self.commit or "", "--not", *self._tips(name).values(), "--")
        # Before git 2.36 the option is unknown, and merged commits count.
        listed = (
            git.probe("rev-list", "--first-parent", "--exclude-first-parent-only", *span)
            if by_its_own_line
            else None
        )
        return (git.read("rev-list", "--first-parent", *span) if listed is None else listed).split()

    def _containing(self, commit: str, names: Iterable[str]) -> list[str]:
        """Return those of the branches that have the commit, in one run of git."""
        tips = {name: set(self._tips(name).values()) for name in names}
        every = set[str]().union(*tips.values())
        given = "".join(f"{tip}\n" for tip in every) + f"^{commit}\n"
        after = self.refs.repository.git.read_given(given, "rev-list", "--ancestry-path", "--stdin")
        having = {commit, *after.split()}
        return [name for name in tips if not having.isdisjoint(tips[name])]

    def _tips(self, name: str | None) -> dict[str, str]:
        return self.refs.named(name, self.remotes) if name else {}

    @property
    def _branch(self) -> str | None:
        return self.reflog.name if self.reflog else None

    @cached_property
    def _others(self) -> set[str]:
        return self.refs.names(self.remotes) - {self._branch}

    @cached_property
    def _former_defaults(self) -> set[str]:
        """Return the branches that a remote's HEAD still names here, and that the default has left behind."""
        refs, default = self.refs, next(iter(self._tips(self.default).values()), None)
        former = set()
        for remote in self.remotes:
            stated = refs.own.get(remote_ref(remote, "HEAD"), "")
            name, tip = refs.branch_of(stated), refs.tips.get(stated)
            if (
                name
                and name != self.default
                and (not tip or not default or refs.repository.is_ancestor(tip, default))
            ):
                former.add(name)
        return former

    @cached_property
    def _made_here(self) -> set[str]:
        return set(self.reflog.made_here if self.reflog else ())

    @cached_property
    def _started_on(self) -> str | None:
        """Return the branch that this one was made from, or a long-lived one that it was set to track."""
        if not self.reflog:
            return None
        repository = self.refs.repository
        tracked = repository.tracking.get(self.reflog.name)
        if (
            tracked
            and tracked.name in self._others
            and (tracked.remote == "." or self._is_shared(tracked.name))
        ):
            return tracked.name
        start = self.reflog.start_point
        if start == "HEAD":
            start = (
                branched_off(repository, self.reflog) or worktree_added_from(repository, self.reflog) or ""
            )
        return self.refs.resolve(start)

    @cached_property
    def _is_where_it_began(self) -> bool:
        """Say whether the branch still stands on its first commit, which `rebase --onto` would end."""
        birth = self.reflog.birth if self.reflog else None
        return not birth or not self.commit or self.refs.repository.is_ancestor(birth.commit, self.commit)

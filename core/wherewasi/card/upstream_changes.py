"""What the upstream and the base have gained since the user left, from local objects alone."""

from collections.abc import Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import cached_property, partial

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.capture.branch_state import BranchState
from wherewasi.card.concerns import Concern, by_relevance
from wherewasi.card.file_reader import FileReader
from wherewasi.card.followed_branch import FollowedBranch, paths_of
from wherewasi.card.relevance.own_work import OwnWork, read_own_work
from wherewasi.git import new_commits
from wherewasi.git.branch_refs import short_name
from wherewasi.git.default_branch import is_default
from wherewasi.git.merged import was_merged
from wherewasi.git.new_commits import NewCommit
from wherewasi.git.repository import Repository
from wherewasi.git.runner import GitError
from wherewasi.lockfiles import compare, formats
from wherewasi.model import limits
from wherewasi.model.findings import Baseline
from wherewasi.model.ids import SHORT_COMMIT
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import counted
from wherewasi.model.upstream_changes import (
    COMMIT,
    DEPENDENCY,
    Change,
    DependencyChange,
    UpstreamChanges,
)
from wherewasi.store.database import Store


class _UnderWay(Struct, frozen=True):
    moved: Future[list[FollowedBranch]]
    merged_into: Future[str | None]
    own_commits: Future[list[NewCommit]]


class ChangeScan:
    """This compares the followed branches with a baseline. Each part is worked out when first asked for."""

    def __init__(self, store: Store, branch_state: BranchState, baseline: Baseline) -> None:
        self._store = store
        self.branch_state = branch_state
        self.baseline = baseline
        self._repository = branch_state.repository
        self.unchecked: list[str] = []
        self.files = FileReader(self._repository)

    def summary(self) -> UpstreamChanges:
        changes = [
            *self.branch_events,
            *(
                Change(COMMIT, it.text, it.new_commit.commit[:SHORT_COMMIT], is_minor=it.is_minor)
                for it in self.concerns
            ),
            *(Change(DEPENDENCY, it.text, it.path, it.direct, it.tooling) for it in self.dependencies),
        ]
        concerning = {each.new_commit.commit for each in self.concerns}
        others = {
            followed.name: {it.commit for it in followed.commits} - concerning for followed in self.branches
        }
        return UpstreamChanges(
            tuple(dict.fromkeys(replace(change, text=mask_secrets(change.text)) for change in changes)),
            len(set().union(*others.values())),
            tuple(name for name, commits in others.items() if commits),
            self.doubts,
            self.branch_state.tips.fetched_at,
        )

    @property
    def doubts(self) -> tuple[str, ...]:
        """Return a sentence for each thing that could not be looked at."""
        _ = self.dependencies
        return tuple(dict.fromkeys(map(mask_secrets, self.unchecked)))

    @cached_property
    def branch_events(self) -> list[Change]:
        """Say if the branch was merged, or its upstream was force-pushed."""
        merged = (
            [Change(COMMIT, f"This branch was merged into {self._merged_into}")] if self._merged_into else []
        )
        rewritten = (
            self._rewritten(followed)
            for followed in self._moved
            if followed.reference in self.branch_state.tips.upstream
        )
        return [*merged, *filter(None, rewritten)]

    @cached_property
    def branches(self) -> list[FollowedBranch]:
        branches = [self._after_merge(it) if it.name == self._merged_into else it for it in self._moved]
        return [followed for followed in branches if followed.commits]

    @cached_property
    def my_paths(self) -> set[str]:
        """Return the files that the user was in, and those of the branch's commits until it is merged."""
        state = self.branch_state
        if self._merged_into:
            return state.paths - (state.committed_paths - {edit.file.path for edit in state.edits or ()})
        return state.paths | paths_of(self._under_way.own_commits.result())

    @cached_property
    def own_work(self) -> OwnWork:
        """Return the user's edits and note. In a partial clone, git may lack what it takes to read them."""
        state = self.branch_state
        on_branch = [] if self._merged_into else self._under_way.own_commits.result()
        arrived = {each.commit for followed in self.branches for each in followed.commits}
        own = [each for each in on_branch if each.commit not in arrived and each.email in state.emails]
        try:
            return read_own_work(self._store, state, own, self.my_paths)
        except GitError:
            return OwnWork((), (), {}, "")

    @cached_property
    def concerns(self) -> list[Concern]:
        """Return the commits to the user's files, the most relevant first, and routine ones last."""
        found = {
            each.new_commit.commit: each for followed in self.branches for each in self._concerns_in(followed)
        }
        newest_first = reversed(found.values())
        concerns = sorted(newest_first, key=lambda each: each.is_routine)
        with suppress(GitError):  # a partial clone lacks the contents, and the order can do without
            return by_relevance(self._repository, self.own_work, concerns) if concerns else []
        return concerns

    @cached_property
    def dependencies(self) -> list[DependencyChange]:
        """Return the dependencies that changed, the direct ones first."""
        found = dict.fromkeys(
            change for followed in self.branches for change in self._dependencies_in(followed)
        )
        return sorted(compare.without_repeats(found), key=lambda each: not each.direct)

    @cached_property
    def _seen(self) -> set[str]:
        """Return the baseline's commits on the followed branches, if git still has them."""
        followed = self.branch_state.tips.every
        tips = (tip for reference, tip in self.baseline.tips.items() if reference in followed)
        return new_commits.present(self._repository, [*tips, self.baseline.commit or ""])

    @cached_property
    def _spans(self) -> list[FollowedBranch]:
        """Return the followed branches whose tips have moved, without listing their commits."""
        spans = []
        for reference, tip in self.branch_state.tips.every.items():
            if tip != self.baseline.tips.get(reference) and (before := self._seen_up_to(reference, tip)):
                spans.append(FollowedBranch(reference, tip, before))
        return [span for span in spans if span.before != span.tip]

    def _seen_up_to(self, reference: str, tip: str) -> str | None:
        """Return where a branch stood at the baseline. If that is unknown, all since the fork is new."""
        baseline = self.baseline
        if (before := baseline.tips.get(reference)) in self._seen:
            return before
        # Dates are the last resort, since a commit can be pushed long after it was made.
        if not baseline.commit and (dated := new_commits.tip_at(self._repository, tip, baseline.at)):
            return dated
        commit = baseline.commit if baseline.commit in self._seen else self.branch_state.commit
        fork = self._repository.git.probe("merge-base", commit, tip) if commit else None
        if commit and not fork:
            self.unchecked.append(
                f"{short_name(reference)} shares no commit with this branch, as far as was fetched."
            )
        return fork

    @cached_property
    def _under_way(self) -> _UnderWay:
        """Start the git commands side by side, since most of the time goes on waiting for them."""
        pool, spans = ThreadPoolExecutor(2), self._spans
        try:
            return _UnderWay(
                pool.submit(self._with_commits, spans),
                pool.submit(self._find_merge, spans),
                pool.submit(self._own_commits),
            )
        finally:
            pool.shutdown(wait=False)

    @property
    def _moved(self) -> list[FollowedBranch]:
        return self._under_way.moved.result() if self._spans else []

    @property
    def _merged_into(self) -> str | None:
        return self._under_way.merged_into.result() if self._spans else None

    def _with_commits(self, spans: list[FollowedBranch]) -> list[FollowedBranch]:
        branches, taken = list[FollowedBranch](), set[str]()
        for span in spans:
            listed = new_commits.list_new_commits(self._repository, span.tip, {span.before, *self._seen})
            gained = self._by_others(listed, span.tip)
            commits = {each.commit for each in gained}
            # A local main that has caught up with its remote's only repeats it.
            branches.append(span if commits <= taken else replace(span, commits=tuple(gained)))
            taken |= commits
        return branches

    def _find_merge(self, spans: list[FollowedBranch]) -> str | None:
        reflog = self.branch_state.reflog
        defaults = self.branch_state.tips.landing
        commit = self.branch_state.commit
        if not reflog or not reflog.own_commit or not commit or is_default(reflog.name, defaults):
            return None
        branches = (followed for followed in spans if followed.reference in defaults)
        return next(
            (it.name for it in branches if was_merged(self._repository, [commit], commit, it.before, it.tip)),
            None,
        )

    def _own_commits(self) -> list[NewCommit]:
        commit, tips = self.branch_state.commit, self.branch_state.tips
        others = [*tips.of_bases.values()] or [*tips.upstream.values()]
        return new_commits.list_new_commits(self._repository, commit, others) if commit and others else []

    def _by_others(self, gained: list[NewCommit], tip: str) -> list[NewCommit]:
        """Leave out the commits that the user pushed. What they have pulled is still news."""
        git, commit = self._repository.git, self.branch_state.commit
        if len(gained) == limits.ARRIVED_COMMITS:
            self.unchecked.append(f"Only the newest {limits.ARRIVED_COMMITS:,} commits were looked at.")
        gained = _without_plain_merges(self._repository, gained, self.branch_state.paths)
        if not gained or not commit or commit == self.baseline.commit:
            return gained
        lacking = set((git.probe("rev-list", tip, "--not", commit, "--") or "").split())
        return [
            each for each in gained if each.commit in lacking or each.email not in self.branch_state.emails
        ]

    def _after_merge(self, followed: FollowedBranch) -> FollowedBranch:
        """Leave out the user's own commits, or their squash, from the branch that took them in."""
        own_paths = paths_of(self._under_way.own_commits.result())
        squash = next((each for each in followed.commits if paths_of([each]) == own_paths), None)
        others = tuple(
            it for it in followed.commits if it is not squash and it.email not in self.branch_state.emails
        )
        return replace(followed, commits=others)

    def _rewritten(self, followed: FollowedBranch) -> Change | None:
        git = self._repository.git
        if not (
            lost := int(git.probe("rev-list", "--count", followed.before, "--not", followed.tip, "--") or 0)
        ):
            return None
        last_move = git.probe("log", "-1", "--walk-reflogs", "--format=%H %gs", followed.reference, "--")
        if last_move == f"{followed.tip} update by push":
            return None
        return Change(
            COMMIT,
            f"{followed.name} was force-pushed, and lost {counted(lost, 'commit')}",
            followed.tip[:SHORT_COMMIT],
        )

    def _concerns_in(self, followed: FollowedBranch) -> Iterator[Concern]:
        paths = set(self.my_paths)
        if (ours := self.branch_state.commit) and ours != followed.before:
            # A rename that was seen before, and is not merged yet, still says where the file went.
            earlier = new_commits.touched_since_forking(self._repository, ours, followed.before)
            paths |= {each.path for each in earlier if each.old_path in self.my_paths}
        for each in followed.commits:
            if touches := tuple(it for it in each.touches if it.path in paths or it.old_path in paths):
                paths |= {it.path for it in touches}
                yield Concern(each, touches, followed)

    def _dependencies_in(self, followed: FollowedBranch) -> Iterator[DependencyChange]:
        touches = (it for each in followed.commits for it in each.touches)
        paths = formats.dependency_files((it.path, it.old_path) for it in touches)
        if not paths:
            return
        from wherewasi.lockfiles.changes import compare_files

        if len(paths) > limits.COMPARED_LOCKFILES:
            self.unchecked.append(
                f"Only {limits.COMPARED_LOCKFILES} of {len(paths)} lockfiles were compared."
            )
        compared = paths[: limits.COMPARED_LOCKFILES]
        self.files.read_ahead((followed.before, followed.tip), {it for pair in compared for it in pair if it})
        before, after = (partial(self.files.read, commit) for commit in (followed.before, followed.tip))
        found = compare_files(
            compared, before, after, partial(self.files.listing, followed.tip), followed.tip
        )
        for path, error in found.unreadable.items():
            self.unchecked.append(f"{path} changed on {followed.name}, but {error}.")
        yield from found.changes


def _without_plain_merges(
    repository: Repository, commits: list[NewCommit], mine: set[str]
) -> list[NewCommit]:
    """Keep of a merge only the edits that were made in it, which none of the other commits explains.

    Another commit to the same file is taken to explain one, except in the user's files, which are read.
    """
    explained = paths_of(each for each in commits if not each.is_merge)
    doubtful = [each.commit for each in commits if each.is_merge and paths_of([each]) & explained & mine]
    edited: set[tuple[str, str]] = set()
    with suppress(GitError):  # a partial clone lacks the contents
        edited = new_commits.paths_edited_in(repository, doubtful)
    kept = []
    for each in commits:
        if not each.is_merge:
            kept.append(each)
        elif own := tuple(
            it for it in each.touches if it.path not in explained or (each.commit, it.path) in edited
        ):
            kept.append(replace(each, touches=own))
    return kept

"""All that git adds to a card: the conflicts, where the work is, the work since the note, and the news."""

from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import chain

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.capture.branch_state import BranchState
from wherewasi.capture.committed_files import edits_of_commits
from wherewasi.capture.followed_tips import FollowedTips
from wherewasi.capture.merged_notes import is_merged
from wherewasi.card.collisions import check_for_collisions
from wherewasi.card.conflicts import ConflictCheck, check_for_conflicts
from wherewasi.card.evidence import Evidence
from wherewasi.card.work.comparison import WorkComparison
from wherewasi.card.work.locate import SavedWork, WorkLocator
from wherewasi.card.work.to_account_for import saved_work, work_since_cleared
from wherewasi.failures.branch_times import BranchTimes
from wherewasi.failures.standing import read_failures
from wherewasi.git.changed_files import fold_floods
from wherewasi.git.worktree_state import compose_worktree_state
from wherewasi.model.errors import UnavailableError
from wherewasi.model.failures import Failure
from wherewasi.model.findings import Baseline
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.places import Place
from wherewasi.model.snapshots import ChangedFile, Snapshot
from wherewasi.model.upstream_changes import Change, UpstreamChanges
from wherewasi.model.work import COMMITTED, Work, WorkSince
from wherewasi.projects.from_folder import CheckoutContext
from wherewasi.store import snapshots
from wherewasi.store.database import Store


class Inspection(Struct, frozen=True, kw_only=True):
    state: str | None
    tips: FollowedTips
    conflicts: ConflictCheck
    collisions: tuple[Change, ...]
    news: UpstreamChanges
    is_merged: bool
    """The branch was merged since its note, which is therefore over."""
    work: Work | None
    """None if git could not say."""
    work_since_note: WorkSince | None
    """None if there is a note and it cannot be measured."""
    committed_files: tuple[ChangedFile, ...]
    """Those of the latest commits, if the card's snapshot has none to show."""
    failures: tuple[Failure, ...]


def inspect_branch(store: Store, found: CheckoutContext, evidence: Evidence | None, now: float) -> Inspection:
    """Ask git about the branch. `evidence` is None if it has no snapshot."""
    branch_state = BranchState.read(store, found)
    noted = evidence.last_said if evidence else None
    # Most of the time goes on waiting for git, so the four parts run side by side.
    with ThreadPoolExecutor(3) as pool:
        coming_news = pool.submit(_news, store, branch_state, evidence)
        conflicts = pool.submit(check_for_conflicts, branch_state)
        collisions = pool.submit(check_for_collisions, branch_state)
        merged = bool(
            evidence
            and noted
            and is_merged(found.repository, noted, evidence.newest, found.reflog, branch_state.tips.landing)
        )
        work, since, doubts = None, None, []
        try:
            if branch_state.edits is not None:
                work, since = _find_work(store, found.place, branch_state, evidence, merged)
        except UnavailableError as error:
            doubts.append(mask_secrets(f"Where your work is could not be told. {error.message}"))
        news = coming_news.result()
        return Inspection(
            state=found.head.state if found.head else None,
            tips=branch_state.tips,
            conflicts=conflicts.result(),
            collisions=collisions.result(),
            news=replace(news, unchecked=(*news.unchecked, *doubts)),
            is_merged=merged,
            work=work,
            work_since_note=since,
            committed_files=_committed_files(branch_state, evidence, work),
            failures=_failures(found, branch_state, evidence, now),
        )


def _failures(
    found: CheckoutContext, branch_state: BranchState, evidence: Evidence | None, now: float
) -> tuple[Failure, ...]:
    """Return the failures as they stand now, since tests are run without a snapshot being taken."""
    if evidence is None:
        return ()
    paths = [edit.file.path for edit in branch_state.edits or ()]
    paths = [file.path for file in evidence.here.files] + paths if evidence.here else paths
    times = BranchTimes(found.repository, found.reflog, found.head)
    return read_failures(times, evidence.last_here, paths, evidence.cleared_at, now).failures


def _committed_files(
    branch_state: BranchState, evidence: Evidence | None, work: Work | None
) -> tuple[ChangedFile, ...]:
    if evidence and evidence.here and not evidence.here.files and work and work.state == COMMITTED:
        with suppress(UnavailableError):
            edits = edits_of_commits(
                branch_state.repository, branch_state.latest_commits, branch_state.commit or ""
            )
            return tuple(edit.file for edit in edits)
    return ()


def _news(store: Store, branch_state: BranchState, evidence: Evidence | None) -> UpstreamChanges:
    """Return what is new. What the last explore could not check stays in doubt until a note."""
    last = evidence.exploration if evidence else None
    baseline = branch_state.baseline(last)
    news = _upstream_changes(store, branch_state, baseline)
    if last and baseline == last.covered:
        return replace(news, unchecked=tuple(dict.fromkeys((*news.unchecked, *last.unchecked))))
    return news


def _find_work(
    store: Store, place: Place, branch_state: BranchState, evidence: Evidence | None, merged: bool
) -> tuple[Work, WorkSince | None]:
    if evidence is None:
        return WorkLocator(branch_state, [], None).locate(), None
    with store.reading() as connection:
        oldest = snapshots.load(connection, snapshots.oldest_id(connection, place.branch.id))
    first_seen_at = oldest.at if oldest else None
    if merged:
        return WorkLocator(branch_state, [], first_seen_at).locate(), None
    noted = [saved_work(store, place, evidence.noted)] if evidence.noted else []
    of_note = list(_compared(branch_state, noted))
    since_note = _compared(branch_state, work_since_cleared(store, place, evidence))
    work = WorkLocator(branch_state, chain(since_note, of_note), first_seen_at).locate()
    if not of_note:
        return work, None
    [(saved, comparison)] = of_note
    return work, WorkSince() if _is_as_noted(branch_state, saved.snapshot) else comparison.work_since()


def _compared(
    branch_state: BranchState, saved: Iterable[SavedWork]
) -> Iterator[tuple[SavedWork, WorkComparison]]:
    return ((each, comparison) for each in saved if (comparison := each.compare(branch_state)))


def _is_as_noted(branch_state: BranchState, noted: Snapshot) -> bool:
    """Say whether nothing has changed at all, which holds even where the note's snapshot was cut."""
    head = branch_state.head
    edits = fold_floods(branch_state.edits or ())
    return head is not None and compose_worktree_state(head, None, edits).fingerprint == noted.fingerprint


def _upstream_changes(store: Store, branch_state: BranchState, baseline: Baseline | None) -> UpstreamChanges:
    """Return what has changed elsewhere since `baseline`. It runs no git if no tip has moved."""
    tips = branch_state.tips
    if baseline is None or tips.every.items() <= baseline.tips.items():
        return UpstreamChanges(fetched_at=tips.fetched_at)
    from wherewasi.card.upstream_changes import ChangeScan  # late, since most cards do without it

    try:
        return ChangeScan(store, branch_state, baseline).summary()
    except UnavailableError as error:
        unchecked = f"What changed elsewhere could not be read. {error.message}"
        return UpstreamChanges(unchecked=(unchecked,), fetched_at=tips.fetched_at)

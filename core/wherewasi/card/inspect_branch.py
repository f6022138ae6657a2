"""All that git adds to a card: the conflicts, where the work is, the work since the note, and the news."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from wherewasi.capture.branch_state import BranchState
from wherewasi.capture.committed_files import edits_of_commits
from wherewasi.capture.followed_tips import FollowedTips
from wherewasi.capture.merged_notes import is_merged
from wherewasi.card.conflicts import ConflictCheck, check_for_conflicts
from wherewasi.card.evidence import Evidence
from wherewasi.card.upstream_changes import find_upstream_changes
from wherewasi.card.work.locate import SavedWork, WorkLocator
from wherewasi.git.changed_files import fold_floods
from wherewasi.git.worktree_state import compose_worktree_state
from wherewasi.model.errors import UnavailableError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.places import Place
from wherewasi.model.snapshots import DIFF_BLOB, DISCARD, RECOVER, ChangedFile, Snapshot
from wherewasi.model.upstream_changes import UpstreamChanges
from wherewasi.model.work import COMMITTED, Work, WorkSince
from wherewasi.projects.from_folder import CheckoutContext
from wherewasi.store import blobs, journal, snapshots
from wherewasi.store.database import Store

_LOOKED_BACK = 10


@dataclass(frozen=True, kw_only=True)
class Inspection:
    state: str | None
    tips: FollowedTips
    conflicts: ConflictCheck
    news: UpstreamChanges
    is_merged: bool
    """The branch was merged since its note, which is therefore over."""
    work: Work | None
    """None if git could not say."""
    work_since_note: WorkSince | None
    """None if there is a note and it cannot be measured."""
    committed_files: tuple[ChangedFile, ...]
    """Those of the latest commits, if the card's snapshot has none to show."""


def inspect_branch(store: Store, found: CheckoutContext, evidence: Evidence | None) -> Inspection:
    """Ask git about the branch. `evidence` is None if it has no snapshot."""
    branch_state = BranchState.read(store, found)
    noted = evidence.noted if evidence else None
    # Most of the time goes on waiting for git, so the three parts run side by side.
    with ThreadPoolExecutor(2) as pool:
        coming_news = pool.submit(_news, branch_state, evidence)
        conflicts = pool.submit(check_for_conflicts, branch_state)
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
            news=replace(news, unchecked=(*news.unchecked, *doubts)),
            is_merged=merged,
            work=work,
            work_since_note=since,
            committed_files=_committed_files(branch_state, evidence, work),
        )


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


def _news(branch_state: BranchState, evidence: Evidence | None) -> UpstreamChanges:
    """Return what is new. What the last explore could not check stays in doubt until a note."""
    last = evidence.exploration if evidence else None
    baseline = branch_state.baseline(last)
    news = find_upstream_changes(branch_state, baseline)
    if last and baseline == last.covered:
        return replace(news, unchecked=tuple(dict.fromkeys((*news.unchecked, *last.unchecked))))
    return news


def _find_work(
    store: Store, place: Place, branch_state: BranchState, evidence: Evidence | None, merged: bool
) -> tuple[Work, WorkSince | None]:
    if evidence is None:
        return WorkLocator(branch_state, [], None).locate(), None
    with store.reading() as connection:
        saved = [] if merged else _work_to_account_for(connection, place, evidence)
        oldest = snapshots.load(connection, snapshots.oldest_id(connection, place.branch.id))
    compared = [(each, comparison) for each in saved if (comparison := each.compare(branch_state))]
    work = WorkLocator(branch_state, compared, oldest.at if oldest else None).locate()
    of_note = next((it for each, it in compared if each.snapshot == evidence.noted), None)
    if of_note is None or evidence.noted is None:
        return work, None
    return work, WorkSince() if _is_as_noted(branch_state, evidence.noted) else of_note.work_since()


def _work_to_account_for(connection: Connection, place: Place, evidence: Evidence) -> list[SavedWork]:
    """Return this checkout's newest snapshot, its last with changes, those of discards, and the note's.

    A note or Done clears the older ones.
    """

    def with_diff(snapshot: Snapshot, only_lost_files: bool = False) -> SavedWork:
        is_from_here = snapshot.checkout_id == place.checkout.id
        return SavedWork(snapshot, _diff_of(connection, snapshot), is_from_here, only_lost_files)

    last_note = evidence.last_noted
    cleared_at = last_note.note.retired_at if last_note and last_note.note else None
    found: list[SavedWork] = []
    has_changes = False
    recovered: set[str] = set()
    for summary in evidence.summaries[:_LOOKED_BACK]:
        if (last_note and summary.id == last_note.id) or (cleared_at and summary.at <= cleared_at):
            break
        is_wanted = summary.trigger in (DISCARD, RECOVER) or (summary.attended and not has_changes)
        snapshot = snapshots.load(connection, summary.id) if is_wanted else None
        if snapshot is None or snapshot.checkout_id != place.checkout.id:
            continue
        recovered.update(file.path for file in snapshot.recovered)
        # Once work has been brought back, what the user does with it is ordinary editing.
        is_answered = has_changes and recovered.issuperset(snapshot.lost_paths)
        if snapshot.trigger == RECOVER or is_answered:
            continue
        if not found or snapshot.totals.files:
            found.append(with_diff(snapshot, only_lost_files=has_changes or not summary.attended))
        has_changes |= summary.attended and snapshot.totals.files > 0
    return [*found, with_diff(evidence.noted)] if evidence.noted else found


def _is_as_noted(branch_state: BranchState, noted: Snapshot) -> bool:
    """Say whether nothing has changed at all, which holds even where the note's snapshot was cut."""
    head = branch_state.head
    edits = fold_floods(branch_state.edits or ())
    return head is not None and compose_worktree_state(head, None, edits).fingerprint == noted.fingerprint


def _diff_of(connection: Connection, snapshot: Snapshot) -> str:
    revision = journal.current(connection, snapshot.id) if snapshot.totals.files else None
    return (blobs.load(connection, revision.blobs.get(DIFF_BLOB)) if revision else None) or ""

"""Making the resume card: at once from the store, or freshly with what git says now."""

import socket
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from wherewasi.capture.branch_state import BranchState, read_tips, start_of
from wherewasi.capture.visits import Absence, find_absence
from wherewasi.capture.work_since_note import is_merged, work_since
from wherewasi.card.agent_work import agent_work
from wherewasi.card.upstream_changes import find_upstream_changes
from wherewasi.git.head import Head
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.model import limits
from wherewasi.model.cards import Card, SnapshotSummary
from wherewasi.model.coverage import OutsideChanges, WorkSince, judge
from wherewasi.model.findings import Baseline, Exploration, Finding
from wherewasi.model.places import Place
from wherewasi.model.snapshots import RECOVER, Snapshot
from wherewasi.model.upstream_changes import UpstreamChanges
from wherewasi.store import explorations, repositories, snapshots, visits
from wherewasi.store.database import Store

_MEANWHILE = 20


@dataclass(frozen=True, kw_only=True)
class _Evidence:
    """All that a card is made from."""

    newest: Snapshot
    """The branch's newest snapshot, in any checkout."""
    here: Snapshot | None
    """The snapshot whose files the card shows."""
    noted: Snapshot | None
    """The snapshot with the branch's live note."""
    last_noted: Snapshot | None
    """The same, even if its note is retired."""
    work: WorkSince
    absence: Absence
    meanwhile: list[SnapshotSummary]
    count: int
    summaries: list[SnapshotSummary]
    exploration: Exploration | None
    findings: list[Finding]
    moved: UpstreamChanges = UpstreamChanges()

    @property
    def typed_at(self) -> float:
        return self.last_noted.note.at if self.last_noted and self.last_noted.note else 0


def build_from_journal(store: Store, place: Place, away_after: float, now: float) -> Card:
    """Build a card without running git, so that a window can be painted at once."""
    with store.reading() as connection:
        return _compose(connection, place, _gather(connection, place, away_after, now), now)


def build_with_git(
    store: Store,
    repository: Repository,
    place: Place,
    reflog: BranchReflog | None,
    head: Head | None,
    away_after: float,
    now: float,
) -> Card:
    """Build a card with what git says now. `head` is None for a branch that is not checked out here."""
    with store.reading() as connection:
        evidence = _gather(connection, place, away_after, now)
        start = start_of(connection, place.branch.id, evidence.last_noted) if evidence else None
    if evidence:
        newest = evidence.here if evidence.here and evidence.here.attended else evidence.newest
        branch_state = BranchState(
            repository, reflog, head, read_tips(store, repository, place), newest, start
        )
        evidence = _with_work_since_note(evidence, branch_state)
        baseline = branch_state.baseline(evidence.exploration)
        evidence = replace(evidence, moved=find_upstream_changes(branch_state, baseline))
        evidence = _since_exploring(evidence, branch_state, baseline)
    with store.reading() as connection:
        return replace(_compose(connection, place, evidence, now), state=head.state if head else None)


def _with_work_since_note(evidence: _Evidence, branch_state: BranchState) -> _Evidence:
    """Drop the note if its branch was merged, and otherwise count the work that came after it."""
    if not (noted := evidence.noted):
        return evidence
    repository, reflog = branch_state.repository, branch_state.reflog
    if is_merged(repository, noted, evidence.newest, reflog, branch_state.tips.defaults):
        return replace(evidence, noted=None)
    files = branch_state.uncommitted
    if files is None:
        files = (evidence.here or evidence.newest).files
    work = work_since(repository, noted, reflog, branch_state.commit, files)
    # Work that has since been stashed still came after the note.
    most = WorkSince(max(work.commits, evidence.work.commits), max(work.lines, evidence.work.lines))
    return replace(evidence, work=most)


def _since_exploring(evidence: _Evidence, branch_state: BranchState, baseline: Baseline | None) -> _Evidence:
    """Apply the last explore to the card.

    What explore could not check stays in doubt until a note, and a conflict goes once it is merged.
    """
    if not (last := evidence.exploration) or not (covered := last.covered):
        return evidence
    moved, findings = evidence.moved, evidence.findings
    if baseline == covered:
        moved = replace(moved, unchecked=tuple(dict.fromkeys((*moved.unchecked, *last.unchecked))))
    if (
        (commit := branch_state.commit)
        and commit != covered.commit
        and any(it.is_conflict for it in findings)
    ):
        left = branch_state.repository.git.probe(
            "rev-list", "-1", *covered.tips.values(), "--not", commit, "--"
        )
        findings = [each for each in findings if left or not each.is_conflict]
    return replace(evidence, moved=moved, findings=findings)


def _gather(connection: Connection, place: Place, away_after: float, now: float) -> _Evidence | None:
    """Read from the journal all that a card is made of. Return None if the branch has no snapshot."""
    newest = snapshots.newest_on_branch(connection, place.branch.id)
    if newest is None:
        return None
    if newest.attended and newest.checkout_id in (None, place.checkout.id):
        here: Snapshot | None = newest
    else:
        here = snapshots.newest_here(connection, place, attended_only=True)
        here = here or snapshots.newest_here(connection, place)
        # Another worktree's files would mislead, but those from an import are all there is to go by.
        if here is None and not repositories.has_checkout(connection, newest.checkout_id):
            here = newest
    noted = snapshots.newest_noted(connection, place.branch.id)
    absence = find_absence(connection, place, here or newest, away_after, now)
    # A snapshot measures work from the note that stood when it was taken.
    follows_the_note = noted and noted.note and noted.note.order <= newest.order
    exploration = explorations.load(connection, place.branch.id)
    return _Evidence(
        newest=newest,
        here=here,
        noted=noted if noted and noted.live_note else None,
        last_noted=noted,
        work=newest.work if follows_the_note else WorkSince(),
        absence=absence,
        meanwhile=snapshots.unattended(connection, place, absence.since, absence.checkout_since, _MEANWHILE),
        count=snapshots.count(connection, place.branch.id),
        summaries=snapshots.summaries(connection, place.branch.id, limits.CARD_SNAPSHOTS),
        exploration=exploration,
        findings=explorations.findings(connection, exploration),
    )


def _compose(connection: Connection, place: Place, evidence: _Evidence | None, now: float) -> Card:
    """Fill in each of the card's fields."""
    note = evidence.noted.note if evidence and evidence.noted else None
    agent = agent_work(connection, place, evidence.typed_at if evidence else 0)
    if evidence is None:
        nothing = judge(snapshot_age=None, note_age=None, work=WorkSince())
        return Card(place, now, nothing, agent=agent, left_at=_left_at(connection, place))
    note_machine = _other_machine(connection, evidence.noted)
    typed = note if note and note.hypothesis else None
    here = evidence.here
    card = Card(
        place=place,
        made_at=now,
        coverage=judge(
            snapshot_age=_silence(evidence),
            note_age=now - typed.at if typed else None,
            work=evidence.work,
            outside=_outside(evidence, now),
        ),
        moved=evidence.moved,
        findings=tuple(evidence.findings),
        state=here.state if here else None,
        hypothesis=typed.hypothesis if typed else (here or evidence.newest).draft or evidence.newest.summary,
        next=note.next if note else None,
        drafted=typed is None,
        away_seconds=int(evidence.absence.seconds),
        meanwhile=tuple(each for each in evidence.meanwhile if each.trigger != RECOVER),
        snapshot_count=evidence.count,
        snapshots=tuple(evidence.summaries),
        agent=agent,
        left_at=evidence.absence.since,
        note_machine=note_machine,
    )
    if here is None:
        return card
    files = here.files[: limits.CARD_FILES]
    card = replace(card, editor=here.editor, trail=here.trail, command=here.command)
    return replace(card, files=files, totals=here.totals, cuts=here.cuts, snippet=here.snippet)


def _outside(evidence: _Evidence, now: float) -> OutsideChanges:
    fetched_at = evidence.moved.fetched_at
    return OutsideChanges(
        unseen=len(evidence.moved.concerning),
        unreached=evidence.exploration.unreached if evidence.exploration else (),
        unchecked=bool(evidence.moved.unchecked),
        fetch_age=fetched_at and max(now - fetched_at, 0),
    )


def _left_at(connection: Connection, place: Place) -> float | None:
    """Return when the absence began on a branch with no snapshot. A first visit has none, so all is news."""
    return visits.load(connection, place).absent_since


def _other_machine(connection: Connection, noted: Snapshot | None) -> str | None:
    """Name the machine that a note was typed on, if it is another.

    Some networks rename a laptop, so the checkout decides.
    """
    if noted is None or repositories.has_checkout(connection, noted.checkout_id):
        return None
    return None if noted.machine == socket.gethostname() else noted.machine


def _silence(evidence: _Evidence) -> float:
    """Return how long the branch had gone unrecorded before this return.

    A typed note or an explore ends it.
    """
    absence = evidence.absence
    note = evidence.noted.note if evidence.noted else None
    earlier = [each.at for each in evidence.summaries if each.attended and each.at <= absence.until]
    explored = evidence.exploration.at if evidence.exploration else 0
    return absence.until - max(absence.since, note.at if note else 0, explored, *earlier)

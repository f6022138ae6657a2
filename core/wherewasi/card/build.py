"""Making the resume card: at once from the store, or freshly with what git says now."""

import socket
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from wherewasi.capture.absence import Absence, find_absence
from wherewasi.capture.branch_state import BranchState, read_tips, start_of
from wherewasi.capture.work_since_note import is_merged, work_since
from wherewasi.card.agent_work import agent_work
from wherewasi.card.upstream_changes import find_upstream_changes
from wherewasi.git.head import Head
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.model import limits
from wherewasi.model.cards import Card, SnapshotSummary
from wherewasi.model.coverage import Outside, WorkSince, judge
from wherewasi.model.findings import Baseline, Exploration, Finding
from wherewasi.model.places import Place
from wherewasi.model.snapshots import RECOVER, Snapshot
from wherewasi.model.upstream_changes import UpstreamChanges
from wherewasi.store import explorations, repositories, snapshots, visits
from wherewasi.store.database import Store

_MEANWHILE_MOMENTS = 20


@dataclass(frozen=True)
class _Evidence:
    newest: Snapshot
    """On the branch, in any checkout."""
    here: Snapshot | None
    noted: Snapshot | None
    work: WorkSince
    state: str | None
    absence: Absence
    meanwhile: list[SnapshotSummary]
    count: int
    moments: list[SnapshotSummary]
    exploration: Exploration | None
    findings: list[Finding]
    last_noted: Snapshot | None
    """Even if its note is retired."""
    moved: UpstreamChanges = UpstreamChanges()

    @property
    def typed_at(self) -> float:
        return self.last_noted.note.at if self.last_noted and self.last_noted.note else 0


def build_from_journal(store: Store, place: Place, away_after: float, now: float) -> Card:
    """Runs no git, so that a window can be painted at once."""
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
    """`head` is None for a branch that is not checked out here."""
    with store.reading() as connection:
        evidence = _gather(connection, place, away_after, now)
        start = start_of(connection, place.branch.id, evidence.last_noted) if evidence else None
    if evidence:
        newest = evidence.here if evidence.here and evidence.here.attended else evidence.newest
        branch_state = BranchState(
            repository, reflog, head, read_tips(store, repository, place), newest, start
        )
        if noted := evidence.noted:
            if is_merged(repository, noted, evidence.newest, reflog, branch_state.tips.defaults):
                evidence = replace(evidence, noted=None)
            else:
                saved = (evidence.here or evidence.newest).files
                files = saved if branch_state.uncommitted is None else branch_state.uncommitted
                work = work_since(repository, noted, reflog, branch_state.commit, files)
                # Work that has since been stashed still came after the note.
                most = WorkSince(
                    max(work.commits, evidence.work.commits), max(work.lines, evidence.work.lines)
                )
                evidence = replace(evidence, work=most)
        baseline = branch_state.baseline(evidence.exploration)
        evidence = _since_exploring(
            replace(evidence, moved=find_upstream_changes(branch_state, baseline)), branch_state, baseline
        )
    with store.reading() as connection:
        return replace(_compose(connection, place, evidence, now), state=head.state if head else None)


def _since_exploring(evidence: _Evidence, branch_state: BranchState, baseline: Baseline | None) -> _Evidence:
    """What explore could not check stays in doubt until a note, and a conflict goes once it is merged."""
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
    return _Evidence(
        newest,
        here,
        noted if noted and noted.live_note else None,
        # A snapshot measures from the note that stood when it was taken.
        newest.work if noted and noted.note and noted.note.order <= newest.order else WorkSince(),
        here.state if here else None,
        absence,
        snapshots.unattended(connection, place, absence.since, absence.checkout_since, _MEANWHILE_MOMENTS),
        snapshots.count(connection, place.branch.id),
        snapshots.summaries(connection, place.branch.id, limits.CARD_SNAPSHOTS),
        exploration := explorations.load(connection, place.branch.id),
        explorations.findings(connection, exploration),
        noted,
    )


def _compose(connection: Connection, place: Place, evidence: _Evidence | None, now: float) -> Card:
    note = evidence.noted.note if evidence and evidence.noted else None
    agent = agent_work(connection, place, evidence.typed_at if evidence else 0)
    if evidence is None:
        nothing = judge(snapshot_age=None, note_age=None, work=WorkSince())
        return Card(place, now, nothing, agent=agent, left_at=_left_at(connection, place))
    note_machine = _other_machine(connection, evidence.noted)
    typed = note if note and note.hypothesis else None
    here = evidence.here
    card = Card(
        place,
        now,
        judge(
            snapshot_age=_silence(evidence),
            note_age=now - typed.at if typed else None,
            work=evidence.work,
            outside=Outside(
                len(evidence.moved.concerning),
                evidence.exploration.unreached if evidence.exploration else (),
                bool(evidence.moved.unchecked),
                evidence.moved.fetched_at and max(now - evidence.moved.fetched_at, 0),
            ),
        ),
        moved=evidence.moved,
        findings=tuple(evidence.findings),
        state=evidence.state,
        hypothesis=typed.hypothesis if typed else (here or evidence.newest).draft or evidence.newest.summary,
        next=note.next if note else None,
        drafted=typed is None,
        away_seconds=int(evidence.absence.seconds),
        meanwhile=tuple(each for each in evidence.meanwhile if each.trigger != RECOVER),
        snapshot_count=evidence.count,
        snapshots=tuple(evidence.moments),
        agent=agent,
        left_at=evidence.absence.since,
        note_machine=note_machine,
    )
    if here is None:
        return card
    files = here.files[: limits.CARD_FILES]
    card = replace(card, editor=here.editor, trail=here.trail, command=here.command)
    return replace(card, files=files, totals=here.totals, cuts=here.cuts, snippet=here.snippet)


def _left_at(connection: Connection, place: Place) -> float | None:
    """With no snapshot to go by. A first visit has no absence before it, so all is news."""
    return visits.load(connection, place).absent_since


def _other_machine(connection: Connection, noted: Snapshot | None) -> str | None:
    """The name alone would mislead, since some networks rename a laptop."""
    if noted is None or repositories.has_checkout(connection, noted.checkout_id):
        return None
    return None if noted.machine == socket.gethostname() else noted.machine


def _silence(evidence: _Evidence) -> float:
    """How long the branch had gone unrecorded before this return. A typed note or an explore ends it."""
    absence = evidence.absence
    note = evidence.noted.note if evidence.noted else None
    earlier = [each.at for each in evidence.moments if each.attended and each.at <= absence.until]
    explored = evidence.exploration.at if evidence.exploration else 0
    return absence.until - max(absence.since, note.at if note else 0, explored, *earlier)

"""Gathering stand-up notes. Every line is a commit's subject, a note, a marked draft or the files read."""

from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time
from itertools import takewhile

from wherewasi.capture.branch_state import branch_commit
from wherewasi.capture.followed_tips import read_tips
from wherewasi.capture.merged_notes import is_merged
from wherewasi.capture.notes import MERGE
from wherewasi.engine import Engine
from wherewasi.git.own_commits import is_tools_own, subjects_since
from wherewasi.history.timeline import find_branch
from wherewasi.model import drafts
from wherewasi.model.errors import WherewasiError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.snapshots import Note, Snapshot
from wherewasi.model.standup import BranchReport, Standup
from wherewasi.model.text import MINUTE
from wherewasi.model.timeline import BranchLine, Scope, local_time
from wherewasi.store import snapshots, timeline

_TIDYING = ("fixup! ", "squash! ", "amend! ")


def standup(engine: Engine, project_id: str | None = None, since: float | None = None) -> Standup:
    """By default from the start of the last earlier day with work, so that Monday covers Friday."""
    now = engine.now()
    with engine.store.reading() as connection:
        if since is None:
            since = _midnight(timeline.last_attended_at(connection, Scope(project_id), _midnight(now)) or now)
        lines = [it for it in timeline.branch_lines(connection) if project_id in (None, it.project.id)]
    found = [report for line in lines if (report := _report(engine, line, since))]
    projects = list(dict.fromkeys(report.project for report in found))
    told = [report for report in _without_carried(found) if not report.is_empty]
    return Standup(since, now, tuple(sorted(told, key=lambda report: projects.index(report.project))))


def _midnight(moment: float) -> float:
    return datetime.combine(local_time(moment).date(), time()).timestamp()


def _report(engine: Engine, line: BranchLine, since: float) -> BranchReport | None:
    with engine.store.reading() as connection:
        retired = (each.note for each in timeline.retired(connection, line.branch.id) if each.note)
        closed = list(takewhile(lambda note: (note.retired_at or 0) >= since, retired))[::-1]
        if line.last_at < since and not closed:
            return None
        newest = snapshots.newest_on_branch(connection, line.branch.id)
        noted = snapshots.newest_noted(connection, line.branch.id)
        subjects = timeline.commit_subjects(connection, line.branch.id, since)
    live = noted.live_note if noted else None
    # Git also knows the commits that no snapshot saw. Without it, the snapshots' serve.
    with suppress(WherewasiError):
        found = find_branch(engine, line)
        if found.reflog and found.reflog.entries:
            subjects = [mask_secrets(it) for it in subjects_since(found.repository, found.reflog, since)]
        if live and noted and newest:
            tips = read_tips(engine.store, found.repository, found.place, found.reflog, branch_commit(found))
            if is_merged(found.repository, noted, newest, found.reflog, tips.landing):
                closed, live = [*closed, replace(live, retired_by=MERGE)], None
    report = BranchReport(
        line.project,
        line.branch.label,
        tuple(
            subject for subject in subjects if not subject.startswith(_TIDYING) and not is_tools_own(subject)
        ),
        tuple(dict.fromkeys(text for note in closed if (text := note.hypothesis or note.next))),
        merged=any(note.retired_by == MERGE for note in closed),
    )
    report = _with_reading(report, newest, since)
    return report if line.ended else _with_open_work(report, live, newest, closed)


def _with_reading(report: BranchReport, newest: Snapshot | None, since: float) -> BranchReport:
    unchanged = [file for file in newest.files if file.status == "open"] if newest else []
    if newest and newest.draft_source == drafts.REVIEW:  # a teammate's files are listed as committed
        unchanged = [file for file in newest.files if not file.is_uncommitted]
    seconds = {it.path: it.read_seconds for it in unchanged if it.read_seconds and (it.read_at or 0) >= since}
    if sum(seconds.values()) < MINUTE:
        return report
    longest_first = tuple(sorted(seconds, key=lambda path: -seconds[path]))
    return replace(report, read=longest_first, read_seconds=sum(seconds.values()))


def _with_open_work(
    report: BranchReport, live: Note | None, newest: Snapshot | None, closed: list[Note]
) -> BranchReport:
    if live:
        report = replace(report, in_hand=live.hypothesis, next=live.next, noted_at=live.at)
    if report.in_hand or report.merged or not newest:
        return report
    is_without_edits = newest.attended and newest.draft_source in (
        drafts.REVIEW,
        drafts.FAILING_TEST,
        drafts.BISECT,
    )
    if not (newest.totals.files or is_without_edits):
        return report
    is_settled = any((note.retired_at or 0) >= newest.at for note in closed)
    return report if is_settled else replace(report, in_hand=newest.draft, drafted=bool(newest.draft))


def _without_carried(found: list[BranchReport]) -> list[BranchReport]:
    """A note that came along to a new branch is told once, where it was finished or last worked on."""
    finished = {(report.project, text) for report in found for text in report.finished}
    seen: set[object] = set()
    told = []
    for report in found:
        note = (report.project, report.noted_at, report.in_hand)
        is_done_elsewhere = (
            report.project,
            report.in_hand,
        ) in finished and report.in_hand not in report.finished
        is_repeat = report.noted_at is not None and (note in seen or is_done_elsewhere)
        told.append(replace(report, in_hand=None, next=None, noted_at=None) if is_repeat else report)
        seen.add(note)
    return told

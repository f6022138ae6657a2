"""Gathering stand-up notes. Every line is a commit's subject, a note, a marked draft or the files read."""

from contextlib import suppress
from datetime import datetime, time
from itertools import takewhile

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.capture.notes import MERGE
from wherewasi.card.agents_here import current_task, read_agents
from wherewasi.card.all_branches import AllBranches
from wherewasi.engine import Engine
from wherewasi.git.commit_graph import Commit
from wherewasi.git.own_commits import commits_since, is_tools_own
from wherewasi.history.commit_credits import CommitCredits
from wherewasi.model import drafts
from wherewasi.model.drafts import draft_of_task
from wherewasi.model.errors import WherewasiError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.snapshots import Note, Snapshot
from wherewasi.model.standup import AgentCommit, BranchReport, Standup
from wherewasi.model.text import MINUTE
from wherewasi.model.timeline import BranchLine, Scope, local_time
from wherewasi.store import agent_runs, repositories, snapshots, timeline

_TIDYING = ("fixup! ", "squash! ", "amend! ")


class _InGit(Struct, frozen=True):
    clone: AllBranches
    name: str
    commits: list[Commit] | None
    """None if the branch has no reflog."""


def standup(engine: Engine, project_id: str | None = None, since: float | None = None) -> Standup:
    """By default from the start of the last earlier day with work, so that Monday covers Friday."""
    now = engine.now()
    with engine.store.reading() as connection:
        if since is None:
            since = _midnight(timeline.last_attended_at(connection, Scope(project_id), _midnight(now)) or now)
        lines = [it for it in timeline.branch_lines(connection) if project_id in (None, it.project.id)]
        with_closed = timeline.branches_retired_since(connection, since)
        lines = [it for it in lines if it.last_at >= since or it.branch.id in with_closed]
    in_git = _read_clones(engine, lines, since)
    found = [_report(engine, line, since, in_git.get(line.branch.id)) for line in lines]
    projects = list(dict.fromkeys(report.project for report in found))
    told = [report for report in _without_carried(found) if not report.is_empty]
    return Standup(since, now, tuple(sorted(told, key=lambda report: projects.index(report.project))))


def _midnight(moment: float) -> float:
    return datetime.combine(local_time(moment).date(), time()).timestamp()


def _closed_notes(connection: Connection, line: BranchLine, since: float) -> list[Note]:
    retired = (each.note for each in timeline.retired(connection, line.branch.id) if each.note)
    return list(takewhile(lambda note: (note.retired_at or 0) >= since, retired))[::-1]


def _read_clones(engine: Engine, lines: list[BranchLine], since: float) -> dict[str, _InGit]:
    """Return what git says of these branches, by their ids. A clone that cannot be read says nothing."""
    with engine.store.reading() as connection:
        clones = repositories.checkouts_by_clone(connection, {line.project.id for line in lines})
    # A branch that several clones have is told from the one where it was last worked on.
    last_in = {line.branch.id: line.checkout_id for line in lines if not line.ended}
    found: dict[str, _InGit] = {}
    for checkouts in clones:
        if not (checkout := next((it for it in checkouts if (it.path / ".git").exists()), None)):
            continue
        with suppress(WherewasiError):
            clone, own = AllBranches(engine, checkout), {each.id for each in checkouts}
            names = [name for name, branch_id in clone.ids.items() if branch_id in last_in]
            commits = commits_since(clone.repository, [clone.reflogs[name] for name in names], since)
            for name in names:
                if (branch_id := clone.ids[name]) not in found or last_in[branch_id] in own:
                    found[branch_id] = _InGit(
                        clone, name, commits[name] if clone.reflogs[name].entries else None
                    )
    return found


def _report(engine: Engine, line: BranchLine, since: float, in_git: _InGit | None) -> BranchReport:
    with engine.store.reading() as connection:
        closed = _closed_notes(connection, line, since)
        newest = snapshots.newest_on_branch(connection, line.branch.id)
        noted = snapshots.newest_noted(connection, line.branch.id)
        runs = agent_runs.on_branch(connection, line.branch.id)
        done_at = noted.note.retired_at if noted and noted.note else None
        task = current_task(read_agents(connection, runs, newest, done_at or 0))
        credited = CommitCredits.read(connection, runs)
        # Git also knows the commits that no snapshot saw. Without it, the snapshots' serve.
        if in_git and in_git.commits is not None:
            commits = [(mask_secrets(it.subject), credited.agent_of(it)) for it in in_git.commits]
        else:
            subjects = timeline.commit_subjects(connection, line.branch.id, since)
            commits = [(subject, credited.by_subject.get(subject)) for subject in subjects]
    live = noted.live_note if noted else None
    with suppress(WherewasiError):
        if in_git and live and noted and newest and in_git.clone.has_merged(in_git.name, noted, newest):
            closed, live = [*closed, replace(live, retired_by=MERGE)], None
    commits = [it for it in commits if not it[0].startswith(_TIDYING) and not is_tools_own(it[0])]
    report = BranchReport(
        line.project,
        line.branch.label,
        commits=tuple(subject for subject, agent in commits if not agent),
        agent_commits=tuple(AgentCommit(agent, subject) for subject, agent in commits if agent),
        finished=tuple(dict.fromkeys(text for note in closed if (text := note.hypothesis or note.next))),
        merged=any(note.retired_by == MERGE for note in closed),
    )
    report = _with_reading(report, newest, since)
    if line.ended:
        return report
    report = _with_open_work(report, live, newest, closed)
    if task and not report.merged and (report.drafted or not report.in_hand):
        return replace(report, in_hand=draft_of_task(task).text, drafted=True)
    return report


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

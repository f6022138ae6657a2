"""Deciding whether one branch is a thread, and what its row says."""

from collections.abc import Sequence

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.capture.notes import DONE, last_done_at
from wherewasi.card.agents_here import current_task, read_agents
from wherewasi.card.current_draft import current_draft
from wherewasi.failures.standing import stored_failures
from wherewasi.model import agent_runs
from wherewasi.model.agent_runs import ENDED, Agent, AgentRun
from wherewasi.model.drafts import draft_of_task
from wherewasi.model.failures import Failure
from wherewasi.model.places import Place
from wherewasi.model.snapshots import Snapshot
from wherewasi.model.threads import FOLDED_AFTER_SECONDS, Thread
from wherewasi.store import asides, project_settings, snapshots
from wherewasi.threads.facts import BranchFacts


class Candidate(Struct, frozen=True):
    place: Place
    is_checked_out: bool
    facts: BranchFacts | None = None
    """None if git has not been asked."""
    read_at: float = 0


def make_thread(
    connection: Connection, candidate: Candidate, runs: Sequence[AgentRun], now: float
) -> Thread | None:
    """Return the branch as a thread, or None if nothing on it is unfinished."""
    place, facts = candidate.place, candidate.facts or BranchFacts(branch=candidate.place.branch)
    newest = snapshots.newest_on_branch(connection, place.branch.id) if place.branch.id else None
    noted = snapshots.newest_noted(connection, place.branch.id) if newest else None
    is_merged = facts.merged_note is not None and not (
        noted and noted.live_note and noted.id != facts.merged_note
    )
    note = noted.live_note if noted and not is_merged else None
    open_asides = asides.open_on(connection, place.branch.id) if newest and not is_merged else []
    done_at = last_done_at(connection, place, noted) if place.branch.id else 0
    agents = read_agents(connection, runs, newest, done_at)
    changed, changed_at = _uncommitted(candidate, newest)
    # A merge leaves what was never committed. Only Done dismisses that.
    dismissed_at = _done_pressed_at(connection, place, noted) if done_at else 0
    open_since = [
        *([note.at] if note else []),
        *(aside.at for aside in open_asides),
        *(agent.at for agent in agents if agent.status != ENDED and not _is_merged(agent, candidate)),
        *(at for at in (changed_at, facts.stashed_at, facts.committed_at) if at > dismissed_at),
    ]
    if not open_since:
        return None
    at = min(max(*open_since, newest.at if newest else 0), now)
    cleared_at = max(done_at, noted.note.at if noted and noted.note else 0)
    is_checked = facts.failures is not None and not _is_outdated(candidate, newest)
    failures = facts.failures if is_checked else stored_failures(newest, cleared_at)
    failures = tuple(each for each in failures or () if each.at > cleared_at)
    typed = note.hypothesis if note else None
    return Thread(
        place=place,
        worktree=place.checkout.path if candidate.is_checked_out else None,
        headline=typed or _draft(newest, facts, failures, current_task(agents)),
        drafted=not typed,
        next=note.next if note else None,
        at=at,
        folded=now - at > FOLDED_AFTER_SECONDS and all(agent.status == ENDED for agent in agents),
        changed=changed,
        stashed=facts.stashed,
        unpushed=facts.unpushed,
        failing=max((each.test_count or 1 for each in failures), default=0),
        conflicts=facts.conflicts,
        collides_with=facts.collides_with,
        agents=tuple(agents),
    )


def _is_merged(agent: Agent, candidate: Candidate) -> bool:
    """Say whether the agent has finished, and the commits of its last turn have been merged."""
    is_all_merged = candidate.facts and candidate.facts.is_all_merged and candidate.read_at > agent.at
    has_committed = any(commit.at >= int(agent.run.prompted_at) for commit in agent.commits)
    return bool(is_all_merged) and has_committed and agent.status == agent_runs.DONE


def _is_outdated(candidate: Candidate, newest: Snapshot | None) -> bool:
    return newest is not None and newest.at > candidate.read_at


def _uncommitted(candidate: Candidate, newest: Snapshot | None) -> tuple[int, float]:
    """Return how many files are changed, and when the last was, or 0."""
    facts = candidate.facts
    if facts and facts.changed is not None and not _is_outdated(candidate, newest):
        return facts.changed, facts.changed_at
    is_here = newest and newest.checkout_id == candidate.place.checkout.id and candidate.is_checked_out
    return (newest.totals.files, newest.at) if newest and is_here and newest.totals.files else (0, 0)


def _done_pressed_at(connection: Connection, place: Place, noted: Snapshot | None) -> float:
    """A note that was retired by Done on another machine counts too."""
    here = float(project_settings.of_branch(connection, place, project_settings.DONE_AT) or 0)
    is_done = noted and noted.note and noted.note.retired_by == DONE
    return max(here, noted.note.retired_at or 0) if noted and noted.note and is_done else here


def _draft(newest: Snapshot | None, facts: BranchFacts, failures: Sequence[Failure], task: str | None) -> str:
    if newest:
        return current_draft(newest, failures, task, None).text
    return draft_of_task(task).text if task else facts.draft or f"Working on {facts.branch.label}"

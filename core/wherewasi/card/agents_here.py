"""The agents that hooks have reported on a branch, each with its status as it stands now."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.editors.agent_windows import running_process
from wherewasi.model.agent_runs import DONE, ENDED, NAMES, WAITING, WORKING, Agent, AgentRun
from wherewasi.model.sessions import AgentWork
from wherewasi.model.snapshots import Snapshot, SnapshotSummary
from wherewasi.model.text import HOUR
from wherewasi.store import sessions, visits

_URGENCY = (WAITING, DONE, WORKING, ENDED)
# After this much time, the user's own work in a checkout is no longer a touch on what the agent did.
_OVERTAKEN_SECONDS = 4 * HOUR


def read_agents(
    connection: Connection, runs: Iterable[AgentRun], newest: Snapshot | None, done_at: float
) -> list[Agent]:
    """Return a branch's agents, the most pressing first.

    Of those that have ended, the last is kept for as long as its task is what the branch is about.
    """
    agents: list[Agent] = []
    for run in sorted(runs, key=lambda each: -each.status_at):
        is_running = running_process(run) is not None
        status = _status(connection, run, is_running, done_at)
        is_overtaken = newest and newest.attended and newest.at > _last_active(run) + _OVERTAKEN_SECONDS
        if status == ENDED and (agents or is_overtaken or _last_active(run) <= done_at):
            continue
        session = sessions.with_id(connection, run.session_id)
        agent = Agent(
            name=NAMES.get(run.client, run.client),
            status=status,
            task=session.task if session else None,
            said=session.said if session else None,
            at=_last_active(run),
            commits=session.commits if session else (),
            is_running=is_running,
            run=run,
        )
        agents += [agent] if session or status != ENDED else []
    return sorted(agents, key=lambda agent: _URGENCY.index(agent.status))


def current_task(agents: Sequence[Agent]) -> str | None:
    return next((agent.task for agent in agents if agent.task), None)


def with_reported(work: AgentWork | None, agents: Sequence[Agent]) -> AgentWork | None:
    """Add what hooks reported of the most pressing agent to what agents saved by themselves."""
    if not agents:
        return work
    agent = agents[0]
    work = work or AgentWork(agent.run.session_id, agent.name, agent.at, None, (), ())
    return replace(
        work,
        at=max(work.at, agent.at),
        status=agent.status,
        status_label=agent.label,
        task=current_task(agents),
        said=agent.said,
        commits=tuple(commit.text for commit in agent.commits),
    )


def credit_commits(moments: Iterable[SnapshotSummary], agents: Sequence[Agent]) -> Iterator[SnapshotSummary]:
    """Name the agent in the line of each commit that it made."""
    for moment in moments:
        lines = (
            f"{agent.name} committed: {commit.text}"
            for agent in agents
            for commit in agent.commits
            if moment.summary == f"Commit: {commit.text}" and commit.at <= moment.at
        )
        yield replace(moment, summary=next(lines, moment.summary))


def _status(connection: Connection, run: AgentRun, is_running: bool, done_at: float) -> str:
    if not is_running:
        return ENDED
    if run.status != DONE:
        return run.status
    visited_at = visits.seen_at(connection, run.checkout_id, run.branch_id) or 0
    return ENDED if max(run.seen_at, visited_at, done_at) >= run.status_at else DONE


def _last_active(run: AgentRun) -> float:
    """Closing the client is no work."""
    return (run.stopped_at or run.status_at) if run.status == ENDED else run.status_at

"""Take me back, where the work is with an agent: to its terminal, or to the command that resumes it."""

import shlex

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.card.go_back import Destination, open_destination
from wherewasi.editors.agent_windows import running_process, show_agent
from wherewasi.engine import Engine
from wherewasi.model.agent_runs import ENDED
from wherewasi.store import agent_runs


class AgentVisit(Struct, frozen=True):
    is_shown: bool
    """Whether its terminal was brought to the front, in which case no file need be opened."""
    remark: str
    command: str | None = None
    """What resumes its conversation, if it is no longer running."""


def visit_agent(engine: Engine, destination: Destination) -> AgentVisit | None:
    """Raise the terminal of the branch's agent, or say how to get to it. The user has then been back."""
    if (agent := destination.agent) is None:
        return None
    with engine.store.writing() as connection:
        if run := agent_runs.load(connection, agent.run.session_id):
            agent_runs.save(connection, replace(run, seen_at=engine.now()))
    if agent.run.status != ENDED and (process := running_process(agent.run)):
        if show_agent(engine.home, agent.run, process):
            return AgentVisit(True, f"Went to {agent.name}'s window.")
        return AgentVisit(
            False, f"{agent.label} in a window that could not be raised, as process {process.pid}."
        )
    if not (resume := agent.resume_command):
        return None
    command = f"cd {shlex.quote(str(destination.root))} && {resume}"
    return AgentVisit(False, f"To resume {agent.name}: {command}", command)


def show_destination(engine: Engine, destination: Destination) -> AgentVisit | None:
    """Raise the agent's window, or else open the files. This is for callers that have no terminal."""
    visit = visit_agent(engine, destination)
    if not (visit and visit.is_shown):
        open_destination(engine, destination, has_terminal=False)
    return visit

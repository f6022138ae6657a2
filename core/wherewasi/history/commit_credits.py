"""Telling a coding agent's commits from the user's."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection

from wherewasi.editors.agent_windows import running_process
from wherewasi.git.commit_graph import Commit
from wherewasi.model.agent_runs import NAMES, WAITING, WORKING, AgentRun
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.sessions import Item
from wherewasi.store import sessions


@dataclass
class CommitCredits:
    """The commits of one branch's agents. Each mapping leads to an agent's name."""

    recorded: dict[Item, str] = field(default_factory=dict)
    turns_under_way: dict[float, str] = field(default_factory=dict)
    """By when they began."""

    @classmethod
    def read(cls, connection: Connection, runs: Iterable[AgentRun]) -> "CommitCredits":
        found = cls()
        for run in runs:
            name, session = NAMES.get(run.client, run.client), sessions.with_id(connection, run.session_id)
            found.recorded |= dict.fromkeys(session.commits if session else (), name)
            if run.status in (WORKING, WAITING) and run.prompted_at and running_process(run):
                found.turns_under_way[run.prompted_at] = name
        return found

    @property
    def by_subject(self) -> dict[str, str]:
        return {commit.text: name for commit, name in self.recorded.items()}

    def agent_of(self, commit: Commit) -> str | None:
        """The subject and the author's time outlast a rebase."""
        at_work = (name for began_at, name in self.turns_under_way.items() if commit.at > began_at)
        recorded = self.recorded.get(Item(mask_secrets(commit.subject), commit.at))
        return recorded or commit.agent or next(at_work, None)

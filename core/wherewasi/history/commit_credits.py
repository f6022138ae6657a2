"""Telling a coding agent's commits from the user's."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from sqlalchemy import Connection

from wherewasi.git.commit_graph import Commit
from wherewasi.model.agent_runs import NAMES, AgentRun
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.sessions import Item
from wherewasi.store import sessions


@dataclass
class CommitCredits:
    """The commits of one branch's agents, each with its agent's name."""

    recorded: dict[Item, str] = field(default_factory=dict)

    @classmethod
    def read(cls, connection: Connection, runs: Iterable[AgentRun]) -> "CommitCredits":
        found = cls()
        for run in runs:
            name, session = NAMES.get(run.client, run.client), sessions.with_id(connection, run.session_id)
            found.recorded |= dict.fromkeys(session.commits if session else (), name)
        return found

    @property
    def by_subject(self) -> dict[str, str]:
        return {commit.text: name for commit, name in self.recorded.items()}

    def agent_of(self, commit: Commit) -> str | None:
        """The subject and the author's time outlast a rebase."""
        return self.recorded.get(Item(mask_secrets(commit.subject), commit.at)) or commit.agent

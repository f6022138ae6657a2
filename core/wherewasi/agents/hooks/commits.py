"""Which commits an agent's command made. The user may commit on the same branch while the agent works."""

from wherewasi.agents.hooks.events import Event
from wherewasi.git.commit_graph import Commit
from wherewasi.git.own_commits import commits_made_between
from wherewasi.git.reflog import BranchReflog
from wherewasi.git.repository import Repository
from wherewasi.model.text import HOUR

# From the end of a command to its hook, and for a client that does not say how long the command ran.
_SLACK_SECONDS = 2
_ENDS_OF_A_SUBJECT = "\"'\n"


def commits_made_by(event: Event, repository: Repository, reflog: BranchReflog) -> list[Commit]:
    """Return those whose subject the command spells out, or else those made while it ran."""
    lately = commits_made_between(repository, reflog, event.at - HOUR, event.at)
    # Of two with one subject, the later is the command's.
    named = {commit.subject: commit for commit in lately if _spells_out(event.text, commit.subject)}
    if named:
        return list(named.values())
    return commits_made_between(repository, reflog, event.at - event.seconds - _SLACK_SECONDS, event.at)


def _spells_out(command: str, subject: str) -> bool:
    return any(f"{mark}{subject}{end}" in command for mark in _ENDS_OF_A_SUBJECT for end in (mark, "\n"))

"""Stand-up notes, and their plain text."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from wherewasi.model.places import Project
from wherewasi.model.text import counted, duration, one_line, shorten
from wherewasi.model.timeline import full_date, local_time

_LISTED_COMMITS = 6
_LISTED_FILES = 3
_LINE_CHARS = 300


class AgentCommit(Struct, frozen=True):
    agent: str
    subject: str


class BranchReport(Struct, frozen=True):
    project: Project
    branch: str
    commits: tuple[str, ...] = ()
    """The subjects of the user's own, the oldest first."""
    agent_commits: tuple[AgentCommit, ...] = ()
    finished: tuple[str, ...] = ()
    """The notes that were retired."""
    merged: bool = False
    in_hand: str | None = None
    drafted: bool = False
    noted_at: float | None = None
    next: str | None = None
    read: tuple[str, ...] = ()
    """The files that were read and not changed, the longest read first."""
    read_seconds: int = 0

    @property
    def is_empty(self) -> bool:
        is_done = self.commits or self.agent_commits or self.finished or self.merged
        return not (is_done or self.in_hand or self.next or self.read)


class Standup(Struct, frozen=True):
    since: float
    made_at: float
    branches: tuple[BranchReport, ...]

    @property
    def since_label(self) -> str:
        start = local_time(self.since)
        day = full_date(start.date(), local_time(self.made_at).date())
        return f"{day}, {start:%H:%M}" if start.hour or start.minute else day

    @property
    def text(self) -> str:
        """It reads the same as plain text and as Markdown. Empty if there is nothing to tell."""
        blocks = [
            "\n".join([one_line(f"{report.project.name} · {report.branch}"), *self._bullets(report)])
            for report in self.branches
        ]
        return "\n\n".join([f"Since {self.since_label}", *blocks]) if blocks else ""

    def _bullets(self, report: BranchReport) -> Iterator[str]:
        yield from (f"- Done: {_brief(text)}" for text in report.finished)
        yield from _commit_bullets("Committed", report.commits)
        for agent in dict.fromkeys(each.agent for each in report.agent_commits):
            subjects = [each.subject for each in report.agent_commits if each.agent == agent]
            yield from _commit_bullets(f"{agent} committed", subjects)
        if report.merged:
            yield "- Merged"
        if report.read:
            more = f" and {len(report.read) - _LISTED_FILES} more" if report.read[_LISTED_FILES:] else ""
            files = _brief(", ".join(report.read[:_LISTED_FILES]))
            yield f"- Read: {files}{more} ({duration(report.read_seconds)})"
        aside = " (draft)" if report.drafted else ""
        if report.noted_at and report.noted_at < self.since:
            noted = local_time(report.noted_at)
            aside = aside or f" (noted {noted.day} {noted:%b})"
        if report.in_hand:
            yield f"- In hand: {_brief(report.in_hand)}{aside}"
        if report.next:
            yield f"- Next: {_brief(report.next)}"


def _commit_bullets(heading: str, subjects: Sequence[str]) -> list[str]:
    lines = [_brief(subject) for subject in subjects]
    if len(lines) > _LISTED_COMMITS:
        left_out = len(lines) - _LISTED_COMMITS + 1
        lines[:left_out] = [f"({counted(left_out, 'earlier commit')})"]
    if lines[1:]:
        return [f"- {heading}:", *(f"  - {line}" for line in lines)]
    return [f"- {heading}: {line}" for line in lines]


def _brief(text: str) -> str:
    return shorten(one_line(text), _LINE_CHARS)

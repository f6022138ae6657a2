"""A coding agent's session: what it did, decided and left open."""

from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Annotated, Any

from msgspec import Struct, to_builtins

from wherewasi.model.entries import Revision
from wherewasi.model.json_output import JsonName, NotInJson
from wherewasi.model.text import ago

SESSION = "session"
PENDING, IN_PROGRESS, COMPLETED, BLOCKED = "pending", "in_progress", "completed", "blocked"
STEP_WEIGHTS = {IN_PROGRESS: 1.0, BLOCKED: 0.9, PENDING: 0.7}
_COMMITS_SHOWN = 3
AUTO_CLOSED = "Auto-closed: session was never properly ended."
LISTS = ("scope", "files_edited", "decisions_made", "open_items", "issues_referenced", "tools_used")


class Item(Struct, frozen=True):
    text: str
    at: float
    resolved_at: float | None = None
    """When an open item was dealt with, or a decision was superseded."""
    supersedes: str | None = None
    """For a decision, the words of the earlier one that it replaces."""


class Step(Struct, frozen=True):
    key: Annotated[str, JsonName("id")]
    """The agent's own id for it."""
    description: str
    status: str
    at: NotInJson[float]
    """When it last changed."""
    notes: NotInJson[str | None] = None
    taken_from: NotInJson[str | None] = None
    """The session that planned it, if this one took it over by its id."""


class Link(Struct, frozen=True):
    kind: str
    role: str
    url: str
    text: str
    at: float
    extras: Mapping[str, Any] = {}


class Session(Struct, frozen=True):
    id: str
    project_id: str | None
    started_at: float
    updated_at: float
    ended_at: float | None = None
    auto_closed: bool = False
    summary: str | None = None
    scope: tuple[Item, ...] = ()
    files_edited: tuple[Item, ...] = ()
    decisions_made: tuple[Item, ...] = ()
    open_items: tuple[Item, ...] = ()
    issues_referenced: tuple[Item, ...] = ()
    tools_used: tuple[Item, ...] = ()
    plan_steps: tuple[Step, ...] = ()
    links: tuple[Link, ...] = ()
    agent: str | None = None
    """The client's name for itself."""
    branch: str | None = None
    branch_id: str | None = None
    worktree: str | None = None
    task: str | None = None
    """The user's last prompt of substance. Only a session that hooks record has this and the next two."""
    said: str | None = None
    """The start of the agent's last reply."""
    commits: tuple[Item, ...] = ()
    """The subject and the author's time of each commit that was made during one of its turns."""

    @property
    def is_from_hooks(self) -> bool:
        return bool(self.task or self.said or self.commits)

    @property
    def still_open(self) -> list[Item]:
        return [item for item in self.open_items if item.resolved_at is None]

    @property
    def all_open(self) -> list[Item]:
        """Return its open items, and the links that were given as such."""
        return [*self.still_open, *self.linked_as("open_item")]

    @property
    def all_decisions(self) -> list[Item]:
        return [*self.decisions_made, *self.linked_as("decision")]

    def linked_as(self, role: str) -> list[Item]:
        return [Item(link.text, link.at) for link in self.links if link.role == role]

    @property
    def told_summary(self) -> str | None:
        return self.summary or self.said or (AUTO_CLOSED if self.auto_closed else None)

    def body(self) -> dict[str, Any]:
        return {name: value for name, value in to_builtins(self).items() if name not in _IN_THE_REVISION}

    @classmethod
    def from_revision(cls, revision: Revision) -> "Session":
        known = _known(cls, revision.body) | identity_of(revision)
        for name, kind in _PARTS.items():
            known[name] = tuple(kind(**_known(kind, each)) for each in known.get(name, ()))
        return cls(**{"updated_at": revision.at, **known})


class AgentWork(Struct, frozen=True):
    """What the card shows of a session."""

    session_id: str
    agent: str | None
    at: float
    summary: str | None
    steps: tuple[Step, ...]
    """The open ones, the most pressing first."""
    open_items: tuple[str, ...]
    interrupted: bool = False
    status: str | None = None
    """This and the fields below are there if the agent's hooks report on it."""
    status_label: str | None = None
    task: str | None = None
    said: str | None = None
    commits: tuple[str, ...] = ()
    """The subjects of those that it made, the oldest first."""

    @property
    def last_words(self) -> str | None:
        return self.said or self.summary

    def heading(self, now: float) -> str:
        if self.status_label:
            return f"{self.status_label}, {ago(now - self.at)}"
        who = f"From the agent {self.agent}" if self.agent else "From an agent"
        return f"{who}, {ago(now - self.at)}{', cut off' * self.interrupted}"

    def left_open(self) -> list[tuple[str, str]]:
        """Each with a word for its state."""
        steps = ((step.description, step.status.replace("_", " ")) for step in self.steps)
        return [*steps, *((text, "open") for text in self.open_items)]

    def rows(self, with_task: bool) -> list[tuple[str, str]]:
        """Return the task, what is left open and the last commits, each with a word for what it is."""
        task = [(self.task, "task")] if self.task and with_task else []
        return [*task, *self.left_open(), *((it, "its commit") for it in self.commits[::-1][:_COMMITS_SHOWN])]


_IN_THE_REVISION = ("id", "project_id", "started_at")
_PARTS: dict[str, Any] = dict.fromkeys(LISTS, Item) | {"plan_steps": Step, "links": Link, "commits": Item}


def identity_of(revision: Revision) -> dict[str, Any]:
    return dict(zip(_IN_THE_REVISION, (revision.entry_id, revision.project_id, revision.at), strict=True))


def latest_steps(sessions: Iterable[Session]) -> list[tuple[Step, Session]]:
    """Return each step of one branch's sessions once, as it was last left.

    Every plan has a step "2", so a step is known across sessions by its words and not by its id.
    """
    alike: dict[str, list[_PlannedStep]] = {}
    for session in sessions:
        seen = Counter[str]()
        for step in session.plan_steps:
            words = same_words(step.description)
            seen[words] += 1
            alike.setdefault(words, []).append(_PlannedStep(step, session, seen[words]))
    return [
        (each.step, each.session)
        for group in alike.values()
        for each in group
        if not any(other.carries_on(each) for other in group)
    ]


class _PlannedStep(Struct, frozen=True):
    step: Step
    session: Session
    occurrence: int
    """Two steps of one plan may read alike, such as "Run the tests". This is 1 for the first."""

    def carries_on(self, earlier: "_PlannedStep") -> bool:
        """Say whether it takes up a step that reads alike. Agents that work side by side do not."""
        if (self.step.at, self.session.id) <= (earlier.step.at, earlier.session.id):
            return False
        if self.step.taken_from == earlier.session.id:
            return self.step.key == earlier.step.key
        is_later_session = (
            self.session.id != earlier.session.id and self.session.started_at >= earlier.step.at
        )
        return is_later_session and self.occurrence == earlier.occurrence


def same_words(text: str) -> str:
    """Equal for two wordings that differ only in case, spacing or a full stop."""
    return " ".join(text.casefold().split()).removesuffix(".")


def _known(kind: Any, given: Mapping[str, Any]) -> dict[str, Any]:
    return {name: given[name] for name in kind.__struct_fields__ if given.get(name) is not None}

"""A thread, which is a branch that the user is in the middle of, and the wording that its lists share."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypedDict

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model.agent_runs import ENDED, WAITING, Agent
from wherewasi.model.json_output import InJson, NotInJson
from wherewasi.model.places import Place, Project
from wherewasi.model.text import DAY, counted

FOLDED_AFTER_SECONDS = 14 * DAY
WAITING_FOR_YOU, IN_HAND = "Waiting for you", "In hand"


class Badge(NamedTuple):
    text: str
    is_trouble: bool = False


class Thread(Struct, frozen=True, kw_only=True):
    place: NotInJson[Place]
    """Its branch's id is empty if the journal has never seen it, and its checkout's if no clone is here."""
    worktree: Path | None
    """Where it is checked out, if it is."""
    headline: str
    drafted: bool
    next: str | None = None
    at: float
    """When it was last worked on."""
    folded: bool = False
    """Whether that is over two weeks ago."""
    changed: int = 0
    """How many files have uncommitted changes."""
    stashed: int = 0
    unpushed: int = 0
    failing: int = 0
    conflicts: int = 0
    """How many files conflict with its base. A folded thread that is not checked out is not tried."""
    collides_with: tuple[str, ...] = ()
    agents: tuple[Agent, ...] = ()
    """The most pressing first."""

    @property
    def project(self) -> InJson[Project]:
        return self.place.checkout.project

    @property
    def branch(self) -> InJson[str | None]:
        return self.place.branch.name

    @property
    def dirty(self) -> InJson[bool]:
        return self.changed > 0

    @property
    def key(self) -> tuple[str, str]:
        """Return what tells it from the others, as a list is filled in."""
        return self.place.checkout.repository_id, self.branch or self.place.branch.id

    @property
    def needs_user(self) -> bool:
        return any(agent.needs_user for agent in self.agents)

    @property
    def has_waiting_agent(self) -> bool:
        return any(agent.status == WAITING for agent in self.agents)

    @property
    def active_agent(self) -> Agent | None:
        return next((agent for agent in self.agents if agent.status != ENDED), None)

    @property
    def state_label(self) -> str:
        return self.active_agent.label if self.active_agent else "draft" if self.drafted else ""

    @property
    def badges(self) -> list[Badge]:
        possible = (
            (self.changed, Badge(f"{self.changed:,} changed")),
            (self.stashed, Badge("stashed")),
            (self.unpushed, Badge(f"{self.unpushed:,} unpushed")),
            (self.failing, Badge(f"{self.failing:,} failing", is_trouble=True)),
            (self.conflicts, Badge(counted(self.conflicts, "conflict"), is_trouble=True)),
            (self.collides_with, Badge(f"collides with {', '.join(self.collides_with)}", is_trouble=True)),
        )
        return [badge for applies, badge in possible if applies]

    def matches(self, typed: str) -> bool:
        """Say whether each typed word is in its project, its branch or its headline."""
        text = f"{self.place.label} {self.headline}".casefold()
        return all(word in text for word in typed.casefold().split())

    def concealed(self) -> "Thread":
        """Return the thread for a shared screen, without anyone's words."""
        agents = tuple(replace(agent, task=None, said=None, commits=()) for agent in self.agents)
        return replace(self, headline=self.place.branch.label, drafted=False, next=None, agents=agents)


class ThreadList(TypedDict):
    threads: list[Thread]
    unchecked: list[str]
    """A sentence for each repository that git could not read, whose threads are as the journal has them."""


def in_order(threads: Iterable[Thread]) -> list[Thread]:
    """Put first those whose agent waits, then those whose agent has finished, then the most recent."""
    return sorted(threads, key=lambda it: (it.folded, not it.has_waiting_agent, not it.needs_user, -it.at))

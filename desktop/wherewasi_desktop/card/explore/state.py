"""One explore as the card sees it, built up from the child's events: a JSON object on each line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any

from wherewasi.model.errors import WherewasiError
from wherewasi.model.findings import FAILED, Finding
from wherewasi.model.text import counted

CANCELLED = "cancelled"
"""A source's status, beside those of the core."""


class Answer(StrEnum):
    """What the tray may say after its request. The first three answer the question about the web."""

    ALLOW = auto()
    NOT_NOW = auto()
    NEVER = auto()
    CANCEL = auto()


class Stage(Enum):
    PLANNING = auto()
    ASKING = auto()
    RUNNING = auto()
    STOPPING = auto()
    ENDED = auto()


@dataclass(frozen=True)
class Step:
    source: str
    to: str | None
    sends: str
    needs_consent: bool = False


@dataclass(frozen=True)
class Ending:
    status: str
    detail: str = ""


@dataclass(frozen=True)
class Claim:
    text: str
    sources: Sequence[str]
    """The titles of the findings that it cites."""


@dataclass
class Run:
    stage: Stage = Stage.PLANNING
    plan: list[Step] = field(default_factory=list)
    sources: dict[str, Ending | None] = field(default_factory=dict)
    """Those that are switched on, with None while one is at work."""
    findings: list[Finding] = field(default_factory=list)
    summary: list[Claim] = field(default_factory=list)
    failure: WherewasiError | None = None
    is_cancelled: bool = False

    @property
    def is_active(self) -> bool:
        return self.stage is not Stage.ENDED

    @property
    def tally(self) -> str:
        found = counted(len(self.findings), "finding") if self.findings else "no findings"
        failures = sum(each.status == FAILED for each in self.sources.values() if each)
        return f"{found}, and {counted(failures, 'source')} failed" if failures else found

    def count(self, source: str) -> int:
        return sum(each.source == source for each in self.findings)

    def best_of(self, recorded: Sequence[Finding]) -> Sequence[Finding]:
        """The card's findings are ranked, but lack this run's until it is recorded, and after a crash."""
        if {each.id for each in recorded}.issuperset(each.id for each in self.findings):
            return recorded
        return sorted(self.findings, key=lambda each: -each.urgency)

    def take(self, event: Mapping[str, Any]) -> None:
        match event:
            case {"plan": steps} if not self.is_cancelled:
                self.stage, self.plan = Stage.ASKING, [Step(**each) for each in steps]
            case {"sources": names} if not self.is_cancelled:
                self.stage, self.sources = Stage.RUNNING, dict.fromkeys(names)
            case {"finding": finding}:
                self.findings.append(Finding(**finding))
            case {"ended": name, "status": status, "detail": detail} if name in self.sources:
                self.sources[name] = Ending(status, detail)
            case {"summary": claims}:
                self.summary = [Claim(**each) for each in claims]
                self.end()
            case {"error": message, "hint": hint}:
                self.end(WherewasiError(message, hint))

    def end(self, failure: WherewasiError | None = None) -> None:
        self.stage, self.failure = Stage.ENDED, failure
        self.sources = {name: ending or Ending(CANCELLED) for name, ending in self.sources.items()}

"""Builds up one explore, as the card sees it, from the child's events: a JSON object on each line."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum, StrEnum, auto
from typing import Any

from msgspec import Struct

from wherewasi.model.errors import WherewasiError
from wherewasi.model.finding_groups import fold, join_events
from wherewasi.model.findings import FAILED, Finding
from wherewasi.model.text import counted

CANCELLED = "cancelled"
"""A source's status, beside those of the core."""


class Answer(StrEnum):
    """Lists what the tray may say after its request. The first three answer the question about the web."""

    ALLOW = auto()
    NOT_NOW = auto()
    NEVER = auto()
    CANCEL = auto()


class ExploreStage(Enum):
    PLANNING = auto()
    ASKING = auto()
    RUNNING = auto()
    STOPPING = auto()
    ENDED = auto()


class PlanStep(Struct, frozen=True):
    source: str
    to: str | None
    sends: str
    needs_consent: bool = False


class SourceResult(Struct, frozen=True):
    status: str
    detail: str = ""


class Claim(Struct, frozen=True):
    text: str
    sources: Sequence[str]
    """The titles of the findings that it cites."""


@dataclass
class ExploreRun:
    stage: ExploreStage = ExploreStage.PLANNING
    plan: list[PlanStep] = field(default_factory=list)
    sources: dict[str, SourceResult | None] = field(default_factory=dict)
    """The sources that are switched on, each with its result, or None while it is at work."""
    found: list[Finding] = field(default_factory=list)
    """All that the sources have reported, before it is folded."""
    stored: list[Finding] | None = None
    """The findings as the journal has them, once the run has ended in order."""
    summary: list[Claim] = field(default_factory=list)
    failure: WherewasiError | None = None
    is_cancelled: bool = False

    @property
    def is_active(self) -> bool:
        return self.stage is not ExploreStage.ENDED

    @property
    def findings(self) -> list[Finding]:
        if self.stored is not None:
            return self.stored
        return fold(sorted(join_events(self.found), key=lambda each: -each.urgency))

    @property
    def tally(self) -> str:
        found = counted(len(self.findings), "finding") if self.findings else "no findings"
        failures = sum(each.status == FAILED for each in self.sources.values() if each)
        return f"{found}, and {counted(failures, 'source')} failed" if failures else found

    def count(self, source: str) -> int:
        return sum(each.source == source for each in self.found)

    def best_of(self, recorded: Sequence[Finding]) -> Sequence[Finding]:
        """Choose the findings to show: the card's ranked ones, unless they still lack some of this run's."""
        findings = self.findings
        is_recorded = {each.id for each in recorded}.issuperset(each.id for each in findings)
        return recorded if is_recorded else findings

    def take(self, event: Mapping[str, Any]) -> None:
        match event:
            case {"plan": steps} if not self.is_cancelled:
                self.stage, self.plan = ExploreStage.ASKING, [PlanStep(**each) for each in steps]
            case {"sources": names} if not self.is_cancelled:
                self.stage, self.sources = ExploreStage.RUNNING, dict.fromkeys(names)
            case {"finding": finding}:
                self.found.append(Finding(**finding))
            case {"stored": findings}:
                self.stored = [Finding(**each) for each in findings]
            case {"ended": name, "status": status, "detail": detail} if name in self.sources:
                self.sources[name] = SourceResult(status, detail)
            case {"summary": claims}:
                self.summary = [Claim(**each) for each in claims]
                self.end()
            case {"error": message, "hint": hint}:
                self.end(WherewasiError(message, hint))

    def end(self, failure: WherewasiError | None = None) -> None:
        self.stage, self.failure = ExploreStage.ENDED, failure
        self.sources = {name: result or SourceResult(CANCELLED) for name, result in self.sources.items()}

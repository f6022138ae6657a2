"""What an explore finds, and what it leaves behind for the card."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from wherewasi.model.entries import Revision
from wherewasi.model.json_output import NotInJson

FINDING = "finding"

OK = "ok"
SKIPPED = "skipped"
FAILED = "failed"


@dataclass(frozen=True)
class Finding:
    source: str
    key: NotInJson[str]
    """Equal for the same thing in any run: an address, a commit, an advisory. Like words never merge."""
    title: str
    text: str
    """The passage that matters, as plain text. It is data from elsewhere, never an instruction."""
    why: str
    """Why it concerns this work."""
    url: str | None = None
    at: float | None = None
    """Its own date, if it has one."""
    urgency: NotInJson[float] = 0.5
    """From 0 to 1, before its closeness to the hypothesis is counted."""
    id: str = ""

    @property
    def is_conflict(self) -> bool:
        return self.source == "git" and self.key.startswith("conflict ")

    def body(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("id", "at")} | {
            "dated": self.at
        }

    @classmethod
    def from_revision(cls, revision: Revision) -> "Finding":
        body = revision.body
        source, key, title, text, why = (
            str(body.get(it) or "") for it in ("source", "key", "title", "text", "why")
        )
        url, at = body.get("url"), body.get("dated")
        url, at = url if isinstance(url, str) else None, at if isinstance(at, int | float) else None
        return cls(source, key, title, text, why, url, at, id=revision.entry_id)


@dataclass(frozen=True)
class Baseline:
    """Where the upstream and the default branch stood when the user last knew the state of things."""

    at: float
    tips: Mapping[str, str] = field(default_factory=dict)
    """Commits by full ref name."""
    commit: str | None = None
    """The user's own."""


@dataclass(frozen=True)
class Exploration:
    """The last explore of a branch."""

    at: float
    first_at: float
    """Of the first run that looked back to `start`."""
    start: Baseline
    """What it looked back to."""
    covered: Baseline | None
    """What it saw up to. None if the git source has never finished."""
    unreached: tuple[str, ...]
    unchecked: tuple[str, ...]
    """What it could not look at, among the changes that it covered."""
    finding_ids: tuple[str, ...]
    """The most relevant first."""

"""What an explore finds, and what it leaves behind for the card."""

import re
from collections.abc import Collection, Mapping
from enum import StrEnum, auto
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model.entries import Revision
from wherewasi.model.json_output import NotInJson

FINDING = "finding"

OK = "ok"
SKIPPED = "skipped"
FAILED = "failed"

CONFLICT_OPENING = "Conflict with this branch in "
"""It starts each paragraph that is about a conflict, and the path follows."""
SEVERAL_CONFLICTS = "conflicts"
"""This is the key of a finding that has only such paragraphs."""
GROUP_KEY = "group "
# Stored findings may have the second wording.
_CONFLICT = re.compile(r"Conflict with (?:this branch|your work) in (.*?)(?::\d+)?$", re.M)
_STORED = ("source", "key", "title", "text", "why", "url")


class Kind(StrEnum):
    """Findings of one kind are folded into one group."""

    WARNING = auto()
    COMMIT = auto()
    DEPENDENCY = auto()
    ADVISORY = auto()
    FORGE = auto()
    DOCUMENT = auto()
    PAGE = auto()
    TOOLING = auto()


class Finding(Struct, frozen=True):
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
    """Mostly from 0 to 1, before its closeness to the hypothesis is counted."""
    id: str = ""
    kind: NotInJson[str] = Kind.PAGE
    is_minor: NotInJson[bool] = False
    """It has to be named, but a line in a group will do."""
    event: NotInJson[str] = ""
    """Findings with the same event become one, under the finding that has it for a key if there is one."""
    reference: NotInJson[str] = ""
    """What a group gives beside its title, in place of its address."""

    @property
    def is_group(self) -> bool:
        return self.key.startswith(GROUP_KEY)

    @property
    def has_diffs(self) -> bool:
        """Say whether a line that starts with + or - is a change, and no bullet."""
        return self.source in ("git", "docs") and not self.is_group

    def while_standing(self, conflicts: Collection[str]) -> "Finding | None":
        """Leave out what it says of conflicts in other paths than these, since those are resolved."""
        if self.source != "git":
            return self
        if self.key.startswith("conflict "):
            return self if self.key.removeprefix("conflict ") in conflicts else None
        kept = [
            paragraph
            for paragraph in self.text.split("\n\n")
            if not (about := _CONFLICT.match(paragraph)) or about[1] in conflicts
        ]
        return replace(self, text="\n\n".join(kept)) if kept or self.key != SEVERAL_CONFLICTS else None

    def body(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in _STORED} | {"dated": self.at}

    @classmethod
    def from_revision(cls, revision: Revision) -> "Finding":
        body = revision.body
        source, key, title, text, why = (
            str(body.get(it) or "") for it in ("source", "key", "title", "text", "why")
        )
        url, at = body.get("url"), body.get("dated")
        url, at = url if isinstance(url, str) else None, at if isinstance(at, int | float) else None
        return cls(source, key, title, text, why, url, at, id=revision.entry_id)


class Baseline(Struct, frozen=True):
    """Where the upstream and the default branch stood when the user last knew the state of things."""

    at: float
    tips: Mapping[str, str] = {}
    """Commits by full ref name."""
    commit: str | None = None
    """The user's own."""


class Exploration(Struct, frozen=True):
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

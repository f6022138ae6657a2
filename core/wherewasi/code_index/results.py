"""What the index finds. Replies hold these as they are, so this imports nothing slow."""

from dataclasses import dataclass
from typing import Annotated

from wherewasi.model.json_output import InJson, JsonName, NotInJson


@dataclass(frozen=True)
class Place:
    """A piece, as the index knows it."""

    path: NotInJson[str]
    name: str | None
    kind: str
    line: int
    last_line: int
    changed_at: NotInJson[float]


@dataclass(frozen=True)
class LikelyFile:
    path: str
    score: float
    reasons: tuple[str, ...]
    definitions: tuple[Place, ...]


@dataclass(frozen=True)
class Owner:
    name: str
    email: str
    share: float
    commits: int
    last_commit_at: float


@dataclass(frozen=True)
class Feature:
    name: str
    paths: tuple[str, ...]
    files: NotInJson[tuple[str, ...]]
    is_named: Annotated[bool, JsonName("named")]
    """By the user."""

    @property
    def file_count(self) -> InJson[int]:
        return len(self.files)


@dataclass(frozen=True)
class Triage:
    result: str
    confidence: float
    """Its clues' share of all the clues, with one held back for doubt. It is no probability."""
    reasoning: str

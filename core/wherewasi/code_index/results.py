"""What the index finds. Replies hold these as they are, so this imports nothing slow."""

from typing import Annotated

from msgspec import Struct

from wherewasi.model.json_output import InJson, JsonName, NotInJson


class Place(Struct, frozen=True):
    """A piece, as the index knows it."""

    path: NotInJson[str]
    name: str | None
    kind: str
    line: int
    last_line: int
    changed_at: NotInJson[float]


class LikelyFile(Struct, frozen=True):
    path: str
    score: float
    reasons: tuple[str, ...]
    definitions: tuple[Place, ...]


class Owner(Struct, frozen=True):
    name: str
    email: str
    share: float
    commits: int
    last_commit_at: float


class Feature(Struct, frozen=True):
    name: str
    paths: tuple[str, ...]
    files: NotInJson[tuple[str, ...]]
    is_named: Annotated[bool, JsonName("named")]
    """By the user."""

    @property
    def file_count(self) -> InJson[int]:
        return len(self.files)


class Triage(Struct, frozen=True):
    result: str
    confidence: float
    """Its clues' share of all the clues, with one held back for doubt. It is no probability."""
    reasoning: str

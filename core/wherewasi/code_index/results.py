"""What the index finds. Replies hold these as they are, so this imports nothing slow."""

from dataclasses import dataclass

from wherewasi.model.json_output import NotInJson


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

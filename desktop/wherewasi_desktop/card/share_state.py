"""What the card knows of a folder's team, and of a note on its way there."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto

from wherewasi.model.errors import WherewasiError


@dataclass(frozen=True)
class TeamView:
    bound: str | None = None
    """The name of the folder's team."""
    synced_at: float | None = None
    """None for a team that has no hub."""


class ShareStage(Enum):
    ASKING = auto()
    SENDING = auto()
    SENT = auto()


@dataclass
class Share:
    branch_id: str
    team: str
    audience: str
    rows: Sequence[tuple[str, str]]
    request: dict[str, object]
    """For the courier. It holds what `rows` shows, so a later note cannot go in its place."""
    stage: ShareStage = ShareStage.ASKING
    failure: WherewasiError | None = None

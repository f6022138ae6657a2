"""What the team commands and tools return. It imports no store, so that listing the tools stays quick."""

from typing import TYPE_CHECKING, NotRequired, TypedDict

from msgspec import Struct

from wherewasi.model.checkpoint import Checkpoint
from wherewasi.model.json_output import InJson, Inlined, NotInJson

if TYPE_CHECKING:
    from wherewasi.teams.client import KnownTeam


class Freshness(Struct, frozen=True):
    synced_at: float | None
    unreachable: str | None
    """Why the hub could not be asked, if so."""

    @property
    def stale(self) -> InJson[bool]:
        return self.unreachable is not None


class Timeline(Struct, frozen=True):
    team: str
    instructions: str
    instructed_by: str | None
    checkpoints: list[Checkpoint]
    total: int
    freshness: Inlined[Freshness]


class Member(Struct, frozen=True):
    id: str
    name: str
    role: str
    is_me: bool


class Roster(Struct, frozen=True):
    team: str
    members: list[Member]
    freshness: Inlined[Freshness]


class Membership(Struct, frozen=True):
    """The user's own place in a team."""

    id: str
    name: str
    role: str
    team: str
    team_id: str
    hub: str | None
    freshness: Inlined[Freshness]


class TeamAddress(TypedDict):
    id: str
    name: str
    hub: str | None


class Overview(Struct, frozen=True):
    team: NotInJson["KnownTeam"]
    handle: str
    role: str | None
    created_by: str | None
    checkpoints: int
    last_shared_at: float | None
    freshness: Inlined[Freshness]

    @property
    def address(self) -> Inlined[TeamAddress]:
        return self.team.address


class RoleChange(TypedDict):
    name: str
    role: str | None
    was: str


class NameChange(TypedDict):
    name: str
    was: str


class Retraction(TypedDict):
    id: str
    status: str
    was: str
    note: str


class Acknowledgement(TypedDict):
    id: str
    team: str


class RetractedCheckpoint(TypedDict):
    author: str
    type: str
    at: str


class AuditLine(TypedDict):
    at: str
    actor: str
    action: str
    target: str
    checkpoint: NotRequired[RetractedCheckpoint]


class Audit(TypedDict):
    audit: list[AuditLine]

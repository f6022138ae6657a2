"""What the actions of `brain_checkpoint` reply."""

from typing import Annotated, Any, NotRequired, TypedDict

from wherewasi.model.checkpoint import Checkpoint
from wherewasi.model.json_output import Extended, SomeFieldsOf
from wherewasi.teams import replies

_FOR_THE_USER = "Nothing was done. Show this command to the user, to run in their own terminal."


class TeamLabel(TypedDict, total=False):
    project: str
    ledger: str


class Teams(TypedDict):
    projects: list[Extended[replies.Overview, TeamLabel]]
    stale: bool


class Remark(TypedDict, total=False):
    note: str


class BriefCheckpoints(Remark):
    checkpoints: list[Annotated[dict[str, Any], SomeFieldsOf(Checkpoint)]]


class Instructions(TypedDict):
    instructions: str


class CreatedTeam(TeamLabel):
    id: str
    bound_folder: NotRequired[str]


class ForTheUser(TypedDict):
    status: str
    command: str
    note: str


class JoinCommand(ForTheUser):
    hub: str


ActionReply = (
    Extended[replies.Timeline, BriefCheckpoints]
    | Extended[Checkpoint, Remark]
    | Teams
    | Instructions
    | CreatedTeam
    | ForTheUser
    | JoinCommand
    | replies.Retraction
    | replies.Roster
    | replies.Membership
    | replies.Audit
    | replies.RoleChange
    | replies.NameChange
)
CheckpointReply = Extended[TeamLabel, ActionReply]


def to_run(*commands: str, more: str = "") -> ForTheUser:
    command = "\n".join(f"wherewasi {each}" for each in commands)
    return {"status": "RUN_IN_TERMINAL", "command": command, "note": f"{_FOR_THE_USER} {more}".strip()}

"""Publishing and retracting checkpoints, and a team's instructions."""

from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field

from wherewasi.hub.actions import Answer, Request
from wherewasi.hub.team_actions import TeamRequest, team_action
from wherewasi.hub.team_log import TeamLog
from wherewasi.model import checkpoint, limits
from wherewasi.model.checkpoint import CHECKPOINT, INSTRUCTIONS, INSTRUCTIONS_ID, RETRACTED, Draft
from wherewasi.model.entries import Revision
from wherewasi.model.errors import ForbiddenError, NotFoundError
from wherewasi.model.ids import new_id
from wherewasi.model.teams import EDITOR, OWNER, VIEWER
from wherewasi.model.text import one_line

_Url = Annotated[str, AfterValidator(checkpoint.read_link)]
_Label = Annotated[str, Field(max_length=limits.LABEL_CHARS), AfterValidator(one_line)]


class Link(Request):
    kind: Literal["link"]
    url: _Url


class PullRequest(Request):
    number: Annotated[int, Field(ge=1, lt=2**31)]
    url: _Url


class Commit(Request):
    kind: Literal["git"]
    repo: _Label | None = None
    branch: _Label | None = None
    commit: Annotated[str, Field(pattern=r"^[0-9a-f]{40,64}$")]
    uncommitted_changes: bool = False
    stage: Annotated[str, Field(pattern=f"^({'|'.join(checkpoint.STAGES)})$")]
    pr: PullRequest | None = None
    release: _Label | None = None


class Publishing(TeamRequest):
    summary: str
    type: str = checkpoint.PROGRESS
    details: str = ""
    context: dict[str, Any] = Field(default_factory=dict)
    source_refs: list[str] = Field(default_factory=list)
    supersedes: _Label | None = None
    artifacts: list[Annotated[Link | Commit, Field(discriminator="kind")]] = Field(
        default_factory=list, max_length=limits.CHECKPOINT_ITEMS
    )
    repository: str | None = None
    branch: str | None = None
    ticket: str | None = None
    commit: str | None = None


class Retracting(TeamRequest):
    checkpoint_id: _Label

    @property
    def frees_records(self) -> bool:
        return True


class Instructing(TeamRequest):
    instructions: str


@team_action(EDITOR)
def publish(team: TeamLog, sent: Publishing) -> Answer:
    draft = checkpoint.checked(Draft.of(sent.model_dump()))
    if draft.supersedes and _found(team, draft.supersedes).body.get(RETRACTED):
        raise _no_such_checkpoint()
    author = {"author": team.me.name, "author_id": team.me.account_id}
    made = team.put(new_id(team.now), CHECKPOINT, draft.fields() | author)
    team.audit("publish", made.entry_id)
    return {"id": made.entry_id}


@team_action(VIEWER)
def retract(team: TeamLog, sent: Retracting) -> Answer:
    """One who has since been made a viewer can still take back their own words."""
    found = _found(team, sent.checkpoint_id)
    if found.body["author_id"] != team.me.account_id and team.role != OWNER:
        raise ForbiddenError(
            f"Only {found.body['author']}, who published that, or an owner can retract it.",
            "Ask them, or publish one that supersedes it.",
        ).because("NOT_ALLOWED")
    if not found.body.get(RETRACTED):
        # This revision erases the earlier one. What it superseded is kept, as a link in the chain.
        emptied = Draft("", found.body["type"], supersedes=found.body["supersedes"])
        team.put(found.entry_id, CHECKPOINT, emptied.fields() | {RETRACTED: True})
        team.audit("retract", found.entry_id)
    return {"id": found.entry_id}


@team_action(OWNER)
def set_instructions(team: TeamLog, sent: Instructing) -> Answer:
    text = checkpoint.read_instructions(sent.instructions)
    team.put(INSTRUCTIONS_ID, INSTRUCTIONS, {"text": text})
    team.audit("set_instructions")
    return {"instructions": text}


def _found(team: TeamLog, checkpoint_id: str) -> Revision:
    if (found := team.current(checkpoint_id, CHECKPOINT)) is None:
        raise _no_such_checkpoint()
    return found


def _no_such_checkpoint() -> NotFoundError:
    cause, hint = "This team has no such checkpoint.", "`wherewasi team timeline` lists them."
    return NotFoundError(cause, hint).because("CHECKPOINT_NOT_FOUND")

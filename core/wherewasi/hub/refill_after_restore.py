"""Taking back from a team's members what a restore from a backup has lost."""

from contextlib import suppress
from typing import Annotated

from msgspec.structs import asdict, replace
from pydantic import Field

from wherewasi.hub import invites, log
from wherewasi.hub.actions import Answer, Call, Id, Request, action
from wherewasi.hub.team_log import TeamLog, unpacked
from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError
from wherewasi.model.teams import SEAL, VIEWER


class HandingBack(Request):
    team_id: Id
    payloads: Annotated[list[str], Field(min_length=1, max_length=limits.SYNC_PAGE_RECORDS)]

    @property
    def frees_records(self) -> bool:
        return True


@action
def hand_back(call: Call, sent: HandingBack) -> Answer:
    """Only what the hub itself sealed, so a member can add nothing, in their own name or another's."""
    revisions = [_genuine(call, sent.team_id, payload) for payload in sent.payloads]
    if not log.lock(call.connection, sent.team_id):
        log.create(call.connection, sent.team_id)
    team = TeamLog(call, sent.team_id)
    count = team.merge(revisions)
    team.require(VIEWER)
    if count:
        # The backup may have brought back invites that were used or withdrawn since.
        invites.cancel(call.connection, space_id=team.id)
        team.audit("hand_back", str(count))
    return {"count": count, "acknowledged": team.position}


def _genuine(call: Call, team_id: str, payload: str) -> Revision:
    with suppress(ValueError, TypeError, AttributeError, RecursionError):
        revision = unpacked(payload)
        bare = replace(revision, body={name: value for name, value in revision.body.items() if name != SEAL})
        if revision.space_id == team_id and call.hub_database.has_sealed(
            asdict(bare), revision.body.get(SEAL)
        ):
            return revision
    raise InvalidError(
        "The hub did not write that record for this team.", "Leave the team, and join it again."
    )

"""The queue of requests to override a teammate's memory."""

from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import asdict

from wherewasi.hub.actions import Answer, Id
from wherewasi.hub.team_actions import TeamRequest, team_action
from wherewasi.hub.team_log import TOPIC, TeamLog
from wherewasi.hub.tickets.changes import Conflict, MemoryChange, at_ref, write
from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import ForbiddenError, InvalidError
from wherewasi.model.ids import new_id
from wherewasi.model.team_erasure import ERASES
from wherewasi.model.teams import EDITOR, MEMBER, OWNER, VIEWER, may, member_id
from wherewasi.model.ticket_memories import (
    APPROVED,
    PENDING,
    REJECTED,
    TICKET_REVIEW,
    no_such_review,
    read_label,
)


class ReviewDecision(TeamRequest):
    pending_id: Id
    note: str = ""


class Rejecting(ReviewDecision):
    @property
    def frees_records(self) -> bool:
        return True


def submit(team: TeamLog, key: str, action: str, changes: Sequence[MemoryChange], conflict: Conflict) -> str:
    """Asking twice for the same makes one request."""
    asked = {TOPIC: key, "changes": [asdict(each) for each in changes]}
    waiting = (each for each in team.listed(TICKET_REVIEW, key) if each.body["status"] == PENDING)
    mine = [each for each in waiting if each.body["author_id"] == team.me.account_id]
    if same := next((each for each in mine if each.body["changes"] == asked["changes"]), None):
        return same.entry_id
    if len(mine) >= limits.TICKET_REVIEWS:
        cause = f"You have {limits.TICKET_REVIEWS} requests waiting on {key}."
        raise InvalidError(cause, "Ask an owner to review them, or withdraw some.").because("QUEUE_FULL")
    who = {"author": team.me.name, "author_id": team.me.account_id}
    why = {"action": action, "conflict_reason": conflict.reason, "matches": conflict.described}
    made = team.put(new_id(team.now), TICKET_REVIEW, {**asked, **who, **why, "status": PENDING})
    team.audit("ticket_submit", f"{key} {changes[0].ref}")
    return made.entry_id


@team_action(OWNER)
def approve_review(team: TeamLog, sent: ReviewDecision) -> Answer:
    review = _pending(team, sent)
    key, changes = review.body[TOPIC], [MemoryChange(**each) for each in review.body["changes"]]
    _check_submitter(team, review.body)
    for change in changes:
        _check_target(team, key, change)
    first, *_ = [write(team, key, each, f"ticket_{review.body['action']}") for each in changes]
    return _settle(team, review, APPROVED, sent.note) | {"written": first}


@team_action(VIEWER)
def reject_review(team: TeamLog, sent: Rejecting) -> Answer:
    """Turn a request down, and erase its text. Anyone may withdraw their own."""
    review = _pending(team, sent)
    if review.body["author_id"] != team.me.account_id:
        team.require(OWNER)
    return _settle(team, review, REJECTED, sent.note)


def erase(team: TeamLog, review: Revision) -> None:
    """Erase a request's text. One that still waits is rejected, since there is nothing left to approve."""
    status = REJECTED if review.body["status"] == PENDING else review.body["status"]
    team.put(review.entry_id, TICKET_REVIEW, _without_text(review) | {"status": status, "note": ""})


def _without_text(review: Revision) -> dict[str, Any]:
    changes = [each | {"text": ""} for each in review.body["changes"]]
    matches = [each | {"body_preview": ""} for each in review.body["matches"]]
    return {"changes": changes, "matches": matches, ERASES: True}


def _pending(team: TeamLog, sent: ReviewDecision) -> Revision:
    if (review := team.current(sent.pending_id, TICKET_REVIEW)) is None:
        raise no_such_review()
    if review.body["status"] != PENDING:
        cause = f"{review.body['actor']} has {review.body['status']} it already."
        raise InvalidError(cause, "`wherewasi ticket reviews` lists what still waits.").because("REVIEWED")
    return review


def _check_submitter(team: TeamLog, review: Mapping[str, Any]) -> None:
    member = team.current(member_id(review["author_id"]), MEMBER)
    if not (member and may(member.body["role"], EDITOR)):
        hint = "Reject it. If it is right, make the change yourself with --force."
        raise ForbiddenError(f"{review['author']} may no longer write here.", hint).because("SUBMITTER_GONE")


def _check_target(team: TeamLog, key: str, change: MemoryChange) -> None:
    if (now := at_ref(team, key, change.ref)) and now.id != change.base:
        raise InvalidError(
            f"{now.body['author']} has changed “{change.ref}” since this was asked, so it was not applied.",
            "Reject it. Its author can read the new text and ask again.",
        ).because("TARGET_CHANGED")


def _settle(team: TeamLog, review: Revision, status: str, note: str) -> Answer:
    decision: dict[str, Any] = {"status": status, "note": read_label(note, "note")}
    if status == REJECTED:
        decision |= _without_text(review)
    made = team.put(review.entry_id, TICKET_REVIEW, decision)
    team.audit("ticket_approve" if status == APPROVED else "ticket_reject", review.entry_id)
    return {"review": asdict(made)}

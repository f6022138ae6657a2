"""Listing, approving and rejecting requests to override a teammate's memory."""

from wherewasi.engine import Engine
from wherewasi.model import limits
from wherewasi.model.entries import Revision
from wherewasi.model.errors import InvalidError
from wherewasi.model.ids import short_id
from wherewasi.model.teams import OWNER, member_id
from wherewasi.model.ticket_memories import PENDING, STATUSES, TICKET_REVIEW, memory_id, no_such_review
from wherewasi.teams.client import HubAnswer, KnownTeam, Team, opened
from wherewasi.tickets import replies
from wherewasi.tickets.open_ticket import entries, reading

ALL = "all"


def listed(engine: Engine, known: KnownTeam, key: str | None, status: str = PENDING) -> replies.Reviews:
    """An owner gets everyone's, and others their own. The newest come first."""
    if status not in (*STATUSES, ALL):
        raise InvalidError("That is not a review's status.", f"Give one of {', '.join(STATUSES)}, {ALL}.")
    with reading(engine, known) as (team, source):
        me = team.replica.current(member_id(my_id := team.hub.account_id))
        role = me.body["role"] if me else None
        found = [
            each
            for each in entries(team, TICKET_REVIEW, key)
            if status in (ALL, each.body["status"]) and (role == OWNER or each.body["author_id"] == my_id)
        ]
        shown = [_shape(team, each) for each in found[: limits.TICKET_REVIEWS]]
    omitted = len(found) - len(shown)
    return {**source, "viewer_role": role, "status_filter": status, "pending": shown, "omitted": omitted}


def approve(engine: Engine, known: KnownTeam, pending_id: str, note: str = "") -> replies.Approved:
    with opened(engine, known) as team:
        answer = team.approve_review(_full_id(team, pending_id), note)
        review = _settled(team, answer)
    return {
        **review,
        "pending_id": review["id"],
        "approved": True,
        "capture_id": answer["written"]["memory"]["entry_id"],
        "archived_revision": answer["written"]["archived_revision"],
    }


def reject(engine: Engine, known: KnownTeam, pending_id: str, note: str = "") -> replies.Rejected:
    with opened(engine, known) as team:
        review = _settled(team, team.reject_review(_full_id(team, pending_id), note))
    return {**review, "pending_id": review["id"], "rejected": True}


def _full_id(team: Team, given: str) -> str:
    team.require_fresh()
    wanted = given.strip().lower()
    ids = (each.entry_id for each in team.replica.listed(TICKET_REVIEW))
    if len(found := [each for each in ids if wanted in (each, short_id(each))]) != 1:
        raise no_such_review()
    return found[0]


def _settled(team: Team, answer: HubAnswer) -> replies.Review:
    team.replica.finish_erasing()
    return _shape(team, Revision(**answer["review"]))


def _shape(team: Team, review: Revision) -> replies.Review:
    ids = (memory_id(team.id, review.body["topic"], each["ref"]) for each in review.body["changes"])
    return replies.review_shape(review, [team.replica.current(each) for each in ids])

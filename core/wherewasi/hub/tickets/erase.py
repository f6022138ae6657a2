"""Erasing a ticket's memory with its history, and the requests for review that quote it."""

from msgspec.structs import asdict

from wherewasi.hub.actions import Answer
from wherewasi.hub.team_actions import team_action
from wherewasi.hub.team_log import TeamLog
from wherewasi.hub.tickets import reviews
from wherewasi.hub.tickets.changes import at_ref, overriding
from wherewasi.hub.tickets.writes import OnTicket
from wherewasi.model.entries import Revision
from wherewasi.model.errors import ForbiddenError
from wherewasi.model.team_erasure import ERASES
from wherewasi.model.teams import OWNER, VIEWER
from wherewasi.model.ticket_memories import TICKET_MEMORY, TICKET_REVIEW, no_such_memory, read_ref


class Erasing(OnTicket):
    source_ref: str
    force: bool = False

    @property
    def frees_records(self) -> bool:
        return True


@team_action(VIEWER)
def erase_on_ticket(team: TeamLog, sent: Erasing) -> Answer:
    """Erase a memory. One who has since been made a viewer can still take back their own words."""
    ref = read_ref(sent.source_ref)
    if (last := at_ref(team, sent.key, ref)) is None:
        raise no_such_memory(sent.key, ref)
    with_text = [each for each in team.history(last.entry_id) if each.body["text"]]
    if sent.force:
        team.require(OWNER)
    elif overriding(team, *with_text):
        raise ForbiddenError(
            f"The history of “{ref}” holds a teammate's words, so nothing was erased.",
            "An owner can erase it, with --force.",
        ).because("NOT_ALLOWED")
    if not with_text and last.body.get(ERASES):
        return {"result": "deduped", "memory": asdict(last), "undeleted": False, "archived_revision": None}
    made = team.put(last.entry_id, TICKET_MEMORY, {"text": "", "deleted": True, ERASES: True})
    for review in team.listed(TICKET_REVIEW, sent.key):
        if _concerns(review, ref) and not review.body.get(ERASES):
            reviews.erase(team, review)
    team.audit("ticket_erase", f"{sent.key} {ref}")
    return {"result": "deleted", "memory": asdict(made), "undeleted": False, "archived_revision": None}


def _concerns(review: Revision, ref: str) -> bool:
    changed = [each["ref"] for each in review.body["changes"]]
    quoted = [each["source_ref"] for each in review.body["matches"]]
    return ref in changed + quoted

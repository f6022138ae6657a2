"""The draft that a card shows, which follows the failures as they stand and the team's ticket."""

from collections.abc import Sequence

from wherewasi.card.evidence import Evidence
from wherewasi.drafts.choose import draft_while_failing
from wherewasi.model import drafts
from wherewasi.model.drafts import Draft, make_draft
from wherewasi.model.failures import Failure


def current_draft(evidence: Evidence, failures: Sequence[Failure], ticket_title: str | None) -> Draft:
    snapshot = evidence.here or evidence.newest
    stored = Draft(snapshot.draft or evidence.newest.summary, snapshot.draft_source or "")
    if snapshot.draft_once_passing and tuple(failures) == snapshot.failures:
        return stored
    draft = snapshot.draft_once_passing or stored
    if ticket_title and draft.source in drafts.WEAKER_THAN_A_TICKET:
        draft = make_draft(ticket_title, drafts.TICKET)
    return draft_while_failing(draft, failures, None) or draft

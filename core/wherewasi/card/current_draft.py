"""The draft that a card shows, which follows an agent's task, the failures as they stand and the ticket."""

from collections.abc import Sequence

from wherewasi.drafts.choose import draft_while_failing
from wherewasi.model import drafts
from wherewasi.model.drafts import Draft, draft_of_task, make_draft
from wherewasi.model.failures import Failure
from wherewasi.model.snapshots import Snapshot


def current_draft(
    snapshot: Snapshot, failures: Sequence[Failure], task: str | None, ticket_title: str | None
) -> Draft:
    """The task is stored only in its session, so that forgetting that leaves no copy in a draft."""
    stored = Draft(snapshot.draft or snapshot.summary, snapshot.draft_source or "")
    if task and stored.source not in (drafts.CONFLICT, drafts.BISECT):
        return draft_of_task(task)
    if stored.source == drafts.FAILING_TEST and tuple(failures) == snapshot.failures:
        return stored
    draft = snapshot.draft_once_passing or stored
    if ticket_title and draft.source in drafts.WEAKER_THAN_A_TICKET:
        draft = make_draft(ticket_title, drafts.TICKET)
    return draft_while_failing(draft, failures, None) or draft

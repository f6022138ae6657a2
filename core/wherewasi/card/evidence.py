"""What the journal holds for a card."""

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.capture.merged_notes import last_said
from wherewasi.capture.notes import last_done_at
from wherewasi.capture.visits import Absence, find_absence
from wherewasi.model import limits
from wherewasi.model.findings import Exploration, Finding
from wherewasi.model.places import Place
from wherewasi.model.snapshots import AGENT, Snapshot, SnapshotSummary
from wherewasi.store import explorations, repositories, snapshots

_MEANWHILE = 20


class Evidence(Struct, frozen=True, kw_only=True):
    newest: Snapshot
    """The branch's newest snapshot, in any checkout."""
    here: Snapshot | None
    """The snapshot whose files the card shows."""
    noted: Snapshot | None
    """The snapshot with the branch's live note."""
    last_noted: Snapshot | None
    """The same, even if its note is retired."""
    last_said: Snapshot | None
    """That of the live note or the last aside, which a later merge ends."""
    done_at: float
    """When its work was last done or merged, or 0."""
    last_here: Snapshot | None
    """This checkout's newest snapshot, attended or not, which has the failures."""
    absence: Absence
    meanwhile: list[SnapshotSummary]
    count: int
    summaries: list[SnapshotSummary]
    exploration: Exploration | None
    findings: list[Finding]

    @property
    def typed_at(self) -> float:
        return self.last_noted.note.at if self.last_noted and self.last_noted.note else 0

    @property
    def cleared_at(self) -> float:
        """Return when a note or Done last cleared the failures."""
        return max(self.typed_at, self.done_at)

    @property
    def silence(self) -> float:
        """Return how long the branch had gone unrecorded before this return. A note or an explore ends it."""
        note = self.noted.note if self.noted else None
        earlier = [each.at for each in self.summaries if each.attended and each.at <= self.absence.until]
        explored = self.exploration.at if self.exploration else 0
        return self.absence.until - max(self.absence.since, note.at if note else 0, explored, *earlier)


def gather_evidence(connection: Connection, place: Place, away_after: float, now: float) -> Evidence | None:
    """Read from the journal all that a card is made of. Return None if the branch has no snapshot."""
    newest = snapshots.newest_on_branch(connection, place.branch.id)
    if newest is None:
        return None
    # What an agent did at the user's word is where they are, unlike what a script did.
    if (newest.attended or newest.trigger == AGENT) and newest.checkout_id in (None, place.checkout.id):
        here: Snapshot | None = newest
    else:
        here = snapshots.newest_here(connection, place, attended_only=True)
        here = here or snapshots.newest_here(connection, place)
        # Another worktree's files would mislead, but those from an import are all there is to go by.
        if here is None and not repositories.has_checkout(connection, newest.checkout_id):
            here = newest
    noted = snapshots.newest_noted(connection, place.branch.id)
    absence = find_absence(connection, place, here or newest, away_after, now)
    exploration = explorations.load(connection, place.branch.id)
    return Evidence(
        newest=newest,
        here=here,
        noted=noted if noted and noted.live_note else None,
        last_noted=noted,
        last_said=noted if noted and noted.live_note else last_said(connection, place),
        done_at=last_done_at(connection, place, noted),
        last_here=newest
        if newest.checkout_id == place.checkout.id
        else snapshots.newest_here(connection, place),
        absence=absence,
        meanwhile=snapshots.unattended(connection, place, absence.since, absence.checkout_since, _MEANWHILE),
        count=snapshots.count(connection, place.branch.id),
        summaries=snapshots.summaries(connection, place.branch.id, limits.CARD_SNAPSHOTS),
        exploration=exploration,
        findings=explorations.findings(connection, exploration),
    )

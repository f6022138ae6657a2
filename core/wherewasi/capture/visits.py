"""Recording where the user is, so that a card can say how long they were away."""

from msgspec import Struct
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model.places import Place
from wherewasi.model.snapshots import Snapshot
from wherewasi.store import snapshots, visits
from wherewasi.store.visits import Visit

_LONGEST_STAY_SECONDS = 12 * 3600


class Absence(Struct, frozen=True):
    """A stretch of time away from a branch: the one going on now, or the one that the last return ended."""

    since: float
    until: float
    checkout_since: float
    """When they had last been on any branch of this checkout."""

    @property
    def seconds(self) -> float:
        return max(self.until - self.since, 0)


def last_here(visit: Visit, snapshot: Snapshot | None) -> float | None:
    """Return when the user was last on the branch. A snapshot can be later, as idleness is noticed late."""
    if snapshot is None or visit.seen_at is None:
        return visit.seen_at or (snapshot and snapshot.at) or None
    return visit.seen_at if snapshot.checkout_id else max(visit.seen_at, snapshot.at)


def arrive(engine: Engine, place: Place, at: float) -> None:
    """Record that the user is on this branch now, and has returned if they were away long enough."""
    with engine.store.writing() as connection:
        newest = snapshots.newest_here(connection, place, attended_only=True)
        checkout_last = visits.checkout_seen_at(connection, place.checkout.id)
        since = last_here(visits.load(connection, place), newest) or checkout_last
        changes: dict[str, float | None] = {"seen_at": at, "present": True}
        if since and at - since >= engine.settings.attention.away_after:
            changes |= {"returned_at": at, "absent_since": since, "checkout_absent_since": checkout_last}
        visits.leave_all(connection)
        visits.record(connection, place, **changes)


def stay(engine: Engine, place: Place, at: float) -> None:
    """Record that the user is still here, so that a crash does not turn a day's work into time away."""
    with engine.store.writing() as connection:
        visits.record(connection, place, seen_at=at, present=True)


def leave_everywhere(engine: Engine) -> None:
    """Record that the user is on no branch."""
    with engine.store.writing() as connection:
        visits.leave_all(connection)


def last_seen(engine: Engine, place: Place) -> float | None:
    """Return when the user was last on this branch in this checkout."""
    with engine.store.reading() as connection:
        newest = snapshots.newest_here(connection, place, attended_only=True)
        return last_here(visits.load(connection, place), newest)


def last_noted(engine: Engine, place: Place) -> float | None:
    """Return when the branch's newest note was typed."""
    with engine.store.reading() as connection:
        noted = snapshots.newest_noted(connection, place.branch.id)
    return noted.note.at if noted and noted.note else None


def find_absence(
    connection: Connection, place: Place, snapshot: Snapshot, away_after: float, now: float
) -> Absence:
    """Work out how long the user has been away, for a card that shows `snapshot`."""
    visit = visits.load(connection, place)
    checkout_last = visits.checkout_seen_at(connection, place.checkout.id)
    last = last_here(visit, snapshot if snapshot.attended else None) or checkout_last or snapshot.at
    # A tray that was killed leaves `present` set, so it is not believed for ever.
    staying = now - last < (_LONGEST_STAY_SECONDS if visit.present else away_after)
    if staying and visit.returned_at and visit.absent_since:
        return Absence(
            visit.absent_since, visit.returned_at, visit.checkout_absent_since or visit.absent_since
        )
    return Absence(last, last if staying and visit.present else now, checkout_last or last)

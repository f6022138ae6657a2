"""Arriving at a branch, and how long the user had been away from it."""

from dataclasses import dataclass

from sqlalchemy import Connection

from wherewasi.model.places import Place
from wherewasi.model.snapshots import Snapshot
from wherewasi.store import snapshots, visits
from wherewasi.store.visits import Visit

_LONGEST_STAY_SECONDS = 12 * 3600


@dataclass(frozen=True)
class Absence:
    """The one that is going on, or that the user's present stay ended."""

    since: float
    until: float
    checkout_since: float
    """When they had last been on any branch of this checkout."""

    @property
    def seconds(self) -> float:
        return max(self.until - self.since, 0)


def last_here(visit: Visit, snapshot: Snapshot | None) -> float | None:
    """A snapshot of this checkout can be later than the visit: idleness is noticed after the fact."""
    if snapshot is None or visit.seen_at is None:
        return visit.seen_at or (snapshot and snapshot.at) or None
    return visit.seen_at if snapshot.checkout_id else max(visit.seen_at, snapshot.at)


def arrive(connection: Connection, place: Place, away_after: float, now: float) -> None:
    last = last_here(
        visits.load(connection, place), snapshots.newest_here(connection, place, attended_only=True)
    )
    checkout_last = visits.checkout_seen_at(connection, place.checkout.id)
    changes: dict[str, float | None] = {"seen_at": now, "present": True}
    if (since := last or checkout_last) and now - since >= away_after:
        changes |= {"returned_at": now, "absent_since": since, "checkout_absent_since": checkout_last}
    visits.leave_all(connection)
    visits.record(connection, place, **changes)


def find_absence(
    connection: Connection, place: Place, snapshot: Snapshot, away_after: float, now: float
) -> Absence:
    """`snapshot` is the one that the card shows."""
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

"""When the user was last at each branch of each checkout on this machine."""

from msgspec import Struct
from sqlalchemy import Connection, bindparam, func, select, update
from sqlalchemy.dialects import sqlite

from wherewasi.model.places import Branch, Place
from wherewasi.store.schema import branch_tallies, branches, visits


class Visit(Struct, frozen=True):
    seen_at: float | None = None
    present: bool = False
    returned_at: float | None = None
    """The end of the last real absence, which began at `absent_since`."""
    absent_since: float | None = None
    checkout_absent_since: float | None = None
    """When the user had last been on any branch of the checkout, before that return."""
    baseline: str | None = None
    """The fingerprint from which a change counts towards a nudge."""


_IN_CHECKOUT = visits.c.checkout_id == bindparam("checkout")
_VISITS = select(*(visits.c[name] for name in Visit.__struct_fields__))
_VISIT = _VISITS.where(_IN_CHECKOUT, visits.c.branch_id == bindparam("branch"))
_LAST_SEEN = select(func.max(visits.c.seen_at)).where(_IN_CHECKOUT)


def load(connection: Connection, place: Place) -> Visit:
    row = connection.execute(_VISIT, {"checkout": place.checkout.id, "branch": place.branch.id}).first()
    return Visit(*row) if row else Visit()


def seen_at(connection: Connection, checkout_id: str, branch_id: str) -> float | None:
    found: float | None = connection.scalar(_VISIT, {"checkout": checkout_id, "branch": branch_id})
    return found


def record(connection: Connection, place: Place, **changes: float | str | None) -> None:
    key = {"checkout_id": place.checkout.id, "branch_id": place.branch.id}
    first = sqlite.insert(visits).values({"present": False} | key | changes)
    connection.execute(first.on_conflict_do_update(set_=changes))


def checkout_seen_at(connection: Connection, checkout_id: str) -> float | None:
    seen_at: float | None = connection.scalar(_LAST_SEEN, {"checkout": checkout_id})
    return seen_at


def latest(connection: Connection, most: int) -> list[tuple[str, Branch, float]]:
    """Checkout ids and their branches that have snapshots, with when each was left. The newest first."""
    query = (
        select(visits.c.checkout_id, branches.c.id, branches.c.name, visits.c.seen_at)
        .join(branches, branches.c.id == visits.c.branch_id)
        .join(branch_tallies, branch_tallies.c.branch_id == branches.c.id)
        .where(visits.c.seen_at.is_not(None), branches.c.ended_at.is_(None), branch_tallies.c.snapshots > 0)
        .order_by(visits.c.seen_at.desc())
        .limit(most)
    )
    return [(row.checkout_id, Branch(row.id, row.name), row.seen_at) for row in connection.execute(query)]


def branches_before(connection: Connection, place: Place, most: int) -> list[Branch]:
    """Return the other branches that the user was last on in this checkout, the newest first."""
    query = (
        select(branches.c.id, branches.c.name)
        .join(visits, branches.c.id == visits.c.branch_id)
        .where(visits.c.checkout_id == place.checkout.id, branches.c.id != place.branch.id)
        .order_by(visits.c.seen_at.desc())
        .limit(most)
    )
    return [Branch(*row) for row in connection.execute(query)]


def leave_all(connection: Connection) -> None:
    connection.execute(update(visits).where(visits.c.present).values(present=False))

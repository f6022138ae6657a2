"""Recording where the user is, so that a card can say how long they were away."""

from wherewasi.capture import absence
from wherewasi.engine import Engine
from wherewasi.model.places import Place
from wherewasi.store import snapshots, visits


def arrive(engine: Engine, place: Place, at: float) -> None:
    with engine.store.writing() as connection:
        absence.arrive(connection, place, engine.settings.attention.away_after, at)


def stay(engine: Engine, place: Place, at: float) -> None:
    """Now and then, so that a crash or a power cut does not turn a day's work into time away."""
    with engine.store.writing() as connection:
        visits.record(connection, place, seen_at=at, present=True)


def leave_everywhere(engine: Engine) -> None:
    with engine.store.writing() as connection:
        visits.leave_all(connection)


def last_seen(engine: Engine, place: Place) -> float | None:
    with engine.store.reading() as connection:
        newest = snapshots.newest_here(connection, place, attended_only=True)
        return absence.last_here(visits.load(connection, place), newest)


def last_noted(engine: Engine, place: Place) -> float | None:
    with engine.store.reading() as connection:
        noted = snapshots.newest_noted(connection, place.branch.id)
    return noted.note.at if noted and noted.note else None

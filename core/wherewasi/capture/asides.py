"""Adding an aside to a branch, and ticking it off."""

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.model.asides import ASIDE, Aside
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.ids import new_id
from wherewasi.model.places import Place
from wherewasi.model.text import one_line, shorten
from wherewasi.store import asides, branches, journal


def add_aside(connection: Connection, place: Place, text: str, now: float) -> None:
    """Add an aside, unless the branch has the same one open."""
    if all(aside.text != text for aside in asides.open_on(connection, place.branch.id)):
        asides.save(
            connection, place.checkout.project.id, Aside(new_id(now), text, now, (place.branch.id,)), now
        )


def carry_asides(connection: Connection, parent_id: str, place: Place, until: float, now: float) -> None:
    """Bring the asides that a branch had at some time along to one that was then made from it."""
    for aside in asides.open_on(connection, parent_id):
        if aside.at < until and place.branch.id not in aside.branch_ids:
            carried = replace(aside, branch_ids=(*aside.branch_ids, place.branch.id))
            asides.save(connection, place.checkout.project.id, carried, now)


def close_asides(connection: Connection, branch_id: str, now: float) -> None:
    """Take a finished branch's asides off it. One that another branch has too stays open there."""
    for aside in asides.open_on(connection, branch_id):
        others = tuple(each for each in aside.branch_ids if branches.follow(connection, each) != branch_id)
        _revise(connection, replace(aside, branch_ids=others) if others else replace(aside, done_at=now), now)


def tick_off(engine: Engine, aside_id: str) -> Aside:
    with engine.store.writing() as connection:
        revision = journal.current(connection, aside_id) if aside_id.isascii() else None
        if revision is None or revision.kind != ASIDE:
            raise NotFoundError("There is no such aside.", "Open the card again for those that are left.")
        if (aside := Aside.from_revision(revision)).done_at is None:
            _revise(connection, replace(aside, done_at=engine.now()), engine.now())
    return aside


def _revise(connection: Connection, aside: Aside, now: float) -> None:
    stored = journal.current(connection, aside.id)
    asides.save(connection, stored.project_id if stored else None, aside, now)


def find_aside(engine: Engine, place: Place, words: str) -> Aside:
    """Find the branch's one open aside that has these words."""
    with engine.store.reading() as connection:
        standing = asides.open_on(connection, place.branch.id)
    wanted = words.strip().casefold()
    whole = [aside for aside in standing if aside.text.casefold() == wanted]
    found = whole[:1] or [aside for aside in standing if wanted in aside.text.casefold()]
    shown = shorten(one_line(words), 60)
    if not found:
        raise NotFoundError(f"No aside on {place.label} has “{shown}”.", "`wherewasi resume` lists them.")
    if found[1:]:
        raise InvalidError(f"{len(found)} asides have “{shown}”.", "Give more of its words.")
    return found[0]

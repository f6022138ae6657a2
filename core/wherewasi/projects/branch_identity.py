"""Which life of a branch a name stands for: a rename continues one, and a reused name starts another."""

from dataclasses import replace

from sqlalchemy import Connection

from wherewasi.git.reflog import BranchLife
from wherewasi.git.repository import Repository
from wherewasi.model.ids import derived_id, new_id
from wherewasi.model.places import Branch, Checkout, Place
from wherewasi.model.text import DAY
from wherewasi.store import branches
from wherewasi.store.branches import Sighting
from wherewasi.store.database import Store

# By default git keeps every reflog entry for at least 30 days.
_REFLOG_IS_WHOLE_SECONDS = 29 * DAY
# A copy to another file system may round a file's time.
_FILE_TIME_GRAIN_NS = 10_000


def identify_place(
    store: Store, repository: Repository, checkout: Checkout, life: BranchLife | None, now: float
) -> Place:
    """For looking: writes only for a branch that is new here or has a new name."""
    if life is None:
        return Place(checkout, _detached(checkout))
    with store.reading() as connection:
        seen = _recognise(connection, checkout, life, now)
    if seen and seen.name == life.name:
        return Place(checkout, Branch(seen.branch_id, life.name))
    with store.writing() as connection:
        return sight(connection, repository, checkout, life, now)


def sight(
    connection: Connection, repository: Repository, checkout: Checkout, life: BranchLife | None, now: float
) -> Place:
    """Identify the branch, and record how it looks now."""
    project_id = checkout.project.id
    if life is None:
        branches.save(connection, project_id, _detached(checkout))
        return Place(checkout, _detached(checkout))
    seen = _recognise(connection, checkout, life, now)
    earlier = next(iter(branches.sightings(connection, checkout.repository_id, [life.name])), None)
    if seen:
        branch_id = seen.branch_id
    elif earlier and not life.came_from_remote(repository):
        branch_id = new_id(now)
    else:
        namesake = branches.named(connection, project_id, life.name)
        branch_id = namesake.id if namesake else new_id(now)
    if earlier and earlier.branch_id != branch_id:
        branches.end(connection, earlier.branch_id, now)
    branch = Branch(branch_id, life.name)
    branches.save(connection, project_id, branch)
    sighting = Sighting(
        checkout.repository_id, branch_id, life.name, life.birthmark, life.written_ns, life.tip, now
    )
    if seen and not life.birthmark:  # expired or deleted: what was known still tells a later namesake apart
        sighting = replace(sighting, birthmark=seen.birthmark, tip=life.tip or seen.tip)
    branches.save_sighting(connection, sighting)
    return Place(checkout, branch)


def _detached(checkout: Checkout) -> Branch:
    return Branch(derived_id("detached", checkout.id), None)


def _recognise(connection: Connection, checkout: Checkout, life: BranchLife, now: float) -> Sighting | None:
    seen = branches.sightings(connection, checkout.repository_id, [life.name, *life.former_names])
    return next((each for each in seen if _is_same_life(each, life, now)), None)


def _is_same_life(seen: Sighting, life: BranchLife, now: float) -> bool:
    if life.birthmark is None:
        return seen.name == life.name or any(entry.commit == seen.tip for entry in life.entries)
    if seen.birthmark is None:
        return seen.tip is None  # it was seen before its first commit
    if seen.birthmark != life.birthmark:
        return False
    # What is left tells apart two branches made from one commit within a second.
    if seen.written_ns and life.written_ns:
        return abs(seen.written_ns - life.written_ns) < _FILE_TIME_GRAIN_NS
    if seen.written_ns and life.touched_ns and seen.written_ns - life.touched_ns >= _FILE_TIME_GRAIN_NS:
        return False  # it took the name after this one had given it up
    remembered = any(entry.commit == seen.tip for entry in life.entries)
    return remembered or now - seen.seen_at > _REFLOG_IS_WHOLE_SECONDS

"""Browsing the journal by project, branch and day, and correcting a note in it."""

from msgspec import Struct

from wherewasi.capture import notes
from wherewasi.card.build import build_with_git
from wherewasi.engine import Engine
from wherewasi.model.cards import Card
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.notes import TypedNote
from wherewasi.model.snapshots import Snapshot
from wherewasi.model.timeline import BranchLine, Scope, Step
from wherewasi.projects.from_folder import CheckoutContext, locate
from wherewasi.store import repositories, timeline


class Overview(Struct, frozen=True):
    edition: object
    branches: list[BranchLine]


def overview(engine: Engine, unless_edition: object = None) -> Overview | None:
    """Return the overview, or None if the journal is still as it was in that edition."""
    with engine.store.reading() as connection:
        edition = timeline.edition(connection)
        return None if edition == unless_edition else Overview(edition, timeline.branch_lines(connection))


def steps(
    engine: Engine, scope: Scope, most: int, after: Step | None = None, notes_only: bool = False
) -> list[Step]:
    with engine.store.reading() as connection:
        return timeline.page(connection, scope, notes_only, after.key if after else None, most)


def find_branch(engine: Engine, line: BranchLine) -> CheckoutContext:
    """Find the branch in the checkout where it was last seen, or else in another of its project."""
    if line.ended:
        raise NotFoundError("A later branch has taken its name.", "Its snapshots are all still here.")
    with engine.store.reading() as connection:
        clones = [it for it in repositories.every(connection) if it.project_id == line.project.id]
        checkouts = [it for clone in clones for it in repositories.checkouts_of(connection, clone.id)]
    present = [each for each in checkouts if (each.path / ".git").exists()]
    if not present:
        raise NotFoundError(
            "Its folder is gone." if checkouts else "Its project has no folder on this machine.",
            "Run `wherewasi watch` in the project's folder.",
        )
    for checkout in sorted(present, key=lambda each: each.id != line.checkout_id):
        try:
            found = locate(engine, checkout.path, line.branch.name)
        except NotFoundError:
            continue
        if found.place.branch.id == line.branch.id:
            return found
    cause = "Git no longer has this branch." if line.branch.name else "HEAD is not on this work now."
    raise NotFoundError(cause, "Its snapshots are all still here.")


def card_of(engine: Engine, line: BranchLine) -> Card:
    """Checked with git: the store alone cannot know what has moved."""
    return build_with_git(engine, find_branch(engine, line))


def edit_note(engine: Engine, snapshot_id: str, typed: TypedNote | None) -> Snapshot:
    if typed is None:
        raise InvalidError("A note cannot be empty.", "To be rid of it, forget the snapshot.")
    with engine.store.writing() as connection:
        return notes.revise_note(connection, snapshot_id, typed, engine.now())

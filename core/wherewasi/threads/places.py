"""The place that a row of a list leads to, whether the row is a thread or an entry."""

from wherewasi.engine import Engine
from wherewasi.model.errors import NotFoundError
from wherewasi.model.places import Place
from wherewasi.projects.from_folder import locate
from wherewasi.store import branches, journal, memories, repositories, snapshots


def known_place(engine: Engine, place: Place) -> Place:
    """Return a thread's place as the journal knows it, which records a branch that it had never seen."""
    if not place.checkout.id:
        raise NotFoundError(
            f"{place.checkout.project.name} has no folder on this machine.",
            "Clone it, and run `wherewasi watch` there.",
        )
    return place if place.branch.id else locate(engine, place.checkout.path, place.branch.name).place


def place_of_entry(engine: Engine, entry_id: str) -> Place | None:
    """Return the branch that an entry was made on, in the checkout that had it last, if there is one here."""
    with engine.store.reading() as connection:
        revision = journal.current(connection, entry_id)
        project_id = memories.project_of(connection, entry_id)
        branch_id = revision.body.get("branch_id") if revision else None
        if not (project_id and branch_id and (branch := branches.with_id(connection, project_id, branch_id))):
            return None
        last_id = snapshots.newest_checkout_id(connection, branch.id)
        clones = repositories.checkouts_by_clone(connection, {project_id})
    present = [it for clone in clones for it in clone if (it.path / ".git").exists()]
    return Place(min(present, key=lambda it: it.id != last_id), branch) if present else None

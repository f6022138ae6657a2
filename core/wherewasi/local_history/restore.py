"""Restore: making files exactly what a version or a snapshot has, in a way that can be undone."""

from pathlib import Path

from msgspec.structs import replace

from wherewasi.capture.take_snapshot import capture
from wherewasi.card.recover.into_worktree import into_worktree
from wherewasi.card.recover.patch_or_branch import Recovered, find_lost_work
from wherewasi.engine import Engine
from wherewasi.entries.read import show
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.ids import short_id
from wherewasi.model.snapshots import VERSION, Snapshot
from wherewasi.projects.from_folder import locate
from wherewasi.store import repositories


def restore(engine: Engine, wanted: str) -> Recovered:
    """Restore a version, or each file of a snapshot, in the checkout that it came from."""
    snapshot = show(engine, wanted).snapshot
    assert snapshot
    folder = checkout_of(engine, snapshot)
    here = locate(engine, folder).place
    # One file is plainly meant to go where the user is. A branch's whole work on another is a slip.
    if snapshot.trigger != VERSION and not snapshot.recovered and here.branch.name != snapshot.branch:
        own, name = snapshot.branch or "a detached HEAD", short_id(snapshot.id)
        raise InvalidError(
            f"{folder} is on {here.branch.label}, and this snapshot is of {own}.",
            f"Switch to that first, or merge it in here with `wherewasi recover {name} --apply`.",
        )
    recovered = into_worktree(engine, folder, replace(find_lost_work(engine, folder, wanted), replaces=True))
    if recovered.files:
        capture(engine, folder, None)  # or the card would take the replaced changes for lost
    return recovered


def checkout_of(engine: Engine, snapshot: Snapshot) -> Path:
    """Return the folder that a snapshot was taken in, or if that has gone, another of its project."""
    with engine.store.reading() as connection:
        clones = [each for each in repositories.every(connection) if each.project_id == snapshot.project_id]
        known = [each for clone in clones for each in repositories.checkouts_of(connection, clone.id)]
    present = [each for each in known if (each.path / ".git").exists()]
    if not present:
        raise NotFoundError("No folder of that project is here.", "Run `wherewasi watch` in a clone of it.")
    return next((each for each in present if each.id == snapshot.checkout_id), present[0]).path

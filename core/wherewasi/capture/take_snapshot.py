"""Taking a snapshot on request or for a commit, and adding or retiring its note."""

from pathlib import Path

from msgspec.structs import replace

from wherewasi.capture import notes
from wherewasi.capture.asides import add_aside
from wherewasi.capture.read_editor import add_editor_and_shell
from wherewasi.capture.save import Captured, CaptureRequest, save_snapshot
from wherewasi.capture.versions import keep_versions, prune_if_due
from wherewasi.engine import Engine
from wherewasi.git.head import Head, read_head
from wherewasi.git.reflog import read_branch_reflog
from wherewasi.git.repository import Repository
from wherewasi.git.state_before_switch import state_before_switch
from wherewasi.git.worktree_state import WorktreeState, compose_worktree_state, read_worktree_state
from wherewasi.model.errors import NotFoundError, UnavailableError
from wherewasi.model.notes import TypedNote
from wherewasi.model.places import Place
from wherewasi.model.snapshots import AGENT, COMMIT, MANUAL, Snapshot
from wherewasi.projects.from_folder import CheckoutContext
from wherewasi.projects.project_identity import identify_checkout
from wherewasi.store import project_settings, repositories, snapshots
from wherewasi.system.tray_client import RELOAD, tell_tray


def capture(engine: Engine, folder: Path, note: TypedNote | None) -> Captured:
    """Take a snapshot of the checkout around `folder`, and start watching its repository."""
    repository = Repository.at(folder)
    checkout = identify_checkout(engine.store, repository, engine.now())
    worktree = read_state_for_note(repository) if note else read_worktree_state(repository)
    worktree = add_editor_and_shell(engine, repository, checkout, worktree)
    request = CaptureRequest(MANUAL, note=note and note.without_aside, always=True)
    captured = save_snapshot(engine.store, repository, checkout, worktree, request, engine.now())
    keep_versions(engine, captured.place, worktree.head.commit, worktree.edits)
    prune_if_due(engine)
    with engine.store.writing() as connection:
        if note and note.aside:
            add_aside(connection, captured.place, note.aside, engine.now())
        newly_watched = repositories.set_watched(connection, checkout.repository_id, True)
    if newly_watched:
        tell_tray(engine.home, RELOAD)
    return captured


def read_state_for_note(repository: Repository, focused_file: str | None = None) -> WorktreeState:
    """Read the worktree, or just its HEAD if git fails. A damaged index must not cost the user a note."""
    head = read_head(repository)
    try:
        return read_worktree_state(repository, focused_file, head)
    except UnavailableError as error:
        reflog = read_branch_reflog(repository, head.branch) if head.branch else None
        bare = compose_worktree_state(head, reflog, [])
        return replace(bare, cuts=(f"The files could not be read. {error.message}",), worktree_hash="unread")


def capture_commit(engine: Engine, folder: Path, branch: str | None) -> Captured | None:
    """Take the snapshot for the commit hook, which runs just after a commit on `branch`."""
    repository = Repository.at(folder)
    checkout = identify_checkout(engine.store, repository, engine.now())
    with engine.store.reading() as connection:
        watched = checkout in repositories.watched_checkouts(connection)
    if not watched:
        return None
    worktree = read_worktree_state(repository)
    if branch and worktree.head.branch != branch:
        worktree = state_before_switch(repository, Head(branch, None, None, None), None, worktree, None)
    else:
        worktree = add_editor_and_shell(engine, repository, checkout, worktree)
    return save_snapshot(engine.store, repository, checkout, worktree, CaptureRequest(COMMIT), engine.now())


def capture_turn(engine: Engine, found: CheckoutContext) -> None:
    """Take a snapshot between a coding agent's turns, as a point to roll back to."""
    worktree = read_worktree_state(found.repository)
    request = CaptureRequest(AGENT, attended=False)
    saved = save_snapshot(
        engine.store, found.repository, found.place.checkout, worktree, request, engine.now()
    )
    keep_versions(engine, saved.place, worktree.head.commit, worktree.edits)
    prune_if_due(engine)


def add_note(engine: Engine, place: Place, snapshot_id: str, note: TypedNote) -> Snapshot | None:
    """Put a note on a snapshot that is already stored, or an aside on its branch."""
    if note.aside:
        with engine.store.writing() as connection:
            add_aside(connection, place, note.aside, engine.now())
    typed = note.without_aside
    return notes.attach_note(engine.store, place, snapshot_id, typed, engine.now()) if typed else None


def add_note_to_branch(engine: Engine, place: Place, note: TypedNote) -> Snapshot | None:
    """Put a note on the last snapshot of a branch that is not checked out."""
    with engine.store.reading() as connection:
        last = snapshots.newest_here(connection, place)
        last = last or snapshots.newest_on_branch(connection, place.branch.id)
    if last is None:
        raise NotFoundError(
            f"{place.label} is not checked out, and has no snapshot.",
            "Switch to it, or choose another place.",
        )
    return add_note(engine, place, last.id, note)


def mark_done(engine: Engine, place: Place) -> Snapshot | None:
    """Clear the branch's discards, failures and asides, and retire its note.

    Return the note's snapshot, if it had one.
    """
    now = engine.now()
    with engine.store.writing() as connection:
        project_settings.set_for_branch(connection, place, project_settings.DONE_AT, repr(now))
        return notes.retire_note(connection, place.branch.id, notes.DONE, now)

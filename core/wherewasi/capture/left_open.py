"""Telling the file that the user works in from one that they only left open on another branch."""

from wherewasi.capture.editor_context import EarlierState
from wherewasi.git.new_commits import paths_changed_by
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model.cursors import Cursor, EditorState
from wherewasi.model.places import Place
from wherewasi.model.reading import GLANCE_SECONDS
from wherewasi.store import snapshots, visits
from wherewasi.store.database import Store

_BRANCHES_LOOKED_BACK = 5


def is_only_left_open(
    store: Store,
    repository: Repository,
    place: Place,
    worktree: WorktreeState,
    earlier: EarlierState | None,
    editor: EditorState,
) -> bool:
    """Say whether the editor still shows another branch's place, while this one has a place of its own."""
    if not editor.files:
        return False
    front = editor.files[0]
    places_here = earlier.editor_context.positions if earlier else {}
    own_commit = worktree.reflog.own_commit if worktree.reflog else None
    is_used_here = (
        front.path in places_here
        or any(edit.file.path == front.path for edit in worktree.edits)
        or any(read.path == front.path and read.seconds >= GLANCE_SECONDS for read in editor.reads)
    )
    if is_used_here or not (worktree.edits or places_here or own_commit):
        return False
    if front not in _in_front_on_other_branches(store, place):
        return False
    return not own_commit or front.path not in paths_changed_by(repository, [own_commit])


def _in_front_on_other_branches(store: Store, place: Place) -> list[Cursor]:
    with store.reading() as connection:
        others = visits.branches_before(connection, place, _BRANCHES_LOOKED_BACK)
        last = [snapshots.newest_here(connection, Place(place.checkout, branch)) for branch in others]
    files = (file for snapshot in last if snapshot for file in snapshot.files)
    return [Cursor(file.path, file.line, file.column) for file in files if file.tab == 0]

"""Telling the files that the user works in from those that they only left open on another branch."""

from msgspec.structs import replace

from wherewasi.capture.editor_context import EarlierState
from wherewasi.git.new_commits import paths_changed_by
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model.cursors import Cursor, EditorState
from wherewasi.model.places import Place
from wherewasi.model.text import MINUTE
from wherewasi.store import snapshots, visits
from wherewasi.store.database import Store

_BRANCHES_LOOKED_BACK = 5
# The old tab stays in front while the user finds their bearings, or types in the editor's own terminal.
_READ_WITHOUT_MOVING_SECONDS = 2 * MINUTE


def without_left_open(
    store: Store,
    repository: Repository,
    place: Place,
    worktree: WorktreeState,
    earlier: EarlierState | None,
    editor: EditorState,
) -> EditorState:
    """Leave out the tabs that stand as they did on another branch, if one of those is in front.

    A branch with no place of its own keeps them, since its work may be about to start there.
    """
    own_commit = worktree.reflog.own_commit if worktree.reflog else None
    has_place = worktree.edits or own_commit or (earlier and earlier.editor_context.positions)
    in_use = _paths_in_use(worktree, earlier, editor)
    if not has_place or not editor.files or editor.files[0].path in in_use:
        return editor
    elsewhere = _tabs_on_other_branches(store, place)
    idle_tabs = [cursor for cursor in editor.files if cursor.path not in in_use]
    left_open = {cursor.path for cursor in idle_tabs if _stands_as_before(repository, cursor, elsewhere)}
    if own_commit and editor.files[0].path in left_open:
        left_open -= set(paths_changed_by(repository, [own_commit]))
    if editor.files[0].path not in left_open:
        return editor
    return replace(
        editor,
        files=tuple(cursor for cursor in editor.files if cursor.path not in left_open),
        reads=tuple(read for read in editor.reads if read.path not in left_open),
    )


def _stands_as_before(repository: Repository, cursor: Cursor, earlier_tabs: set[Cursor]) -> bool:
    """Say whether a cursor is on its old line, or on the last one because the file is shorter here."""
    old_lines = {tab.line for tab in earlier_tabs if tab.path == cursor.path}
    if cursor.line in old_lines:
        return True
    if not cursor.line or not any(line and line > cursor.line for line in old_lines):
        return False
    line_count = repository.git.probe("grep", "--count", "-h", "-e", "", "--", cursor.path)
    return line_count is not None and cursor.line >= int(line_count)


def _paths_in_use(worktree: WorktreeState, earlier: EarlierState | None, editor: EditorState) -> set[str]:
    """Return the files that were changed, typed in or read on this branch."""
    paths = {edit.file.path for edit in worktree.edits}
    paths |= {cursor.path for cursor in editor.files if cursor.unsaved}
    paths |= {read.path for read in editor.reads if read.seconds >= _READ_WITHOUT_MOVING_SECONDS}
    # Until there is a new edit, the user is still where this branch last saw them.
    if earlier and all(edit.patch == earlier.patches.get(edit.file.path, "") for edit in worktree.edits):
        paths |= earlier.editor_context.positions.keys()
    return paths


def _tabs_on_other_branches(store: Store, place: Place) -> set[Cursor]:
    with store.reading() as connection:
        others = visits.branches_before(connection, place, _BRANCHES_LOOKED_BACK)
        last = [snapshots.newest_here(connection, Place(place.checkout, branch)) for branch in others]
    files = (file for snapshot in last if snapshot for file in snapshot.files)
    return {Cursor(file.path, file.line) for file in files if file.tab is not None}

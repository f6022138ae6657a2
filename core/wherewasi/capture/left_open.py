"""Telling the files that the user works in from those that they only left open on another branch."""

from msgspec import Struct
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


class OwnTabs(Struct, frozen=True):
    """What the editor shows of this branch's work, and the paths that were left out of that."""

    editor: EditorState
    left_open: frozenset[str] = frozenset()


def find_own_tabs(
    store: Store,
    repository: Repository,
    place: Place,
    worktree: WorktreeState,
    earlier: EarlierState | None,
    editor: EditorState,
) -> OwnTabs:
    """Leave out the tabs that stand as they did on another branch, if one of those is in front.

    A branch with no place of its own keeps them, since its work may be about to start there.
    """
    own_commit = worktree.reflog.own_commit if worktree.reflog else None
    has_place = worktree.edits or own_commit or (earlier and earlier.editor_context.positions)
    # Of some editors, only the file in the window's title is known.
    tabs = editor.files or tuple(Cursor(read.path) for read in editor.reads[:1])
    in_use, still_here = _paths_in_use(worktree, earlier, editor), _paths_last_seen_in(worktree, earlier)
    if not has_place or not tabs or tabs[0].path in in_use | still_here:
        return OwnTabs(editor)
    elsewhere = _tabs_on_other_branches(store, place)
    idle_tabs = [cursor for cursor in tabs if cursor.path not in in_use]
    unmoved = {cursor.path for cursor in idle_tabs if _stands_as_before(repository, cursor, elsewhere)}
    left_open = unmoved - still_here
    if own_commit and tabs[0].path in left_open:
        left_open -= set(paths_changed_by(repository, [own_commit]))
    if tabs[0].path not in left_open:
        return OwnTabs(editor)
    kept = (cursor for cursor in editor.files if cursor.path not in left_open)
    files = tuple(_as_last_seen(cursor, earlier) if cursor.path in unmoved else cursor for cursor in kept)
    reads = tuple(read for read in editor.reads if read.path not in left_open)
    return OwnTabs(replace(editor, files=files, reads=reads), frozenset(left_open))


def _stands_as_before(repository: Repository, cursor: Cursor, earlier_tabs: set[Cursor]) -> bool:
    """Say whether a cursor is on its old line, or on the last one because the file is shorter here."""
    old_lines = {tab.line for tab in earlier_tabs if tab.path == cursor.path}
    if cursor.line in old_lines:
        return True
    if not cursor.line or not any(line and line > cursor.line for line in old_lines):
        return False
    line_count = repository.git.probe("grep", "--count", "-h", "-e", "", "--", cursor.path)
    return line_count is not None and cursor.line >= int(line_count)


def _as_last_seen(cursor: Cursor, earlier: EarlierState | None) -> Cursor:
    """Return this branch's own cursor in a file, in place of the one that another branch left there."""
    saved = earlier.editor_context.positions.get(cursor.path) if earlier else None
    return Cursor(cursor.path, saved.editor_line or saved.line, saved.column) if saved else cursor


def _paths_in_use(worktree: WorktreeState, earlier: EarlierState | None, editor: EditorState) -> set[str]:
    """Return the files that were changed, typed in or read at length on this branch."""
    reads = (*editor.reads, *(earlier.editor_context.reads if earlier else ()))
    paths = {edit.file.path for edit in worktree.edits}
    paths |= {cursor.path for cursor in editor.files if cursor.unsaved}
    return paths | {read.path for read in reads if read.seconds >= _READ_WITHOUT_MOVING_SECONDS}


def _paths_last_seen_in(worktree: WorktreeState, earlier: EarlierState | None) -> set[str]:
    """Return the files that this branch last saw the user in. Until there is a new edit, they still are."""
    if not earlier or any(edit.patch != earlier.patches.get(edit.file.path, "") for edit in worktree.edits):
        return set()
    context = earlier.editor_context
    return {*context.positions, *(read.path for read in context.reads[:1])}


def _tabs_on_other_branches(store: Store, place: Place) -> set[Cursor]:
    with store.reading() as connection:
        others = visits.branches_before(connection, place, _BRANCHES_LOOKED_BACK)
        last = [snapshots.newest_here(connection, Place(place.checkout, branch)) for branch in others]
    tabs = set()
    for snapshot in filter(None, last):
        open_files = [file for file in snapshot.files if file.tab is not None]
        tabs |= {Cursor(file.path, file.editor_line or file.line) for file in open_files}
        read_files = [file for file in snapshot.files if file.read_at]
        if read_files and not open_files:
            tabs.add(Cursor(max(read_files, key=lambda file: file.read_at or 0).path))
    return tabs

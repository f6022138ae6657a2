"""Asking the editor and the shell where the user is, to add that to a worktree's state."""

from msgspec.structs import replace

from wherewasi.capture.editor_context import EarlierState, with_editor_context
from wherewasi.capture.freshest_place import freshest
from wherewasi.capture.left_open import find_own_tabs
from wherewasi.editors import last_command
from wherewasi.editors.known_files import written_at
from wherewasi.editors.read_state import read_editor_state
from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import EditorContext, WorktreeState, read_worktree_state
from wherewasi.model.cursors import EditorState, EditorView
from wherewasi.model.places import Checkout, Place
from wherewasi.model.text import DAY
from wherewasi.projects.branch_identity import identify_place
from wherewasi.store import snapshots


def add_editor_and_shell(
    engine: Engine,
    repository: Repository,
    checkout: Checkout,
    worktree: WorktreeState,
    focused_file: str | None = None,
    view: EditorView | None = None,
    before: WorktreeState | None = None,
) -> WorktreeState:
    """Add the cursors, the edit trail and the last command.

    Edits are found by comparing with `before`, or else with the branch's last snapshot.
    """
    place = identify_place(engine.store, repository, checkout, worktree.head, worktree.reflog, engine.now())
    earlier = EarlierState.of_worktree(before) if before else _last_saved(engine, place)
    reported = read_editor_state(engine.home, repository.root, view)
    tabs = find_own_tabs(engine.store, repository, place, worktree, earlier, reported)
    if tabs.left_open:
        focused_file = None
    worktree = _with_open_files(repository, worktree, tabs.editor, focused_file)
    # A command from before the last switch was about another branch.
    since = max(written_at(repository.git_dir / "HEAD"), engine.now() - DAY / 2)
    command = last_command.last_command(repository.root, since)
    return with_editor_context(
        repository, worktree, earlier, tabs.editor, command, focused_file, tabs.left_open
    )


def as_last_seen(engine: Engine, place: Place, worktree: WorktreeState, editor: EditorState) -> WorktreeState:
    """Give a newly checked-out branch its saved cursors, as the editor still shows the other's."""
    editor_context = earlier.editor_context if (earlier := _last_saved(engine, place)) else EditorContext()
    left_behind = freshest(editor).files[0] if editor.files and editor_context.positions else None
    return replace(worktree, editor_context=replace(editor_context, left_behind=left_behind))


def _with_open_files(
    repository: Repository, worktree: WorktreeState, editor: EditorState, focused_file: str | None
) -> WorktreeState:
    """Look again if a flood or a limit may have taken a file that turns out to be open."""
    open_files = [cursor.path for cursor in editor.files]
    if not any(worktree.may_have_cut(path) for path in open_files):
        return worktree
    again = read_worktree_state(repository, focused_file, worktree.head, open_files)
    return again if again.head == worktree.head else worktree


def _last_saved(engine: Engine, place: Place) -> EarlierState | None:
    with engine.store.reading() as connection:
        last = snapshots.newest_here(connection, place)
    return EarlierState.of_snapshot(engine.store, last) if last else None

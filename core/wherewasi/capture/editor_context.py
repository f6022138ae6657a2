"""Adding to a worktree's state what git cannot see: cursors, the order of edits, and the last command."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.capture.freshest_place import edited_places, freshest, is_by_hand
from wherewasi.git.changed_files import Edit
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import EditorContext, FilePosition, WorktreeState
from wherewasi.model import limits, trails
from wherewasi.model.anchors import anchor_of, find
from wherewasi.model.cursors import Cursor, EditorState
from wherewasi.model.patches import by_path
from wherewasi.model.private_files import is_secret_file
from wherewasi.model.reading import FileRead, latest_reads
from wherewasi.model.snapshots import DIFF_BLOB, Command, Snapshot, SnippetLine, TrailStep
from wherewasi.model.symbols import symbol_of_run
from wherewasi.model.text import decode
from wherewasi.store import blobs, journal
from wherewasi.store.database import Store

# More at once is a formatter or a generator at work.
_FILES_A_LOOK = 5
_RUNS_A_FILE = 3


class EarlierState(Struct, frozen=True):
    """The patches and cursors that were last read on the same branch in the same checkout."""

    patches: Mapping[str, str]
    editor_context: EditorContext
    commit: str | None

    @classmethod
    def of_worktree(cls, worktree: WorktreeState) -> "EarlierState":
        patches = {edit.file.path: edit.patch for edit in worktree.edits}
        return cls(patches, worktree.editor_context, worktree.head.commit)

    @classmethod
    def of_snapshot(cls, store: Store, snapshot: Snapshot) -> "EarlierState":
        with store.reading() as connection:
            revision = journal.current(connection, snapshot.id)
            diff = blobs.load(connection, revision.blobs.get(DIFF_BLOB)) if revision else None
        positions = {
            it.path: FilePosition(it.line, it.column, it.anchor, it.tab, it.editor_line)
            for it in snapshot.files
            if it.is_placed
        }
        reads = latest_reads(
            FileRead(it.path, it.read_seconds or 0, it.read_at, it.line, it.column)
            for it in snapshot.files
            if it.read_at
        )
        editor_context = EditorContext(snapshot.editor, positions, snapshot.trail, reads=reads)
        return cls(by_path(diff or "", snapshot.files), editor_context, snapshot.commit)


def with_editor_context(
    repository: Repository,
    worktree: WorktreeState,
    earlier: EarlierState | None,
    editor: EditorState,
    command: Command | None,
    focused_file: str | None,
    left_open: frozenset[str],
) -> WorktreeState:
    """Add the cursors and the last command, and extend the edit trail by what differs from `earlier`.

    `left_open` are the files that are open only because another branch's work was in them.
    """
    before = earlier.editor_context if earlier else EditorContext()
    # A rebase or a pull moves the code, while the editor's cursor keeps its number.
    shifted = list(before.positions) if earlier and earlier.commit != worktree.head.commit else []
    files = _Files(repository, worktree, editor, shifted)
    steps = list(_steps(files, worktree, earlier, editor)) if earlier else []
    has_moved = bool(steps) or freshest(editor).files[:1] != (before.left_behind,)
    left_behind = None if has_moved else before.left_behind
    if left_behind:
        editor, focused_file = EditorState(editor.editor), None
    focused_file = editor.reads[0].path if editor.reads else focused_file
    reads = latest_reads(
        read
        for read in (*before.reads, *editor.reads)
        if read.path not in left_open and (repository.root / read.path).exists()
    )
    trail = tuple(
        step
        for step in trails.extended(before.trail, steps)
        if (repository.root / step.path).exists() or step.path in files.edits
    )
    editor = freshest(editor, edited_places(trail, worktree.edits))
    positions = {step.path: files.position(Cursor(step.path, step.line)) for step in steps}
    kept = {path: position for path, position in before.positions.items() if path not in positions}
    kept |= {path: files.found_again(path, kept[path]) for path in shifted if path in kept}
    in_front = next((path for path, position in kept.items() if position.tab == 0), None)
    # Closing the editor must not lose the place. Editing or reading elsewhere moves it.
    if editor.files or steps or focused_file not in (None, in_front):
        on_trail = {step.path for step in trail}
        kept = {path: replace(position, tab=None) for path, position in kept.items() if path in on_trail}
    positions = kept | positions
    for read in (each for each in editor.reads if each.line):
        known = positions.get(read.path)
        if known is None or (
            read is editor.reads[0] and (known.line, known.column) != (read.line, read.column)
        ):
            position = files.position(Cursor(read.path, read.line, read.column))
            positions[read.path] = replace(position, tab=known.tab if known else None)
    for tab, cursor in enumerate(editor.files):
        known = positions.get(cursor.path) if not cursor.line else None
        was = before.positions.get(cursor.path)
        is_edited = cursor.unsaved or any(step.path == cursor.path for step in steps)
        if (
            was
            and not is_edited
            and cursor.line == (was.editor_line or was.line)
            and (shifted or was.editor_line)
        ):
            known = files.found_again(cursor.path, was)
        positions[cursor.path] = replace(known or files.position(cursor), tab=tab)
    for edit in worktree.edits[: limits.REOPENED_FILES]:
        if (position := positions.get(edit.file.path, FilePosition())).line is None and edit.file.line:
            positions[edit.file.path] = replace(
                files.position(Cursor(edit.file.path, edit.file.line)), tab=position.tab
            )
    name = editor.editor or before.editor
    return replace(
        worktree, editor_context=EditorContext(name, positions, trail, command, left_behind, reads, left_open)
    )


def with_cursors(worktree: WorktreeState, editor: EditorState) -> WorktreeState:
    """Add the cursors to a branch that has just been left.

    Its files are gone, so a new line gets no anchor.
    """
    editor_context = worktree.editor_context
    if not editor.files or freshest(editor).files[0] == editor_context.left_behind:
        return worktree
    editor = freshest(editor, edited_places(editor_context.trail, worktree.edits))
    positions = {path: replace(position, tab=None) for path, position in editor_context.positions.items()}
    for tab, cursor in enumerate(editor.files):
        known = positions.get(cursor.path, FilePosition())
        is_same = cursor.line in (None, known.editor_line or known.line)
        positions[cursor.path] = (
            replace(known, tab=tab) if is_same else FilePosition(cursor.line, cursor.column, None, tab)
        )
    return replace(
        worktree, editor_context=replace(editor_context, editor=editor.editor, positions=positions)
    )


class _Files:
    """This reads only the files that a snapshot may: none that is ignored or looks secret."""

    def __init__(
        self, repository: Repository, worktree: WorktreeState, editor: EditorState, more_paths: Iterable[str]
    ) -> None:
        self._repository = repository
        self.edits = {edit.file.path: edit for edit in worktree.edits}
        self._read: dict[str, list[str]] = {}
        placed = {it.path for it in editor.files if it.line} | {it.path for it in editor.reads if it.line}
        unchanged = sorted(placed.union(more_paths) - self.edits.keys())
        listed = repository.git.probe("ls-files", "-z", "--", *unchanged) if unchanged else None
        self._tracked = set((listed or "").split("\0"))

    def position(self, cursor: Cursor) -> FilePosition:
        lines = self.lines(cursor.path) if cursor.line and not cursor.unsaved else []
        return FilePosition(
            cursor.line, cursor.column, anchor_of(lines, cursor.line) if cursor.line and lines else None
        )

    def found_again(self, path: str, position: FilePosition) -> FilePosition:
        """Return a position at the line where its code is now, or as it was if that is gone."""
        line = position.line and position.anchor and find(position.anchor, position.line, self.lines(path))
        if not line or line == position.line:
            return position
        anchor, editor_line = anchor_of(self.lines(path), line), position.editor_line or position.line
        return replace(position, line=line, anchor=anchor, editor_line=editor_line)

    def lines(self, path: str) -> list[str]:
        if path not in self._read:
            self._read[path] = self._read_if_allowed(path)
        return self._read[path]

    def _read_if_allowed(self, path: str) -> list[str]:
        edit = self.edits.get(path)
        may_read = edit.file.left_out in (None, "limit") if edit else path in self._tracked
        return read_lines(self._repository.root / path) if may_read and not is_secret_file(path) else []


def read_lines(path: Path) -> list[str]:
    """Return a file's lines, or none if it is large, a link, or not there."""
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > limits.FOLLOWED_FILE_BYTES:
            return []
        return decode(path.read_bytes()).removesuffix("\n").split("\n")
    except OSError:
        return []


def _steps(
    files: _Files, worktree: WorktreeState, earlier: EarlierState, editor: EditorState
) -> Iterator[TrailStep]:
    cursors = {cursor.path: cursor.line for cursor in editor.files}
    changed = [
        edit
        for edit in worktree.edits
        if edit.patch != earlier.patches.get(edit.file.path, "") and is_by_hand(edit)
    ]
    for edit in sorted(changed, key=lambda each: each.modified_at)[-_FILES_A_LOOK:]:
        runs = trails.fresh_runs(earlier.patches.get(edit.file.path, ""), edit.patch)
        # Within one save, the edit at the cursor was the last. Failing that, the largest matters most.
        is_cursor_older = editor.as_of is not None and editor.as_of < edit.modified_at
        at = None if is_cursor_older else cursors.get(edit.file.path)
        runs.sort(key=lambda run: -min(abs(it.number - at) for it in run) if at else len(run))
        yield from (_step(edit, run, files.lines(edit.file.path)) for run in runs[-_RUNS_A_FILE:])


def _step(edit: Edit, run: list[SnippetLine], lines: list[str]) -> TrailStep:
    first = next((line for line in run if line.mark == "+"), run[0])
    return TrailStep(
        edit.file.path, symbol_of_run(edit.file.path, lines, run), first.number, edit.modified_at
    )

"""Adding to a picture what git cannot see: cursors, the order of edits, and the last command."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

from wherewasi.git.changed_files import Edit
from wherewasi.git.repository import Repository
from wherewasi.git.worktree_state import Picture, Spot, Surroundings
from wherewasi.model import limits, trails
from wherewasi.model.anchors import anchor_of
from wherewasi.model.cursors import Cursor, EditorState
from wherewasi.model.patches import by_path
from wherewasi.model.private_files import is_secret_file
from wherewasi.model.snapshots import DIFF_BLOB, Command, Snapshot, SnippetLine, TrailStep
from wherewasi.model.symbols import symbol_of_run
from wherewasi.model.text import decode
from wherewasi.store import blobs, journal
from wherewasi.store.database import Store

# More at once is a formatter or a generator at work.
_FILES_A_LOOK = 5
_RUNS_A_FILE = 3


@dataclass(frozen=True)
class Earlier:
    """The last look at the same branch in the same checkout."""

    patches: Mapping[str, str]
    around: Surroundings

    @classmethod
    def of_picture(cls, picture: Picture) -> "Earlier":
        return cls({edit.file.path: edit.patch for edit in picture.edits}, picture.around)

    @classmethod
    def of_snapshot(cls, store: Store, snapshot: Snapshot) -> "Earlier":
        with store.reading() as connection:
            revision = journal.current(connection, snapshot.id)
            diff = blobs.load(connection, revision.blobs.get(DIFF_BLOB)) if revision else None
        spots = {
            it.path: Spot(it.line, it.column, it.anchor, it.tab) for it in snapshot.files if it.is_placed
        }
        around = Surroundings(snapshot.editor, spots, snapshot.trail)
        return cls(by_path(diff or "", snapshot.files), around)


def surround(
    repository: Repository,
    picture: Picture,
    earlier: Earlier | None,
    editor: EditorState,
    command: Command | None,
    focused_file: str | None,
) -> Picture:
    """With no earlier look, nothing says in which order the edits were made."""
    files, before = _Files(repository, picture, editor), earlier.around if earlier else Surroundings()
    steps = list(_steps(files, picture, earlier, editor)) if earlier else []
    left_behind = before.left_behind if not steps and editor.files[:1] == (before.left_behind,) else None
    if left_behind:
        editor, focused_file = EditorState(editor.editor), None
    trail = tuple(
        step
        for step in trails.extended(before.trail, steps)
        if (repository.root / step.path).exists() or step.path in files.edits
    )
    spots = {step.path: files.spot(Cursor(step.path, step.line)) for step in steps}
    kept = {path: spot for path, spot in before.spots.items() if path not in spots}
    in_front = next((path for path, spot in kept.items() if spot.tab == 0), None)
    # Closing the editor must not lose the place. Editing or reading elsewhere moves it.
    if editor.files or steps or focused_file not in (None, in_front):
        on_trail = {step.path for step in trail}
        kept = {path: replace(spot, tab=None) for path, spot in kept.items() if path in on_trail}
    spots = kept | spots
    for tab, cursor in enumerate(editor.files):
        known = spots.get(cursor.path) if not cursor.line else None
        spots[cursor.path] = replace(known or files.spot(cursor), tab=tab)
    for edit in picture.edits[: limits.REOPENED_FILES]:
        if (spot := spots.get(edit.file.path, Spot())).line is None and edit.file.line:
            spots[edit.file.path] = replace(files.spot(Cursor(edit.file.path, edit.file.line)), tab=spot.tab)
    around = Surroundings(editor.editor or before.editor, spots, trail, command, left_behind)
    return replace(picture, around=around)


def with_cursors(picture: Picture, editor: EditorState) -> Picture:
    """For a branch that has just been left. Its files are gone, so a line that is new gets no anchor."""
    around = picture.around
    if not editor.files or editor.files[0] == around.left_behind:
        return picture
    spots = {path: replace(spot, tab=None) for path, spot in around.spots.items()}
    for tab, cursor in enumerate(editor.files):
        known = spots.get(cursor.path, Spot())
        is_same = cursor.line in (None, known.line)
        spots[cursor.path] = (
            replace(known, tab=tab) if is_same else Spot(cursor.line, cursor.column, None, tab)
        )
    return replace(picture, around=replace(around, editor=editor.editor, spots=spots))


class _Files:
    """Reads only what a snapshot may: nothing that is ignored or looks secret."""

    def __init__(self, repository: Repository, picture: Picture, editor: EditorState) -> None:
        self._repository = repository
        self.edits = {edit.file.path: edit for edit in picture.edits}
        self.lines = cache(self._lines)
        unchanged = [it.path for it in editor.files if it.line and it.path not in self.edits]
        listed = repository.git.probe("ls-files", "-z", "--", *unchanged) if unchanged else None
        self._tracked = set((listed or "").split("\0"))

    def spot(self, cursor: Cursor) -> Spot:
        lines = self.lines(cursor.path) if cursor.line and not cursor.unsaved else []
        return Spot(
            cursor.line, cursor.column, anchor_of(lines, cursor.line) if cursor.line and lines else None
        )

    def _lines(self, path: str) -> list[str]:
        edit = self.edits.get(path)
        may_read = edit.file.left_out in (None, "limit") if edit else path in self._tracked
        return read_lines(self._repository.root / path) if may_read and not is_secret_file(path) else []


def read_lines(path: Path) -> list[str]:
    """None of a file that is large, a link, or not there."""
    try:
        if path.is_symlink() or not path.is_file() or path.stat().st_size > limits.FOLLOWED_FILE_BYTES:
            return []
        return decode(path.read_bytes()).removesuffix("\n").split("\n")
    except OSError:
        return []


def _steps(files: _Files, picture: Picture, earlier: Earlier, editor: EditorState) -> Iterator[TrailStep]:
    cursors = {cursor.path: cursor.line for cursor in editor.files}
    changed = [
        edit
        for edit in picture.edits
        if edit.patch != earlier.patches.get(edit.file.path, "")
        and not (edit.is_by_machine or edit.file.left_out or edit.file.status == "deleted")
    ]
    for edit in sorted(changed, key=lambda each: each.modified_at)[-_FILES_A_LOOK:]:
        runs = trails.fresh_runs(earlier.patches.get(edit.file.path, ""), edit.patch)
        # Within one save, the edit at the cursor was the last. Failing that, the largest matters most.
        at = cursors.get(edit.file.path)
        runs.sort(key=lambda run: -min(abs(it.number - at) for it in run) if at else len(run))
        yield from (_step(edit, run, files.lines(edit.file.path)) for run in runs[-_RUNS_A_FILE:])


def _step(edit: Edit, run: list[SnippetLine], lines: list[str]) -> TrailStep:
    first = next((line for line in run if line.mark == "+"), run[0])
    return TrailStep(
        edit.file.path, symbol_of_run(edit.file.path, lines, run), first.number, edit.modified_at
    )

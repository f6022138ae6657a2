"""Correcting what an editor said earlier by what is known of the time since.

A JetBrains IDE saves its tabs at most once in five minutes, so they may be older than the window's title and
the last edit. Each of the three has a time, and the freshest wins.
"""

from collections.abc import Iterable, Sequence
from pathlib import PurePosixPath

from msgspec.structs import replace

from wherewasi.git.changed_files import Edit
from wherewasi.model.cursors import Cursor, EditorState
from wherewasi.model.snapshots import TrailStep


def freshest(editor: EditorState, edited: Iterable[TrailStep] = ()) -> EditorState:
    """Move the cursors to the edits that came after the editor's answer, and the latest file to the front."""
    if editor.as_of is None or not editor.files:
        return editor
    cursors = {cursor.path: cursor for cursor in editor.files}
    front, front_at = editor.files[0].path, editor.as_of
    for step in sorted(edited, key=lambda step: step.at):
        if step.at > editor.as_of:
            if step.path not in cursors or cursors[step.path].line != step.line:
                cursors[step.path] = Cursor(step.path, step.line)
            front, front_at = step.path, step.at
    titled = editor.reads[0].path if editor.reads and editor.reads[0].known_until >= front_at else front
    # A title has only a file's name, so it does not contradict a namesake in another folder.
    if PurePosixPath(titled).name != PurePosixPath(front).name:
        front = titled
    in_front = cursors.pop(front, Cursor(front))
    return replace(editor, files=(in_front, *cursors.values()))


def edited_places(trail: Sequence[TrailStep], edits: Iterable[Edit]) -> list[TrailStep]:
    """Return the trail, and the first changed line of each file that was edited before the trail began."""
    on_trail = {step.path for step in trail}
    others = [
        TrailStep(edit.file.path, None, edit.file.line, edit.modified_at)
        for edit in edits
        if edit.file.line and edit.file.path not in on_trail and is_by_hand(edit)
    ]
    # Only the last of them counts, or a formatter's run would open every file.
    return [*trail, *sorted(others, key=lambda step: step.at)[-1:]]


def is_by_hand(edit: Edit) -> bool:
    """Say whether a change is one that a person may have typed."""
    return not (edit.remoteness or edit.file.left_out or edit.file.status == "deleted")

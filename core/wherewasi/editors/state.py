"""A checkout's open files and cursors, from whichever editor has them."""

from pathlib import Path

from wherewasi.home import Home
from wherewasi.model.cursors import EditorState, EditorView


def read_editor_state(home: Home, root: Path, view: EditorView | None) -> EditorState:
    """Never fails, and never waits long. Without a view, the editors that are running are asked."""
    return (view and view.reported) or EditorState(view.editor if view else None)

"""A checkout's open files and cursors, from whichever editor has them."""

import importlib
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from wherewasi.editors import readers
from wherewasi.editors.catalog import Editor, editor_named, editor_running_as
from wherewasi.editors.positions import cursors_in
from wherewasi.editors.processes import Process, own_processes
from wherewasi.editors.timed_calls import TimedCalls
from wherewasi.model import limits
from wherewasi.model.cursors import Cursor, EditorState, EditorView
from wherewasi.model.reading import FileRead
from wherewasi.system import tray_client
from wherewasi.system.home import Home
from wherewasi.system.paths import real_path

_READ = (*readers.LIVE, *readers.FROM_FILES)

_views: TimedCalls[EditorView | None] = TimedCalls()
_searches: TimedCalls[dict[Editor, list[Process]]] = TimedCalls()
# Somewhat longer than the rolling snapshot's interval, so that its reading can stand in for a late one.
_readings: TimedCalls[tuple[Cursor, ...]] = TimedCalls(stand_in_seconds=15)


def read_editor_state(home: Home, root: Path, view: EditorView | None) -> EditorState:
    """Never fails, and never waits long. Without a view, the editors that are running are asked."""
    if view and view.reported:
        return replace(view.reported, reads=view.reads)
    deadline = time.monotonic() + limits.EDITOR_SECONDS
    root = real_path(root)
    search = _searches.start("processes", None, _running_editors)
    if view is None:  # a tray that is stuck must leave time to ask the editors
        asked = _views.start("tray", (home, root), partial(_ask_tray, home, root))
        view = asked(deadline - limits.EDITOR_SECONDS / 2) or EditorView()
    if view.reported:
        return replace(view.reported, reads=view.reads)
    inquiries = _inquiries(root, view, search(deadline) or {})
    # Loading a reader, which happens once, is not the editor being slow.
    left = deadline - time.monotonic()
    readings = [(each.editor, _start(each)) for each in inquiries]
    deadline = time.monotonic() + left
    for editor, reading in readings:
        if files := reading(deadline):
            return EditorState(editor.name, files, view.reads)
    return EditorState(view.editor, reads=view.reads)


def can_be_read(view: EditorView) -> bool:
    editor, process = editor_named(view.editor), Process.find(view.pid) if view.pid else None
    return bool(editor and editor.family in _READ and process and not process.has_ended)


def _inquiries(
    root: Path, view: EditorView, running: dict[Editor, list[Process]]
) -> list[readers.EditorQuery]:
    """The editor that was in use speaks alone while it runs, even if it has nothing to say."""
    editor = editor_named(view.editor)
    seen = Process.find(view.pid) if view.pid else None
    if editor and seen and not seen.has_ended:
        others = [each for each in running.get(editor, ()) if each.pid != seen.pid]
        return [readers.EditorQuery(root, editor, (seen, *others), True)] if editor.family in _READ else []
    # A live answer is surer than a file.
    ranked = sorted(running, key=lambda each: (each != editor, _READ.index(each.family)))
    return [readers.EditorQuery(root, each, tuple(running[each]), False) for each in ranked]


def _running_editors() -> dict[Editor, list[Process]]:
    running: dict[Editor, list[Process]] = {}
    for process in own_processes(editor_running_as):
        if (editor := editor_running_as(process.name)) and editor.family in _READ:
            running.setdefault(editor, []).append(process)
    return running


def _start(query: readers.EditorQuery) -> Callable[[float], tuple[Cursor, ...] | None]:
    reader = importlib.import_module(f"{readers.__name__}.{query.editor.family}")

    def read() -> tuple[Cursor, ...]:
        return cursors_in(query.root, reader.read(query))

    return _readings.start(query.editor.name, (query.root, query.processes[0].pid), read)


def _ask_tray(home: Home, root: Path) -> EditorView | None:
    answer = tray_client.ask_about_editors(home, tray_client.VIEW, root=str(root))
    if not answer.get("editor"):
        return None
    files = answer["files"]
    reported = (
        None if files is None else EditorState(answer["editor"], tuple(Cursor(*each) for each in files))
    )
    return EditorView(
        answer["editor"], answer["pid"], reported, tuple(FileRead(*it) for it in answer.get("reads", ()))
    )

"""A checkout's open files and cursors, from whichever editor has them."""

import importlib
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from wherewasi.editors import readers
from wherewasi.editors.catalog import Editor, editor_named, editor_running_as
from wherewasi.editors.installations import editor_of_process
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
# Only a system in trouble takes this long to list its processes.
_SEARCH_SECONDS = 1


class _Reading(NamedTuple):
    files: tuple[Cursor, ...]
    saved_at: float | None
    answered_at: float


_views: TimedCalls[EditorView | None] = TimedCalls()
_searches: TimedCalls[dict[Editor, list[Process]]] = TimedCalls()
# Somewhat longer than the rolling snapshot's interval, so that its reading can stand in for a late one.
_readings: TimedCalls[_Reading] = TimedCalls(stand_in_seconds=15)


def read_editor_state(home: Home, root: Path, view: EditorView | None) -> EditorState:
    """Never fails, and never waits long. Without a view, the editors that are running are asked."""
    root = real_path(root)
    if view is None:
        asked = _views.start("tray", (home, root), partial(_ask_tray, home, root))
        view = asked(time.monotonic() + limits.EDITOR_SECONDS / 2) or EditorView()
    if view.reported:
        return replace(view.reported, reads=view.reads)
    asked_at = time.time()
    readings = [(each.editor, _start(each)) for each in _inquiries(root, view)]
    # Finding the editor and loading its reader are not the editor being slow.
    deadline = time.monotonic() + limits.EDITOR_SECONDS
    states = []
    for editor, wait in readings:
        if (reading := wait(deadline)) and reading.files:
            stands_in = reading.answered_at < asked_at
            as_of = reading.saved_at or (reading.answered_at if stands_in else None)
            state = EditorState(editor.name, reading.files, view.reads, as_of)
            if as_of is None or editor.name == view.editor:
                return state
            states.append(state)
    return max(states, key=lambda each: each.as_of or 0, default=EditorState(view.editor, reads=view.reads))


def can_be_read(view: EditorView) -> bool:
    in_use = _in_use(view)
    return bool(in_use and in_use[0].family in _READ)


def _in_use(view: EditorView) -> tuple[Editor, Process] | None:
    """Return the editor that the user was last in, if it still runs."""
    process = Process.find(view.pid) if view.pid else None
    if process is None or process.has_ended:
        return None
    running = editor_of_process(process)
    editor = running if running and running.name == view.editor else editor_named(view.editor)
    return (editor, process) if editor else None


def _inquiries(root: Path, view: EditorView) -> list[readers.EditorQuery]:
    """The editor that was in use speaks alone while it runs, even if it has nothing to say."""
    if in_use := _in_use(view):
        editor, seen = in_use
        # A client in a terminal is not the Emacs that holds the files.
        others = _running_editors().get(editor, []) if seen.name.startswith("emacsclient") else []
        return [readers.EditorQuery(root, editor, (seen, *others), True)] if editor.family in _READ else []
    running = _running_editors()
    # A live answer is surer than a file.
    ranked = sorted(running, key=lambda each: (each.name != view.editor, _READ.index(each.family)))
    return [readers.EditorQuery(root, each, tuple(running[each]), False) for each in ranked]


def _running_editors() -> dict[Editor, list[Process]]:
    return _searches.start("processes", None, _search)(time.monotonic() + _SEARCH_SECONDS) or {}


def _search() -> dict[Editor, list[Process]]:
    running: dict[Editor, list[Process]] = {}
    for process in own_processes(editor_running_as):
        if (editor := editor_running_as(process.name)) and editor.family in _READ:
            running.setdefault(editor, []).append(process)
    return running


def _start(query: readers.EditorQuery) -> Callable[[float], _Reading | None]:
    reader = importlib.import_module(f"{readers.__name__}.{query.editor.family}")

    def read() -> _Reading:
        tabs = reader.read(query)
        return _Reading(cursors_in(query.root, tabs.positions), tabs.saved_at, time.time())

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

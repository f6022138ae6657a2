"""From the active window to a watched checkout and the file that is open in it."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path

from wherewasi.config.settings import AppSettings
from wherewasi.editors.app_kinds import App, Window, classify
from wherewasi.editors.catalog import editor_of_window, editor_running_as
from wherewasi.editors.known_files import KnownFiles, written_at
from wherewasi.editors.processes import Process
from wherewasi.editors.terminals import foreground_job
from wherewasi.editors.titles import Hints, read_title
from wherewasi.git.repository import enclosing_root, is_submodule
from wherewasi.model.focus import Focus, FocusKind
from wherewasi.model.places import Checkout
from wherewasi.system.paths import real_path, relative_name

_REMEMBERED_WINDOWS = 100
_ELSEWHERE = Focus(FocusKind.ELSEWHERE)
_UNKNOWN = Focus(FocusKind.UNKNOWN)
_DEEPEST_HELPER = 3
_MOST_PROCESSES = 100


class Locator:
    """Not safe to share between threads."""

    def __init__(self) -> None:
        self._checkouts: dict[Path, Checkout] = {}
        self._files: dict[Path, KnownFiles] = {}
        self._last_root: dict[int, Path] = {}

    def set_checkouts(self, checkouts: Iterable[Checkout]) -> None:
        self._checkouts = {checkout.path: checkout for checkout in checkouts}
        self._files = {root: self._files.get(root) or KnownFiles(root) for root in self._checkouts}

    @property
    def checkouts(self) -> list[Checkout]:
        return list(self._checkouts.values())

    def locate(self, window: Window, apps: AppSettings) -> Focus:
        app = classify(window, apps)
        if app is App.TERMINAL:
            focus = replace(self._in_terminal(window), in_terminal=True)
        elif app in (App.PROJECT_EDITOR, App.FILE_EDITOR):
            focus = self._in_editor(window, app)
            self._remember(window, focus)
            if editor := editor_of_window(window.classes):
                focus = replace(focus, editor=editor.name, pid=window.pid)
        else:
            focus = {App.CALL: Focus(FocusKind.CALL), App.UNREADABLE: _UNKNOWN}.get(app, _ELSEWHERE)
        return replace(focus, fullscreen=window.fullscreen)

    def _in_terminal(self, window: Window) -> Focus:
        job = foreground_job(window)
        if job is None or (folder := job.folder) is None:
            # A job under sudo hides its folder; a terminal on another machine has no process here.
            return _UNKNOWN if job else _ELSEWHERE
        here = self.at_path(folder)
        editor = editor_running_as(job.name)
        if editor and (editor.needs_terminal or editor.name == "emacs"):
            opened = (self.at_path(path) for path in _named_files(job))
            focus = next((each for each in opened if each.file), here)
            return replace(focus, editor=editor.name, pid=job.pid, file_given_at=job.started_at)
        return here

    def _in_editor(self, window: Window, app: App) -> Focus:
        hints = read_title(window.title)
        if hints.remote:
            return _ELSEWHERE
        process = Process.find(window.pid) if window.pid else None
        if not window.title and process and (focus := sole_checkout(process, self.at_path)):
            return focus
        last = self._checkouts.get(self._last_root.get(window.id, Path()))
        if path := _titled_path(hints, process if app is App.FILE_EDITOR else None):
            focus = self.at_path(path)
            if focus.checkout and not focus.file:
                return replace(focus, file=self._file_in(focus.checkout, hints))
            if focus.checkout or app is App.FILE_EDITOR:
                return focus
        candidates = self._by_folder_name(hints) or self._by_file_name(hints, app)
        if candidates:
            checkout = max(candidates, key=lambda each: self._likelihood(each, hints, process, last))
            return Focus(FocusKind.WORK, checkout, self._file_in(checkout, hints))
        # A scratch buffer or a help page, in a window that was on a watched checkout a moment ago.
        return Focus(FocusKind.WORK, last) if last and app is App.FILE_EDITOR else _ELSEWHERE

    def at_path(self, path: Path) -> Focus:
        path = real_path(path)
        root = nearest = enclosing_root(path)
        # A submodule is part of the checkout around it, unless it is watched itself.
        while root and root not in self._checkouts and is_submodule(root):
            root = enclosing_root(root.parent)
        if root not in self._checkouts or root is None:
            # A home folder kept in git does not make every stray file a project.
            is_project = nearest not in (None, Path.home())
            return Focus(FocusKind.UNWATCHED_REPOSITORY, unwatched_root=nearest) if is_project else _ELSEWHERE
        relative = relative_name(path, root)
        is_file = path.is_file() and ".git" not in relative.split("/")
        return Focus(FocusKind.WORK, self._checkouts[root], relative if is_file else None)

    def _by_folder_name(self, hints: Hints) -> list[Checkout]:
        return [
            each for root, each in self._checkouts.items() if {root.name, _idea_name(root)} & {*hints.names}
        ]

    def _by_file_name(self, hints: Hints, app: App) -> list[Checkout]:
        """An editor that names its folder may have a subfolder open, and then the file must be under it."""
        return [
            checkout
            for root, checkout in self._checkouts.items()
            if any(
                app is App.FILE_EDITOR or {*path.split("/")[:-1]} & {*hints.names}
                for name in hints.names
                for path in self._files[root].ending_in(name)
            )
        ]

    def _file_in(self, checkout: Checkout, hints: Hints) -> str | None:
        found = [path for name in hints.names for path in self._files[checkout.path].ending_in(name)]
        return max(found, key=lambda path: bool({*path.split("/")[:-1]} & {*hints.names}), default=None)

    def _likelihood(
        self, checkout: Checkout, hints: Hints, process: Process | None, last: Checkout | None
    ) -> tuple[bool, bool, bool, float]:
        file = self._file_in(checkout, hints)
        started_in = [process.folder, *_named_files(process)] if process else []
        started_here = any(path and path.is_relative_to(checkout.path) for path in started_in)
        return bool(file), checkout == last, started_here, written_at(checkout.path / (file or ".git"))

    def _remember(self, window: Window, focus: Focus) -> None:
        self._last_root.pop(window.id, None)
        if focus.checkout:
            self._last_root[window.id] = focus.checkout.path
        if len(self._last_root) > _REMEMBERED_WINDOWS:
            del self._last_root[next(iter(self._last_root))]


def _titled_path(hints: Hints, process: Process | None) -> Path | None:
    """A file in a titled folder, a titled path, or a file of the titled name that the editor was given."""
    joined = [folder / name for folder in hints.paths for name in hints.names]
    given = [path for path in _named_files(process) if path.name in hints.names] if process else []
    return next(filter(os.path.exists, [*joined, *hints.paths, *given]), None)


def _named_files(process: Process) -> list[Path]:
    folder = process.folder or Path("/")
    named = [folder / each for each in process.arguments if each and not each.startswith(("-", "+"))]
    return list(filter(os.path.exists, named))


def _idea_name(root: Path) -> str | None:
    """JetBrains shows this in place of the folder's name."""
    try:
        return (root / ".idea/.name").read_text("utf-8", "replace").strip()
    except OSError:
        return None


def sole_checkout(editor: Process, at_path: Callable[[Path], Focus]) -> Focus | None:
    """Place an editor whose title cannot be read, as on macOS without the Accessibility permission.

    Language servers and built-in terminals run in their project. With two projects, nothing is guessed.
    """
    folders = {each.folder for each in islice(_family(editor, _DEEPEST_HELPER), _MOST_PROCESSES)}
    found = [at_path(folder) for folder in folders if folder]
    projects = {each.checkout.path if each.checkout else each.unwatched_root for each in found} - {None}
    checkout = next((each.checkout for each in found if each.checkout), None)
    return Focus(FocusKind.WORK, checkout) if checkout and len(projects) == 1 else None


def _family(process: Process, depth: int) -> Iterator[Process]:
    yield process
    for child in process.children() if depth else ():
        yield from _family(child, depth - 1)

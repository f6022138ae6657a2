"""From the active window to a watched checkout and the file that is open in it."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from msgspec.structs import replace

from wherewasi.config.settings import AppSettings
from wherewasi.editors import git_clients
from wherewasi.editors.app_kinds import App, Window, classify, kind_of
from wherewasi.editors.catalog import PROJECT_FAMILIES, Editor, editor_of_window, editor_running_as
from wherewasi.editors.installations import editor_of_process
from wherewasi.editors.jetbrains_projects import projects_at, projects_in
from wherewasi.editors.known_files import KnownFiles, written_at
from wherewasi.editors.processes import Process
from wherewasi.editors.terminals import foreground_job
from wherewasi.editors.titles import Hints, read_title
from wherewasi.editors.unnamed_windows import likeliest_root
from wherewasi.editors.workspace_windows import root_shown, titled_workspace, unwatched_folder
from wherewasi.git.repository import enclosing_root, is_submodule
from wherewasi.model.focus import Focus, FocusKind
from wherewasi.model.places import Checkout
from wherewasi.system.guarded_folders import guarded_folder_around
from wherewasi.system.paths import real_path, relative_name

_REMEMBERED_WINDOWS = 100
_ELSEWHERE = Focus(FocusKind.ELSEWHERE)
_UNKNOWN = Focus(FocusKind.UNKNOWN)
_NEVER_EDITORS = (App.TERMINAL, App.GIT_CLIENT, App.CALL, App.UNREADABLE)
_AGENTS_WINDOW = re.compile(r"(\w+ )?Agents|Agent Manager")


class Locator:
    """Not safe to share between threads."""

    def __init__(self) -> None:
        self._checkouts: dict[Path, Checkout] = {}
        self._files: dict[Path, KnownFiles] = {}
        self._last_root: dict[int, Path] = {}
        self._previous_root: Path | None = None

    def set_checkouts(self, checkouts: Iterable[Checkout]) -> None:
        self._checkouts = {checkout.path: checkout for checkout in checkouts}
        self._files = {root: self._files.get(root) or KnownFiles(root) for root in self._checkouts}

    @property
    def checkouts(self) -> list[Checkout]:
        return list(self._checkouts.values())

    def locate(self, window: Window, apps: AppSettings) -> Focus:
        app = classify(window, apps)
        process = Process.find(window.pid) if window.pid else None
        editor = None if app in _NEVER_EDITORS else _editor_of(window, process)
        app = kind_of(editor) if editor else app
        if app is App.TERMINAL:
            focus = replace(self._in_terminal(window), in_terminal=True)
        elif app is App.GIT_CLIENT:
            focus = self._in_git_client(window)
        elif app in (App.PROJECT_EDITOR, App.FILE_EDITOR):
            focus = self._in_editor(window, app, editor, process)
            self._remember(window, focus)
            if editor:
                focus = replace(focus, editor=editor.name, pid=window.pid, program=editor.program)
        else:
            focus = {App.CALL: Focus(FocusKind.CALL), App.UNREADABLE: _UNKNOWN}.get(app, _ELSEWHERE)
        if focus.whereabouts is not FocusKind.UNKNOWN:
            self._previous_root = focus.checkout.path if focus.checkout else None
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
            running = editor_of_process(job)
            program = running.program if running and running.name == editor.name else None
            return replace(
                focus, editor=editor.name, pid=job.pid, program=program, file_given_at=job.started_at
            )
        return here

    def _in_git_client(self, window: Window) -> Focus:
        if folder := git_clients.titled_folder(window.title):
            return replace(self.at_path(folder), file=None)
        named = [it for root, it in self._checkouts.items() if git_clients.names(window.title, root.name)]
        if len(named) == 1:
            return Focus(FocusKind.WORK, named[0])
        # A title that cannot tell leaves the user where they came from.
        came_from = self._checkouts.get(self._previous_root) if self._previous_root else None
        if came_from and (came_from in named or not git_clients.names_a_repository(window.title)):
            return Focus(FocusKind.WORK, came_from)
        return _ELSEWHERE

    def _in_editor(self, window: Window, app: App, editor: Editor | None, process: Process | None) -> Focus:
        hints = read_title(window.title, editor.label if editor else "")
        if hints.remote:
            return _ELSEWHERE
        last = self._checkouts.get(self._last_root.get(window.id, Path()))
        last_root = last.path if last else None
        if path := _titled_path(hints, process if app is App.FILE_EDITOR else None):
            focus = self.at_path(path)
            if focus.checkout and not focus.file:
                return replace(focus, file=self._file_in(focus.checkout, hints))
            is_the_project = path.is_dir() or any(folder.name in hints.names for folder in path.parents)
            if focus.checkout or app is App.FILE_EDITOR or (focus.unwatched_root and is_the_project):
                return focus
        if editor and (workspace := titled_workspace(editor, hints, is_folder=False)):
            return self._at_root(root_shown(workspace, hints, self._files, last_root), hints)
        if editor and (folder := unwatched_folder(editor, process, hints, self._files)):
            return self.at_path(folder)
        candidates = self._by_project_name(hints, app, editor) or self._by_file_name(hints, app)
        if candidates:
            checkout = max(candidates, key=lambda each: self._likelihood(each, hints, process, last))
            return self._at_root(checkout.path, hints)
        if app is App.FILE_EDITOR and window.title:
            # A scratch buffer or a help page, in a window that was on a watched checkout a moment ago.
            return Focus(FocusKind.WORK, last) if last else _ELSEWHERE
        return self._at_root(self._by_other_evidence(hints, editor, process, last_root), hints)

    def _by_other_evidence(
        self, hints: Hints, editor: Editor | None, process: Process | None, last: Path | None
    ) -> Path | None:
        """Place a window whose title fits no checkout, unless it names some other project."""
        if editor and editor.family == "jetbrains" and hints.parts:
            named = [root for root in self._files for it in projects_in(root) if it.name in hints.names]
            if len(hints.parts) > 1:  # many a project has a part of that name, so the file must be there too
                named = [it for it in named if it == last or any(map(self._files[it].ending_in, hints.names))]
            return named[0] if len(set(named)) == 1 else None
        if any(part.endswith("]") for part in hints.parts):  # that is how a remote window is marked
            return None
        if editor and (workspace := titled_workspace(editor, hints, is_folder=True)):
            return root_shown(workspace, hints, self._files, last)
        if len(hints.parts) > 1:
            return None
        if not hints.parts or _AGENTS_WINDOW.fullmatch(hints.parts[0]):
            return likeliest_root(editor, process, self._files, last)
        # The title is only a file's name.
        saved = [root for root, files in self._files.items() if files.has_just_saved(hints.names)]
        if last and any(map(self._files[last].ending_in, hints.names)):
            return last
        return saved[0] if len(saved) == 1 else None

    def _at_root(self, root: Path | None, hints: Hints) -> Focus:
        if root is None:
            return _ELSEWHERE
        checkout = self._checkouts[root]
        return Focus(FocusKind.WORK, checkout, self._file_in(checkout, hints))

    def at_path(self, path: Path) -> Focus:
        guarded = guarded_folder_around(path)
        if guarded and not any(root.is_relative_to(guarded) for root in self._checkouts):
            return _ELSEWHERE  # looking there would have macOS ask the user, who has watched nothing in it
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

    def _by_project_name(self, hints: Hints, app: App, editor: Editor | None) -> list[Checkout]:
        """Most editors name the folder. IDEs may name a project or a solution in it, in any case."""
        if app is App.FILE_EDITOR or (editor and editor.family != "jetbrains"):
            return [each for root, each in self._checkouts.items() if root.name in hints.names]
        titled = {name.casefold() for name in hints.names}
        return [
            checkout
            for root, checkout in self._checkouts.items()
            if any(name.casefold() in titled for name in self._project_names(root, editor))
        ]

    def _project_names(self, root: Path, editor: Editor | None) -> list[str]:
        solutions = self._files[root].solutions() if editor is None or editor.name == "rider" else []
        return [root.name, *(project.name for project in projects_at(root)), *solutions]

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


def _editor_of(window: Window, process: Process | None) -> Editor | None:
    """Go by the program, and by the window's class only if that tells nothing, as in a Flatpak."""
    running = editor_of_process(process) if process else None
    listed = editor_of_window(window.classes)
    # One program may be several editors, as Vim and gVim are.
    if running and (running.family in PROJECT_FAMILIES or (listed and listed.name == running.name)):
        return running
    return listed


def _titled_path(hints: Hints, process: Process | None) -> Path | None:
    """A file in a titled folder, a titled path, or a file of the titled name that the editor was given."""
    joined = [folder / name for folder in hints.paths for name in hints.names]
    given = [path for path in _named_files(process) if path.name in hints.names] if process else []
    return next(filter(os.path.exists, [*joined, *hints.paths, *given]), None)


def _named_files(process: Process) -> list[Path]:
    folder = process.folder or Path("/")
    named = [folder / each for each in process.arguments if each and not each.startswith(("-", "+"))]
    return list(filter(os.path.exists, named))

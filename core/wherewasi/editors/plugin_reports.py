"""What a plugin says of its window: checking it, and finding the checkouts it speaks of."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.editors.catalog import editor_named
from wherewasi.editors.installations import editor_at
from wherewasi.editors.positions import EditorPosition, cursors_in, line_or_column
from wherewasi.editors.remote_folders import Folder, local_folder
from wherewasi.editors.window_to_checkout import Locator
from wherewasi.model import limits
from wherewasi.model.cursors import Cursor
from wherewasi.model.errors import InvalidError
from wherewasi.model.focus import Focus, FocusKind
from wherewasi.model.text import one_line, shorten
from wherewasi.system.paths import real_path, relative_name

_LONGEST_TEXT = 4096
_LONGEST_LABEL = 80
_MOST_FOLDERS = 20
_MOST_FILES = 2 * limits.OPEN_FILES
_MOST_IDLE_SECONDS = 10**9


class Report(Struct, frozen=True):
    window: str
    """An id that the plugin made up."""
    editor: str
    focused: bool
    sure: bool
    """False where the focus is only guessed from typing, as in a terminal that does not tell of it."""
    idle: float
    """Seconds since the last input."""
    folders: tuple[Folder, ...]
    files: tuple[EditorPosition, ...]
    remote: str | None = None
    """VS Code's name for the other machine, if the paths are that machine's."""
    program: str | None = None
    """The path that VS Code runs from, which tells a fork from the original."""


class ReportedCheckout(Struct, frozen=True):
    """A report, in terms of this machine's checkouts."""

    focus: Focus
    cursors: Mapping[Path, tuple[Cursor, ...]]
    """By the root of each watched checkout that the window is on."""
    mapped: Mapping[Path, str]
    """A remote window's folders, by their local counterparts."""
    unfollowed: str | None = None
    """A remote window that has no local clone."""

    def path_for(self, root: Path, relative: str) -> str | None:
        """As the window would name a local file."""
        file = root / relative
        named = (
            f"{to}/{relative_name(file, at)}" for at, to in self.mapped.items() if file.is_relative_to(at)
        )
        return next(named, None) if self.mapped else str(file)


def read_report(request: Mapping[str, Any]) -> Report:
    editor, idle = _text(request, "editor"), request.get("idle", 0)
    if editor_named(editor) is None:
        raise _invalid("editor")
    if type(idle) not in (int, float) or not 0 <= idle <= _MOST_IDLE_SECONDS:
        raise _invalid("idle")
    folders = [
        Folder(_path(each), _text(each, "origin") if each.get("origin") else None)
        for each in _objects(request, "folders")[:_MOST_FOLDERS]
    ]
    files = [
        EditorPosition(
            _path(each),
            line_or_column(each.get("line")),
            line_or_column(each.get("column")),
            each.get("unsaved") is True,
        )
        for each in _objects(request, "files")[:_MOST_FILES]
    ]
    remote = _text(request, "remote") if request.get("remote") else None
    focused, sure = request.get("focused") is True, request.get("sure") is True
    program = _text(request, "program") if request.get("program") else None
    window = _text(request, "window")
    return Report(window, editor, focused, sure, idle, tuple(folders), tuple(files), remote, program)


def sight(report: Report, locator: Locator) -> ReportedCheckout:
    """Reads the disk, so it is not for the GUI thread."""
    folders, files = [Path(folder.path) for folder in report.folders], list(report.files)
    mapped: dict[Path, str] = {}
    if report.remote:
        found = ((local_folder(report.remote, each, locator.checkouts), each) for each in report.folders)
        mapped = {local: folder.path.rstrip("/") for local, folder in found if local}
        folders = list(mapped)
        files = [
            position._replace(path=f"{local}{position.path.removeprefix(remote)}")
            for position in files
            for local, remote in mapped.items()
            if position.path.startswith(f"{remote}/")
        ]
    else:
        files = [_by_real_folder(position, folders) for position in files]
    # The file in front decides, unless it is outside every repository, as a library's source is.
    seen = [locator.at_path(path) for path in (*(Path(position.path) for position in files[:1]), *folders)]
    focus = next((each for each in seen if each.checkout or each.unwatched_root), Focus(FocusKind.ELSEWHERE))
    cursors = {root: cursors_in(root, files) for root in {it.checkout.path for it in seen if it.checkout}}
    unfollowed = None
    if report.remote and report.folders and not mapped:
        name = f"{Path(report.folders[0].path).name} ({report.remote.partition('+')[0]})"
        unfollowed = shorten(one_line(name), _LONGEST_LABEL)
    focus = replace(focus, editor=report.editor)
    if report.program and Path(report.program).is_absolute() and (running := editor_at(Path(report.program))):
        focus = replace(focus, editor=running.name, program=running.program)
    return ReportedCheckout(focus, cursors, mapped, unfollowed)


def _by_real_folder(position: EditorPosition, folders: list[Path]) -> EditorPosition:
    """Follow the link through which a window's folder was opened, wherever that link stands."""
    file = Path(position.path)
    folder = next(filter(file.is_relative_to, folders), None)
    return position._replace(path=str(real_path(folder) / file.relative_to(folder))) if folder else position


def _objects(request: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    found = request.get(key) or []  # Lua cannot tell an empty list from an empty object
    if not isinstance(found, list) or not all(isinstance(each, dict) for each in found):
        raise _invalid(key)
    return found


def _path(described: Mapping[str, Any]) -> str:
    # A remote window's are another system's.
    if not ((path := _text(described, "path")).startswith("/") or Path(path).is_absolute()):
        raise _invalid("path")
    return path


def _text(described: Mapping[str, Any], key: str) -> str:
    text = described.get(key)
    if not isinstance(text, str) or not 0 < len(text) <= _LONGEST_TEXT or "\0" in text:
        raise _invalid(key)
    return text


def _invalid(key: str) -> InvalidError:
    return InvalidError(
        f"An editor's plugin sent a report whose “{key}” cannot be used.",
        "Run `wherewasi setup vscode` or `wherewasi setup neovim` again, and restart the editor.",
    )

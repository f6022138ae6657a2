"""Answers the editors' plugins, and the commands that ask about editors."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec.structs import astuple

from wherewasi.editors.catalog import editor_label
from wherewasi.editors.plugin_reports import read_report
from wherewasi.model.errors import InvalidError
from wherewasi.model.health_checks import Check
from wherewasi.system import tray_client
from wherewasi.system.paths import stays_inside
from wherewasi_desktop.attention.editor_focus import FocusTracker
from wherewasi_desktop.runtime.single_instance import Reply

Message = dict[str, Any]


class EditorRequests:
    def __init__(self, focus_tracker: FocusTracker) -> None:
        self._focus_tracker, self._plugins = focus_tracker, focus_tracker.plugins
        self._refused: InvalidError | None = None

    @property
    def checks(self) -> list[Check]:
        running = self._plugins.running
        labels = sorted({editor_label(each.editor) for each in running})
        checks = [Check("editor plugins", True, f"Reporting from {', '.join(labels)}.")] if labels else []
        if self._refused:
            checks.append(Check("editor plugins", False, f"{self._refused.message} {self._refused.hint}"))
        for name in sorted({it.located.unfollowed for it in running if it.located and it.located.unfollowed}):
            remedy = "Clone it on this machine, and run `wherewasi watch` there."
            checks.append(
                Check("remote window", False, f"{name} is not followed: it has no watched clone. {remedy}")
            )
        return checks

    def answer(self, request: Message, reply: Reply) -> None:
        actions: dict[str, Callable[[Message], Message]] = {
            tray_client.FOLDER: self._folder,
            tray_client.VIEW: self._view,
            tray_client.OPEN: self._open,
            tray_client.RAISE: self._raise,
            tray_client.WINDOW_AT: self._window_at,
            tray_client.RAISE_WINDOW: self._raise_window,
        }
        action = str(request.get("action"))
        try:
            if action == tray_client.REPORT:
                self._plugins.hear(read_report(request), reply)
            elif action in actions:
                reply(actions[action](request))
            else:
                raise _malformed("action")
        except InvalidError as error:
            self._refused = error if action == tray_client.REPORT else self._refused
            reply({"error": {"code": error.code, "message": error.message, "hint": error.hint}})

    def _folder(self, request: Message) -> Message:
        """Answer with the repository that a window's capture and resume commands mean."""
        plugin = self._plugins.named(request.get("window"))
        focus = plugin.located.focus if plugin and plugin.located else None
        root = focus and (focus.checkout.path if focus.checkout else focus.unwatched_root)
        return {"folder": str(root) if root else None}

    def _view(self, request: Message) -> Message:
        view = self._focus_tracker.view_of(_root(request))
        files = [astuple(cursor) for cursor in view.reported.files] if view.reported else None
        return {
            "editor": view.editor,
            "pid": view.pid,
            "files": files,
            "reads": list(map(astuple, view.reads)),
        }

    def _open(self, request: Message) -> Message:
        root, wanted = _root(request), request.get("files")
        if not isinstance(wanted, list) or not all(map(_is_cursor, wanted)):
            raise _malformed("files")
        for plugin in self._plugins.on(root, request.get("editor")):
            if plugin.is_gone or plugin.located is None:
                continue
            paths = [(plugin.located.path_for(root, path), line, column) for path, line, column in wanted]
            if files := [
                {"path": path, "line": line, "column": column} for path, line, column in paths if path
            ]:
                self._plugins.order(plugin, {"open": files})
                return {"sent": True}
        return {"sent": False}

    def _raise(self, request: Message) -> Message:
        if window := self._focus_tracker.window_of(_root(request), request.get("editor")):
            self._focus_tracker.raise_window(window)
        return {"raised": bool(window)}

    def _window_at(self, request: Message) -> Message:
        if not isinstance(moment := request.get("at"), float):
            raise _malformed("at")
        if (window := self._focus_tracker.window_at(moment)) is None:
            return {}
        return {
            "window": window.id,
            "pid": window.pid,
            "is_terminal": self._focus_tracker.is_terminal(window),
        }

    def _raise_window(self, request: Message) -> Message:
        if not isinstance(window := request.get("window"), int):
            raise _malformed("window")
        self._focus_tracker.raise_window(window)
        return {"raised": True}


def _root(request: Message) -> Path:
    if not isinstance(root := request.get("root"), str):
        raise _malformed("root")
    return Path(root)


def _is_cursor(value: object) -> bool:
    match value:
        case [str(path), int() | None, int() | None]:
            return stays_inside(path)
    return False


def _malformed(key: str) -> InvalidError:
    return InvalidError(
        f"The request's “{key}” cannot be used.", "Restart the tray, which may be of another version."
    )

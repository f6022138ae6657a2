"""sway, over its IPC socket. Rules and keys are set at run time, and again after each reload drops them."""

import json
import os
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRect

from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import WINDOW_CLASS, Actions, StatusChanges
from wherewasi_desktop.platforms.wayland import find_sockets, keys, sway_config
from wherewasi_desktop.platforms.wayland import sway_ipc as ipc
from wherewasi_desktop.platforms.wayland.tiling import TITLE_PATTERN, Placement, TilingCompositor

_MODIFIERS = {"Ctrl": "Ctrl", "Alt": "Mod1", "Shift": "Shift", "Super": "Mod4"}
_OURS = f'[app_id="^{WINDOW_CLASS}$" title="{TITLE_PATTERN}"]'
# Unseen until it is placed, or it would flash in the middle of the screen.
_RULES = (
    f"no_focus {_OURS}",
    f'for_window [app_id="^{WINDOW_CLASS}$"] floating enable',
    f'for_window {_OURS} "sticky enable, border none, opacity 0"',
)


class Sway(TilingCompositor):
    name = find_sockets.SWAY

    def __init__(self, changes: StatusChanges) -> None:
        super().__init__(changes, find_sockets.sway_socket)
        self._was_fullscreen: int | None = None

    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        self._unbind()
        self._actions, failures = actions, self._claim(actions)
        file = (self._ask(ipc.VERSION) or {}).get("loaded_config_file_name") or ""
        taken = sway_config.bound_keys((self._ask(ipc.CONFIG) or {}).get("config", ""), Path(file))
        for hotkey in [each for each in actions if each not in failures]:
            combination = "+".join(keys.words_for(hotkey, _MODIFIERS))
            if sway_config.keys_named(combination) in taken:
                failures[hotkey] = "is bound in your sway config"
            elif self._run(f"bindsym --no-repeat {combination} {_command_for(combination)}"):
                self._bound[combination] = hotkey
                # Also by the key's place, for while a layout with other letters is in use.
                self._run(f"bindsym --no-repeat --to-code {combination} {_command_for(combination)}")
            else:
                failures[hotkey] = "was refused by sway"
        return failures

    def work_area(self) -> QRect | None:
        boxes = [each["rect"] for each in self._ask(ipc.WORKSPACES) or () if each["focused"]]
        return next((QRect(it["x"], it["y"], it["width"], it["height"]) for it in boxes), None)

    def place(self, placement: Placement) -> None:
        """With its size, since sway keeps the middle in place when a window resizes itself."""
        at, size = placement.top_left, placement.size
        self._run(
            f"[con_id={placement.window_id}] resize set {size.width()} px {size.height()} px, "
            f"move absolute position {at.x()} {at.y()}, opacity 1"
        )

    def activate(self, title: str) -> None:
        for node in ipc.nodes_under(self._ask(ipc.TREE) or {}):
            if node.get("pid") == os.getpid() and node["name"] == title:
                self.raise_foreign(node["id"])

    def raise_foreign(self, window_id: int) -> None:
        self._run(f"[con_id={window_id}] focus")

    def _ask(self, kind: int, text: str = "") -> Any:
        return ipc.ask(self._stream.path or find_sockets.sway_socket(), kind, text)

    def _run(self, command: str) -> bool:
        results = self._ask(ipc.COMMAND, command)
        return results is not None and all(each["success"] for each in results)

    def _unbind(self) -> None:
        while self._bound:
            combination = self._bound.popitem()[0]
            for how in ("--to-code ", ""):
                self._run(f"unbindsym --no-repeat {how}{combination}")

    def _begin(self) -> None:
        self._stream.send(ipc.message(ipc.SUBSCRIBE, json.dumps(["window", "workspace", "binding"])))
        self._take_up()

    def _take_up(self) -> None:
        self._bound.clear()  # they are gone, and the keys may be the user's own by now
        self.has_rules = all(map(self._run, _RULES))
        self._read_focus()
        self._set_connected(True)

    def _read(self) -> None:
        for kind, event in ipc.take_messages(self._stream.unread):
            if kind == ipc.WINDOW_EVENT:
                self._window_changed(event["change"], event["container"])
            elif kind == ipc.WORKSPACE_EVENT and event["change"] == "reload":
                self._take_up()
            elif kind == ipc.WORKSPACE_EVENT and event["change"] == "focus":
                self._workspace_changed()
                self._read_focus()
            elif kind == ipc.BINDING_EVENT:
                for combination, hotkey in tuple(self._bound.items()):
                    if event["binding"]["command"] == _command_for(combination):
                        self._actions[hotkey]()

    def _window_changed(self, change: str, window: dict[str, Any]) -> None:
        if change in ("new", "title") and not self._is_placed(window["id"]):
            if window.get("pid") == os.getpid() and self._reported and self.covers_screen:
                self._was_fullscreen = self._reported.id
            self._opened(window["id"], window["name"], window.get("pid"))
        if change == "close":
            self._read_focus()
            self._restore_fullscreen()
        elif window["focused"]:
            self._focused(window)

    def _restore_fullscreen(self) -> None:
        """sway ends it to give one of ours the focus."""
        if self._was_fullscreen and not any(each.takes_keyboard for each in self.placements.values()):
            if self._reported and self._reported.id == self._was_fullscreen:
                self._run(f"[con_id={self._was_fullscreen}] fullscreen enable")
            self._was_fullscreen = None

    def _is_placed(self, window_id: int) -> bool:
        return any(each.window_id == window_id for each in self.placements.values())

    def _read_focus(self) -> None:
        """For when the focus may have gone to an empty workspace, which raises no window's event."""
        nodes = ipc.nodes_under(self._ask(ipc.TREE) or {})
        if (focused := next((node for node in nodes if node.get("focused")), None)) and "pid" in focused:
            self._focused(focused)
        else:
            self._report_nothing()

    def _focused(self, window: dict[str, Any]) -> None:
        if "pid" not in window or self._hands_back(window["id"]):
            return
        if not self._reports_owner(window["id"], window["pid"], window["type"] == "floating_con"):
            x11 = window.get("window_properties", {})
            classes = (window.get("app_id"), x11.get("instance"), x11.get("class"))
            self._report(window["id"], classes, window["name"], window["pid"], window["fullscreen_mode"])


def _command_for(combination: str) -> str:
    return f"nop {WINDOW_CLASS} {os.getpid()} {combination}"

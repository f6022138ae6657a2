"""Hyprland, over its two sockets. Rules and keys are set at run time, and again after each reload."""

import json
import os
from contextlib import suppress
from typing import Any

from PySide6.QtCore import QMargins, QRect, QSize, QTimer

from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import WINDOW_CLASS, Actions, StatusChanges
from wherewasi_desktop.platforms.wayland import find_sockets, keys
from wherewasi_desktop.platforms.wayland.hyprland_dialects import Keywords, dialect_of
from wherewasi_desktop.platforms.wayland.tiling import Placement, TilingCompositor

_MASKS = {"Shift": 1, "Ctrl": 4, "Alt": 8, "Super": 64}
_FULLSCREEN = 2
# The events carry no process id, so each is only a cue to ask.
_CUES = ("activewindow", "activewindowv2", "fullscreen", "closewindow")


class Hyprland(TilingCompositor):
    name = find_sockets.HYPRLAND

    def __init__(self, changes: StatusChanges) -> None:
        super().__init__(changes, find_sockets.hyprland_socket)
        self._dialect: Keywords | None = None
        self._looking = QTimer(singleShot=True, interval=0)
        self._looking.timeout.connect(self._read_focus)

    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        self._unbind()
        self._actions, failures, existing = actions, self._claim(actions), self._read_json("binds") or ()
        for number, hotkey in enumerate([each for each in actions if each not in failures]):
            holders = {each.get("description") for each in existing if _is_for(each, hotkey)}
            event = f"{WINDOW_CLASS}-{os.getpid()}-{number}"
            if holders - {WINDOW_CLASS}:
                failures[hotkey] = "is bound in your Hyprland config"
                continue
            if holders:  # left by a tray that was killed
                self._run(self._speech.unbind(hotkey))
            if self._run(self._speech.bind(hotkey, event)):
                self._bound[event] = hotkey
            else:
                failures[hotkey] = "was refused by Hyprland"
        return failures

    def work_area(self) -> QRect | None:
        return next((_work_area(each) for each in self._read_json("monitors") or () if each["focused"]), None)

    def place(self, placement: Placement) -> None:
        if placement.window_id is not None:
            self._run(self._speech.move(placement.window_id, placement.top_left))

    def activate(self, title: str) -> None:
        for window in self._read_json("clients") or ():
            if window["pid"] == os.getpid() and window["title"] == title:
                self.raise_foreign(int(window["address"], 16))

    def raise_foreign(self, window_id: int) -> None:
        self._run(self._speech.focus(window_id))

    def hand_back(self, window_id: int) -> None:
        """Focus a window and leave the pointer, which Hyprland would move in the middle of a click."""
        option = self._read_json("getoption cursor:no_warps") or {}
        if option.get("bool", option.get("int", True)):  # it was once a number
            self.raise_foreign(window_id)
            return
        speech = self._speech
        steps = (speech.hold_pointer(True), speech.focus(window_id), speech.hold_pointer(False))
        # One request, so that the user's setting is back even if the tray is killed.
        self._ask(f"[[BATCH]]{';'.join(steps)}")

    def close(self) -> None:
        self._looking.stop()
        super().close()

    @property
    def _speech(self) -> Keywords:
        self._dialect = self._dialect or dialect_of(self._ask)
        return self._dialect

    def _ask(self, request: str) -> str:
        """A connection for each, since Hyprland stands still while one is open."""
        if events := self._stream.path or find_sockets.hyprland_socket():
            with (
                suppress(OSError),
                find_sockets.connect(events.with_name(find_sockets.HYPRLAND_REQUESTS)) as connection,
            ):
                connection.sendall(request.encode())
                return b"".join(iter(lambda: connection.recv(65536), b"")).decode(errors="replace").strip()
        return ""

    def _run(self, request: str) -> bool:
        return self._ask(request) == "ok"

    def _read_json(self, subject: str) -> Any:
        with suppress(ValueError):
            return json.loads(self._ask(f"j/{subject}"), strict=False)
        return None

    def _unbind(self) -> None:
        while self._bound:
            self._run(self._speech.unbind(self._bound.popitem()[1]))

    def _begin(self) -> None:
        self._dialect, self._bound = None, {}
        self.has_rules = all(map(self._run, self._speech.rules()))
        self._read_focus()
        self._set_connected(True)

    def _read(self) -> None:
        *lines, self._stream.unread = self._stream.unread.split(b"\n")
        for line in lines:
            name, _, data = line.decode(errors="replace").partition(">>")
            if name in _CUES:
                self._looking.start()
            elif name in ("workspace", "focusedmon"):
                self._workspace_changed()
                self._looking.start()
            elif name == "configreloaded":
                self._begin()
            elif name == "custom" and data in self._bound:
                self._actions[self._bound[data]]()
            elif name == "openwindow" and f",{WINDOW_CLASS}," in data:
                self._find_own(data.partition(",")[0])

    def _find_own(self, address: str) -> None:
        for window in self._read_json("clients") or ():
            if window["address"].removeprefix("0x") == address:
                self._opened(int(address, 16), window["title"], window["pid"])

    def _read_focus(self) -> None:
        if not (window := self._read_json("activewindow")):
            self._report_nothing()
        elif not (
            self._hands_back(window_id := int(window["address"], 16))
            or self._reports_owner(window_id, window["pid"], bool(window.get("floating")))
        ):
            # It was once a boolean. As a number, 1 only means maximised.
            is_full = window["fullscreen"] is True or window["fullscreen"] & _FULLSCREEN
            self._report(window_id, [window["class"]], window["title"], window["pid"], is_full)


def _is_for(binding: dict[str, Any], hotkey: Hotkey) -> bool:
    mask = sum(_MASKS[name] for name in hotkey.modifiers)
    is_same = binding["modmask"] == mask and binding["key"].lower() == keys.symbol_of(hotkey).lower()
    return is_same and not binding["submap"]


def _work_area(monitor: dict[str, Any]) -> QRect:
    """Its position is in the layout's units, but its size in pixels and before any turn."""
    size = QSize(monitor["width"], monitor["height"]) / monitor["scale"]
    size = size.transposed() if monitor["transform"] % 2 else size
    return QRect(monitor["x"], monitor["y"], size.width(), size.height()) - QMargins(*monitor["reserved"])

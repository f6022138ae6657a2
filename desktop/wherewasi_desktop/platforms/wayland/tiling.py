"""Native windows on sway and Hyprland: a rule keeps the keyboard from them, and we place and focus them."""

import os
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout
from PySide6.QtCore import QPoint, QRect, QSize, Qt
from PySide6.QtWidgets import QWidget

from wherewasi.editors.app_kinds import Window
from wherewasi.editors.catalog import editor_of_window
from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import WINDOW_CLASS, Actions, StatusChanges
from wherewasi_desktop.platforms.wayland import find_sockets, keys
from wherewasi_desktop.platforms.wayland.compositor import Compositor
from wherewasi_desktop.platforms.wayland.stream import Stream
from wherewasi_desktop.platforms.window_titles import FLOATING_TITLES
from wherewasi_desktop.platforms.windowing import Windowing

# In the syntax that both read. It avoids the backslash, which each would unquote in its own way.
TITLE_PATTERN = f"^({'|'.join(FLOATING_TITLES).replace('?', '[?]')})$"


@dataclass
class Placement:
    top_left: QPoint = field(default_factory=QPoint)
    size: QSize = field(default_factory=QSize)
    takes_keyboard: bool = False
    window_id: int | None = None
    """Known once the compositor has it."""


class TilingCompositor(Compositor):
    def __init__(self, changes: StatusChanges, find_socket: Callable[[], Path | None]) -> None:
        super().__init__(changes)
        self.placements: dict[str, Placement] = {}
        """Of the floating windows that are showing, by title."""
        self.has_rules = False
        self._last_with_keyboard: int | None = None
        self._bound: dict[str, Hotkey] = {}
        self._actions: Actions = {}
        self._claims: dict[Hotkey, BaseFileLock] = {}
        self._last_foreign: Window | None = None
        self._stream = Stream(find_socket)
        self._stream.opened.connect(self._begin)
        self._stream.received.connect(self._read)
        self._stream.lost.connect(self._lose)

    def follow(self) -> None:
        self._stream.open()

    def close(self) -> None:
        self._unbind()
        self._claim({})
        self._stream.close()
        super().close()

    @property
    def covers_screen(self) -> bool:
        """Whether the window in use is full screen, and so would hide ours."""
        return bool(self._reported and self._reported.fullscreen)

    def work_area(self) -> QRect | None:
        """Of the focused screen, without its bars, which Qt does not know of here."""
        raise NotImplementedError

    def place(self, placement: Placement) -> None:
        raise NotImplementedError

    def hand_back(self, window_id: int) -> None:
        """Give the keyboard back to a window, while the pointer is on the card."""
        self.raise_foreign(window_id)

    def _begin(self) -> None:
        raise NotImplementedError

    def _read(self) -> None:
        raise NotImplementedError

    def _unbind(self) -> None:
        raise NotImplementedError

    def _claim(self, actions: Actions) -> dict[Hotkey, str]:
        """Returns those that another home's tray has, which the compositor would let us take from it."""
        while self._claims:
            self._claims.popitem()[1].release()
        taken = {}
        for hotkey in actions:
            name = "-".join((WINDOW_CLASS, *hotkey.modifiers, keys.symbol_of(hotkey)))
            try:
                (lock := FileLock(find_sockets.runtime_folder() / f"{name}.lock", timeout=0)).acquire()
                self._claims[hotkey] = lock
            except Timeout:
                taken[hotkey] = "is taken by another wherewasi tray"
            except OSError:
                continue
        return taken

    def _reports_owner(self, window_id: int, pid: object, is_floating: bool) -> bool:
        """An editor's Find or Save dialog is still that editor. Only its floating tells that it is one."""
        last = self._last_foreign = self._reported or self._last_foreign
        if not (is_floating and last and last.id != window_id and last.pid == pid):
            return False
        if editor_of_window(last.classes):
            self._report(last.id, last.classes, last.title, last.pid, last.fullscreen)
        return editor_of_window(last.classes) is not None

    def _lose(self) -> None:
        self.has_rules = False
        self._set_connected(False)

    def _opened(self, window_id: int, title: str, pid: object) -> None:
        if pid == os.getpid() and (placement := self.placements.get(title)):
            placement.window_id = window_id
            self.place(placement)
            if placement.takes_keyboard:
                self.raise_foreign(window_id)

    def _hands_back(self, window_id: int) -> bool:
        """The pointer gives the focus to whatever it enters or clicks, and the card must not keep that."""
        is_quiet = any(it.window_id == window_id and not it.takes_keyboard for it in self.placements.values())
        if not is_quiet:
            self._last_with_keyboard = window_id
        elif self._last_with_keyboard is not None:
            self.hand_back(self._last_with_keyboard)
        else:
            self._report_nothing()
        return is_quiet

    def _workspace_changed(self) -> None:
        """On an empty one the card gets the focus, and handing that back would drag the user away."""
        self._last_with_keyboard = None


class TilingWindowing(Windowing):
    can_fade = False

    def __init__(self, compositor: TilingCompositor, fallback: Windowing) -> None:
        """`fallback` shows the quiet windows while the rules are not in force."""
        self._compositor, self._fallback = compositor, fallback
        self._wanted: dict[QWidget, Placement] = {}

    @property
    def has_rules(self) -> bool:
        return self._compositor.has_rules

    def area_in_use(self) -> QRect:
        return self._compositor.work_area() or super().area_in_use()

    def move(self, window: QWidget, top_left: QPoint) -> None:
        placement = self._wanted.setdefault(window, Placement())
        placement.top_left, placement.size = top_left, window.size()
        if placement.window_id is not None:
            self._compositor.place(placement)

    def show_quietly(self, window: QWidget) -> None:
        can_be_seen = self.has_rules and not self._compositor.covers_screen
        if (
            not window.testAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
            if window.isVisible()
            else can_be_seen
        ):
            self._expect(window, takes_keyboard=False)
            window.show()
        else:
            self._fallback.show_quietly(window)

    def show_with_keyboard(self, window: QWidget) -> None:
        if window in self._wanted:
            self._expect(window, takes_keyboard=True)
        if window.isVisible():
            self._compositor.activate(window.windowTitle())
        window.show()

    def hide(self, window: QWidget) -> None:
        placements = self._compositor.placements
        if (placement := self._wanted.pop(window, None)) and placements.get(
            window.windowTitle()
        ) is placement:
            del placements[window.windowTitle()]
        self._fallback.hide(window)

    def raise_foreign(self, window_id: int) -> None:
        self._compositor.raise_foreign(window_id)

    def _expect(self, window: QWidget, takes_keyboard: bool) -> None:
        placement = self._wanted.setdefault(window, Placement())
        placement.takes_keyboard = takes_keyboard
        self._compositor.placements[window.windowTitle()] = placement

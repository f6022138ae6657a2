"""GNOME Shell, through our extension, since Mutter tells no app which window has the focus."""

import os

from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import Actions, StatusChanges
from wherewasi_desktop.platforms.wayland import gnome_extension, keys
from wherewasi_desktop.platforms.wayland.bus import Bus, Interface
from wherewasi_desktop.platforms.wayland.compositor import WITHOUT_FOCUS, Compositor

SHELL = "org.gnome.Shell"
_EXTENSION = Interface("app.wherewasi.Shell", "/app/wherewasi/Shell", "app.wherewasi.Shell")
_MODIFIERS = {"Ctrl": "<Control>", "Alt": "<Alt>", "Shift": "<Shift>", "Super": "<Super>"}


class Gnome(Compositor):
    name = "GNOME Shell"

    def __init__(self, changes: StatusChanges, bus: Bus) -> None:
        super().__init__(changes)
        self._bus = bus
        self._actions: Actions = {}

    def follow(self) -> None:
        self._bus.listen(_EXTENSION, "Focused", self._report_described)
        self._bus.listen(_EXTENSION, "Pressed", self._pressed)
        self._bus.follow(_EXTENSION.owner, self._take_up)
        self._take_up(self._bus.is_running(_EXTENSION.owner))

    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        self._actions = actions
        if (reply := self._bus.call(_EXTENSION, "Bind", "as", [*map(_accelerator, actions)])) is None:
            return dict.fromkeys(actions, "got no answer from GNOME Shell")
        return {hotkey: keys.TAKEN for hotkey in actions if _accelerator(hotkey) in reply[0]}

    def activate(self, title: str) -> None:
        self._bus.ask(_EXTENSION, "Activate", "us", os.getpid(), title)

    def raise_foreign(self, window_id: int) -> None:
        self._bus.ask(_EXTENSION, "Raise", "t", window_id)

    def _trouble(self) -> str:
        if not gnome_extension.is_installed():
            return (
                f"GNOME Shell lacks our extension, {WITHOUT_FOCUS} "
                "Run `wherewasi setup gnome`, then log out and in again."
            )
        return (
            f"Our GNOME Shell extension is not running, {WITHOUT_FOCUS} Turn it on in the Extensions app. "
            "If it is new, or GNOME was upgraded, run `wherewasi setup gnome` and log in again."
        )

    def _take_up(self, is_running: bool) -> None:
        if is_running:
            self._bus.ask(_EXTENSION, "Follow")
        self._set_connected(is_running)

    def _pressed(self, accelerator: str) -> None:
        for hotkey, action in tuple(self._actions.items()):
            if _accelerator(hotkey) == accelerator:
                action()


def _accelerator(hotkey: Hotkey) -> str:
    return "".join(keys.words_for(hotkey, _MODIFIERS))

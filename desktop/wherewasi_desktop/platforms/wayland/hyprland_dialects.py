"""The requests that change Hyprland, in each of the three languages that its config has had."""

import re
from collections.abc import Callable

from PySide6.QtCore import QPoint

from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import WINDOW_CLASS
from wherewasi_desktop.platforms.wayland import keys
from wherewasi_desktop.platforms.wayland.tiling import TITLE_PATTERN

_MODIFIERS = {"Ctrl": "CTRL", "Alt": "ALT", "Shift": "SHIFT", "Super": "SUPER"}
_SWITCHES = ("float", "pin", "no_initial_focus", "no_follow_mouse", "no_shadow", "no_blur")
_FIRST_WITH_MATCH = (0, 53)


class Keywords:
    """From 0.53."""

    def rules(self) -> list[str]:
        effects = ", ".join([*(f"{name} on" for name in _SWITCHES), "border_size 0"])
        return [f"keyword windowrule match:class {WINDOW_CLASS}, match:title {TITLE_PATTERN}, {effects}"]

    def bind(self, hotkey: Hotkey, event: str) -> str:
        return f"keyword bindd {self._keys(hotkey)}, {WINDOW_CLASS}, event, {event}"

    def unbind(self, hotkey: Hotkey) -> str:
        return f"keyword unbind {self._keys(hotkey)}"

    def move(self, window_id: int, to: QPoint) -> str:
        return f"dispatch movewindowpixel exact {to.x()} {to.y()},address:{window_id:#x}"

    def focus(self, window_id: int) -> str:
        return f"dispatch focuswindow address:{window_id:#x}"

    def hold_pointer(self, is_held: bool) -> str:
        return f"keyword cursor:no_warps {str(is_held).lower()}"

    def _keys(self, hotkey: Hotkey) -> str:
        *modifiers, key = keys.words_for(hotkey, _MODIFIERS)
        return f"{' '.join(modifiers)}, {key}"


class OldKeywords(Keywords):
    def rules(self) -> list[str]:
        effects = ("float", "pin", "noinitialfocus", "noborder", "noshadow", "noblur")
        return [
            f"keyword windowrulev2 {each}, class:^{WINDOW_CLASS}$, title:{TITLE_PATTERN}" for each in effects
        ]


class Lua(Keywords):
    def rules(self) -> list[str]:
        match = f'{{ class = "{WINDOW_CLASS}", title = "{TITLE_PATTERN}" }}'
        effects = ", ".join(f"{name} = true" for name in _SWITCHES)
        return [f"eval hl.window_rule({{ match = {match}, {effects}, border_size = 0 }})"]

    def bind(self, hotkey: Hotkey, event: str) -> str:
        flags = f'{{ description = "{WINDOW_CLASS}" }}'
        return f'eval hl.bind("{self._keys(hotkey)}", hl.dsp.event("{event}"), {flags})'

    def unbind(self, hotkey: Hotkey) -> str:
        return f'eval hl.unbind("{self._keys(hotkey)}")'

    def move(self, window_id: int, to: QPoint) -> str:
        fields = f'x = {to.x()}, y = {to.y()}, window = "address:{window_id:#x}"'
        return f"dispatch hl.dsp.window.move({{ {fields} }})"

    def focus(self, window_id: int) -> str:
        return f'dispatch hl.dsp.focus({{ window = "address:{window_id:#x}" }})'

    def hold_pointer(self, is_held: bool) -> str:
        return f"eval hl.config({{ cursor = {{ no_warps = {str(is_held).lower()} }} }})"

    def _keys(self, hotkey: Hotkey) -> str:
        return " + ".join(keys.words_for(hotkey, _MODIFIERS))


def dialect_of(ask: Callable[[str], str]) -> Keywords:
    """It is not found by trial, since Hyprland shows the user a rule that it cannot read."""
    if ask("eval local _") == "ok":
        return Lua()
    version = re.search(r'"(?:version|tag)":\s*"v?(\d+)\.(\d+)', ask("j/version"))
    is_old = version and (int(version[1]), int(version[2])) < _FIRST_WITH_MATCH
    return OldKeywords() if is_old else Keywords()

"""Reading a key combination such as `Ctrl+Alt+W`."""

import re
import sys

from msgspec import Struct

_MODIFIERS = {
    "ctrl": "Ctrl",
    "control": "Ctrl",
    "alt": "Alt",
    "option": "Alt",
    "shift": "Shift",
    "super": "Super",
    "meta": "Super",
    "win": "Super",
    "cmd": "Super",
    "command": "Super",
}
_AS_ON_THE_KEYS = {"darwin": {"Alt": "Option", "Super": "Cmd"}, "win32": {"Super": "Win"}}
_ORDER = ("Ctrl", "Alt", "Shift", "Super")
_NAMED_KEYS = {
    name.lower(): name
    for name in "Space Return Tab Insert Delete Home End PageUp PageDown Up Down Left Right Pause".split()
} | {"enter": "Return"}
_FUNCTION_KEY = re.compile(r"f([1-9]|1\d|2[0-4])")


class Hotkey(Struct, frozen=True):
    modifiers: tuple[str, ...]
    key: str

    def __str__(self) -> str:
        """By this system's names for the keys. `parse` reads those on every system."""
        names = _AS_ON_THE_KEYS.get(sys.platform, {})
        return "+".join((*(names.get(name, name) for name in self.modifiers), self.key))

    @classmethod
    def parse(cls, text: str) -> "Hotkey":
        """Raises ValueError, saying what a combination must be."""
        *names, key = (part.strip().lower() for part in text.split("+"))
        if not all(name in _MODIFIERS for name in names):
            raise ValueError(f'must be like "Ctrl+Alt+W", with the modifiers Ctrl, Alt, Shift or {_super()}')
        held = {_MODIFIERS[name] for name in names}
        stands_alone = key == "pause" or bool(_FUNCTION_KEY.fullmatch(key))
        if not (stands_alone or key in _NAMED_KEYS or (len(key) == 1 and "!" <= key <= "~")):
            raise ValueError('must end in one key, such as W, F9 or Space, as in "Ctrl+Alt+W"')
        if not stands_alone and held <= {"Shift"}:
            raise ValueError(f"must include Ctrl, Alt or {_super()}, or it would swallow ordinary typing")
        return cls(tuple(name for name in _ORDER if name in held), _NAMED_KEYS.get(key, key.upper()))


def _super() -> str:
    return _AS_ON_THE_KEYS.get(sys.platform, {}).get("Super", "Super")

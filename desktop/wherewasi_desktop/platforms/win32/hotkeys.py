"""Global hotkeys on Windows."""

from collections.abc import Callable
from ctypes import c_uint8, create_unicode_buffer

from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import Actions
from wherewasi_desktop.platforms.win32.api import Api, Handle
from wherewasi_desktop.platforms.win32.message_window import MessageWindow

_WM_HOTKEY = 0x312
_MASKS = {"Alt": 1, "Ctrl": 2, "Shift": 4, "Super": 8}
_NO_REPEAT = 0x4000
_TAKEN = 1409
_MODIFIER_KEYS = {"Shift": 0x10, "Ctrl": 0x11, "Alt": 0x12}
_NAMED_KEYS = (
    {"Tab": 0x09, "Return": 0x0D, "Pause": 0x13, "Space": 0x20, "PageUp": 0x21, "PageDown": 0x22, "End": 0x23}
    | {"Home": 0x24, "Left": 0x25, "Up": 0x26, "Right": 0x27, "Down": 0x28, "Insert": 0x2D, "Delete": 0x2E}
    | {f"F{number}": 0x6F + number for number in range(1, 25)}
)
_BREAK = 0x03
_DOWN = 0x80
_KEEP_DEAD_KEYS = 4
_MOST_LAYOUTS = 64


class Win32Hotkeys:
    def __init__(self, api: Api, inbox: MessageWindow) -> None:
        self._api, self._user32, self._inbox = api, api.user32, inbox
        self._bound: dict[int, Callable[[], None]] = {}
        inbox.listeners[_WM_HOTKEY] = self._pressed

    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        self.close()
        outcomes = {hotkey: self._register(hotkey, action) for hotkey, action in actions.items()}
        return {hotkey: reason for hotkey, reason in outcomes.items() if reason}

    def close(self) -> None:
        for number in self._bound:
            self._user32.UnregisterHotKey(self._inbox.handle, number)
        self._bound.clear()

    def _pressed(self, number: int) -> None:
        if action := self._bound.get(number):
            action()

    def _register(self, hotkey: Hotkey, action: Callable[[], None]) -> str | None:
        if (code := self._code_of(hotkey)) is None:
            return "is not on this keyboard layout"
        if self._is_typed_with_altgr(hotkey, code):
            return "types a character with AltGr on one of your keyboard layouts"
        number, mask = len(self._bound) + 1, sum(_MASKS[name] for name in hotkey.modifiers)
        if not self._user32.RegisterHotKey(self._inbox.handle, number, mask | _NO_REPEAT, code):
            if (error := self._api.last_error()) == _TAKEN:
                return "is taken by Windows or another program"
            return f"was refused by Windows (error {error})"
        self._bound[number] = action
        return None

    def _code_of(self, hotkey: Hotkey) -> int | None:
        key = hotkey.key
        if key == "Pause" and "Ctrl" in hotkey.modifiers:  # keyboards send another key for it then
            return _BREAK
        if len(key) > 1:
            return _NAMED_KEYS[key]
        if key.isalnum():  # these codes follow the layout by themselves, and exist on a Cyrillic one too
            return ord(key)
        found = int(self._user32.VkKeyScanW(key))
        return None if found == -1 else found & 0xFF

    def _is_typed_with_altgr(self, hotkey: Hotkey, code: int) -> bool:
        """Windows sends AltGr as Ctrl+Alt, so such a hotkey would swallow a German `@` or a Polish `ś`."""
        if {*hotkey.modifiers} - {"Shift"} != {"Ctrl", "Alt"} or len(hotkey.key) > 1:
            return False
        held, layouts = (c_uint8 * 256)(), (Handle * _MOST_LAYOUTS)()
        for name in hotkey.modifiers:
            held[_MODIFIER_KEYS[name]] = _DOWN
        for layout in layouts[: self._user32.GetKeyboardLayoutList(_MOST_LAYOUTS, layouts)]:
            text = create_unicode_buffer(8)
            length = self._user32.ToUnicodeEx(code, 0, held, text, len(text) - 1, _KEEP_DEAD_KEYS, layout)
            if length < 0 or (length > 0 and text.value >= " "):  # a dead key is below 0
                return True
        return False

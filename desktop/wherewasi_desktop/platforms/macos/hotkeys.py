"""Global hotkeys on macOS."""

from collections.abc import Callable
from ctypes import byref, c_void_p, sizeof

import objc

from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import Actions
from wherewasi_desktop.platforms.c_calls import guarded
from wherewasi_desktop.platforms.macos import carbon, keyboard
from wherewasi_desktop.platforms.macos.carbon import EventType, HotkeyId, four_letters

LAYOUT_CHANGED = "com.apple.Carbon.TISNotifySelectedKeyboardInputSourceChanged"
_OURS = four_letters(b"WWI?")
_PRESSED = EventType(four_letters(b"keyb"), 5)
_WHICH_HOTKEY = (four_letters(b"----"), four_letters(b"hkid"))
_EXCLUSIVELY = 1
_FN = 0x20000
_NOT_HANDLED = -9874
_TAKEN = -9878


class MacHotkeys:
    def __init__(self) -> None:
        self._carbon = carbon.load()
        self._bound: dict[int, tuple[c_void_p, Callable[[], None]]] = {}
        self._handler, self._installed = carbon.Handler(guarded(self._handle, 0)), c_void_p()
        self._target = self._carbon.GetEventDispatcherTarget()

    def bind(self, actions: Actions) -> dict[Hotkey, str]:
        self.close()
        if not actions:
            return {}
        if status := self._carbon.InstallEventHandler(
            self._target, self._handler, 1, byref(_PRESSED), None, byref(self._installed)
        ):
            return dict.fromkeys(actions, _refused(status))
        reserved = self._system_shortcuts()
        outcomes = {hotkey: self._register(hotkey, action, reserved) for hotkey, action in actions.items()}
        return {hotkey: reason for hotkey, reason in outcomes.items() if reason}

    def close(self) -> None:
        for reference, _ in self._bound.values():
            self._carbon.UnregisterEventHotKey(reference)
        self._bound.clear()
        if self._installed:
            self._carbon.RemoveEventHandler(self._installed)
            self._installed = c_void_p()

    def _register(
        self, hotkey: Hotkey, action: Callable[[], None], reserved: set[tuple[int, int]]
    ) -> str | None:
        if (code := keyboard.key_code(self._carbon, hotkey)) is None:
            return "is not on this keyboard layout"
        mask = sum(keyboard.MASKS[name] for name in hotkey.modifiers)
        # Registering one of these succeeds, and then it never fires. Arrows and F keys count as held with Fn.
        if (code, mask) in reserved or (len(hotkey.key) > 1 and (code, mask | _FN) in reserved):
            return "is one of macOS's own shortcuts"
        number, reference = len(self._bound) + 1, c_void_p()
        if status := self._carbon.RegisterEventHotKey(
            code, mask, HotkeyId(_OURS, number), self._target, _EXCLUSIVELY, byref(reference)
        ):
            return "is taken by another program" if status == _TAKEN else _refused(status)
        self._bound[number] = (reference, action)
        return None

    def _system_shortcuts(self) -> set[tuple[int, int]]:
        if self._carbon.CopySymbolicHotKeys(byref(listed := c_void_p())) or not listed:
            return set()
        try:
            return {
                (each.get("kHISymbolicHotKeyCode"), each.get("kHISymbolicHotKeyModifiers"))
                for each in objc.objc_object(c_void_p=listed)
                if each.get("kHISymbolicHotKeyEnabled")
            }
        finally:
            self._carbon.CFRelease(listed)

    def _handle(self, _call: int, event: int, _context: int) -> int:
        which = HotkeyId()
        self._carbon.GetEventParameter(event, *_WHICH_HOTKEY, None, sizeof(which), None, byref(which))
        if which.signature != _OURS or which.number not in self._bound:
            return _NOT_HANDLED
        self._bound[which.number][1]()
        return 0


def _refused(status: int) -> str:
    return f"was refused by macOS (error {status})"

"""The Win32 functions that we call, with their types."""

import ctypes
from ctypes import POINTER, Structure, c_int16, c_int32, c_size_t, c_ssize_t, c_uint32, c_void_p, c_wchar
from ctypes import c_wchar_p as Text
from typing import Any

from wherewasi_desktop.platforms.c_calls import declare

Handle, Bool, Int, Word = c_void_p, c_int32, c_int32, c_uint32
_on_windows: Any = ctypes  # for the names that it has only there


class Rect(Structure):
    _fields_ = (("left", Int), ("top", Int), ("right", Int), ("bottom", Int))


class MonitorInfo(Structure):
    _fields_ = (("size", Word), ("whole", Rect), ("work_area", Rect), ("flags", Word))


class LastInput(Structure):
    _fields_ = (("size", Word), ("tick", Word))


class _MouseInput(Structure):
    _fields_ = (("x", Int), ("y", Int), ("data", Word), ("flags", Word), ("time", Word), ("extra", c_size_t))


class Input(Structure):
    """Its union is as large as its largest member, the mouse's."""

    _fields_ = (("kind", Word), ("mouse", _MouseInput))


class WindowClass(Structure):
    _fields_ = (
        *(("style", Word), ("procedure", c_void_p), ("class_extra", Int), ("window_extra", Int)),
        *(("instance", Handle), ("icon", Handle), ("cursor", Handle), ("background", Handle)),
        *(("menu", Text), ("name", Text)),
    )


_MESSAGE = (c_ssize_t, Handle, Word, c_size_t, c_ssize_t)
_USER32 = {
    "AllowSetForegroundWindow": (Bool, Word),
    "CreateWindowExW": (Handle, Word, Text, Text, Word, Int, Int, Int, Int, Handle, Handle, Handle, c_void_p),
    "DefWindowProcW": _MESSAGE,
    "DestroyWindow": (Bool, Handle),
    "FindWindowExW": (Handle, Handle, Handle, Text, Text),
    "GetAncestor": (Handle, Handle, Word),
    "GetClassNameW": (Int, Handle, POINTER(c_wchar), Int),
    "GetForegroundWindow": (Handle,),
    "GetKeyboardLayoutList": (Int, Int, POINTER(Handle)),
    "GetLastActivePopup": (Handle, Handle),
    "GetLastInputInfo": (Bool, POINTER(LastInput)),
    "GetMonitorInfoW": (Bool, Handle, POINTER(MonitorInfo)),
    "GetPropW": (Handle, Handle, Text),
    "GetWindowLongW": (Int, Handle, Int),
    "GetWindowRect": (Bool, Handle, POINTER(Rect)),
    "GetWindowTextW": (Int, Handle, POINTER(c_wchar), Int),
    "GetWindowThreadProcessId": (Word, Handle, POINTER(Word)),
    "IsIconic": (Bool, Handle),
    "IsWindowVisible": (Bool, Handle),
    "KillTimer": (Bool, Handle, c_size_t),
    "MonitorFromWindow": (Handle, Handle, Word),
    "RegisterClassW": (ctypes.c_uint16, POINTER(WindowClass)),
    "RegisterHotKey": (Bool, Handle, Int, Word, Word),
    "RegisterSuspendResumeNotification": (Handle, Handle, Word),
    "SendInput": (Word, Word, POINTER(Input), Int),
    "SetForegroundWindow": (Bool, Handle),
    "SetPropW": (Bool, Handle, Text, Handle),
    "SetTimer": (c_size_t, Handle, c_size_t, Word, c_void_p),
    "SetWinEventHook": (Handle, Word, Word, Handle, c_void_p, Word, Word, Word),
    "SetWindowLongW": (Int, Handle, Int, Int),
    "SetWindowPos": (Bool, Handle, Handle, Int, Int, Int, Int, Word),
    "ShowWindowAsync": (Bool, Handle, Int),
    "ToUnicodeEx": (Int, Word, Word, POINTER(ctypes.c_uint8), POINTER(c_wchar), Int, Word, Handle),
    "UnhookWinEvent": (Bool, Handle),
    "UnregisterClassW": (Bool, Text, Handle),
    "UnregisterHotKey": (Bool, Handle, Int),
    "UnregisterSuspendResumeNotification": (Bool, Handle),
    "VkKeyScanW": (c_int16, c_wchar),
}
_KERNEL32 = {
    "CloseHandle": (Bool, Handle),
    "GetModuleHandleW": (Handle, Text),
    "GetTickCount": (Word,),
    "OpenProcess": (Handle, Word, Bool, Word),
    "QueryFullProcessImageNameW": (Bool, Handle, Word, POINTER(c_wchar), POINTER(Word)),
}
_WTSAPI32 = {
    "WTSRegisterSessionNotification": (Bool, Handle, Word),
    "WTSUnRegisterSessionNotification": (Bool, Handle),
}
_SHELL32 = {"SetCurrentProcessExplicitAppUserModelID": (Int, Text)}


class Api:
    """Its libraries are its own, so these types do not reach other users of ctypes."""

    def __init__(self) -> None:
        self.user32, self.kernel32 = _load("user32", _USER32), _load("kernel32", _KERNEL32)
        self.wtsapi32, self.shell32 = _load("wtsapi32", _WTSAPI32), _load("shell32", _SHELL32)
        self.WindowProcedure = _on_windows.WINFUNCTYPE(*_MESSAGE)
        self.EventProcedure = _on_windows.WINFUNCTYPE(None, Handle, Word, Handle, Int, Int, Word, Word)

    def last_error(self) -> int:
        return int(_on_windows.get_last_error())


def _load(name: str, signatures: dict[str, Any]) -> Any:
    return declare(_on_windows.WinDLL(name, use_last_error=True), signatures)

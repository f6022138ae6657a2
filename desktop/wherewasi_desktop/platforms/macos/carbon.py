"""The parts of Carbon that hotkeys need. Only it gives them with no permission, and pyobjc lacks it."""

import ctypes
from ctypes import POINTER, Structure, c_int32, c_uint8, c_uint16, c_uint32, c_ulong, c_void_p
from typing import Any

from wherewasi_desktop.platforms.c_calls import declare

_FRAMEWORK = "/System/Library/Frameworks/Carbon.framework/Carbon"


class EventType(Structure):
    _fields_ = (("event_class", c_uint32), ("kind", c_uint32))


class HotkeyId(Structure):
    _fields_ = (("signature", c_uint32), ("number", c_uint32))


Handler = ctypes.CFUNCTYPE(c_int32, c_void_p, c_void_p, c_void_p)
_Status, _Out = c_int32, POINTER(c_void_p)
_SIGNATURES = {
    "GetEventDispatcherTarget": (c_void_p,),
    "InstallEventHandler": (_Status, c_void_p, Handler, c_ulong, POINTER(EventType), c_void_p, _Out),
    "RemoveEventHandler": (_Status, c_void_p),
    "GetEventParameter": (_Status, c_void_p, c_uint32, c_uint32, c_void_p, c_ulong, c_void_p, c_void_p),
    "RegisterEventHotKey": (_Status, c_uint32, c_uint32, HotkeyId, c_void_p, c_uint32, _Out),
    "UnregisterEventHotKey": (_Status, c_void_p),
    "CopySymbolicHotKeys": (_Status, _Out),
    "TISCopyCurrentASCIICapableKeyboardLayoutInputSource": (c_void_p,),
    "TISGetInputSourceProperty": (c_void_p, c_void_p, c_void_p),
    "LMGetKbdType": (c_uint8,),
    "UCKeyTranslate": (
        *(_Status, c_void_p, c_uint16, c_uint16, c_uint32, c_uint32, c_uint32),
        *(POINTER(c_uint32), c_ulong, POINTER(c_ulong), POINTER(c_uint16)),
    ),
    "CFDataGetBytePtr": (c_void_p, c_void_p),
    "CFRelease": (None, c_void_p),
}


def load() -> Any:
    return declare(ctypes.CDLL(_FRAMEWORK), _SIGNATURES)


def four_letters(code: bytes) -> int:
    return int.from_bytes(code, "big")

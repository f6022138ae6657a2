"""Run by Windows Python. It pumps messages, and answers each line, an expression, with its value as JSON."""

import ctypes
import json
import os
import queue
import sys
import threading
from ctypes import wintypes

from msgspec.structs import asdict

from wherewasi.config.settings import HotkeySettings
from wherewasi.model.hotkeys import Hotkey
from wherewasi_desktop.platforms import StatusChanges, win32
from wherewasi_desktop.platforms.win32.api import Api, WindowClass
from wherewasi_desktop.platforms.win32.focus import Win32Focus
from wherewasi_desktop.platforms.win32.foreground import Foreground
from wherewasi_desktop.platforms.win32.hotkeys import Win32Hotkeys
from wherewasi_desktop.platforms.win32.idle_and_lock import Win32Idle, Win32Lock
from wherewasi_desktop.platforms.win32.message_window import MessageWindow

ORDINARY, BARE, _VISIBLE = 0xCF0000, 0x80000000, 0x10000000
win32.prepare()
api, user32 = Api(), ctypes.windll.user32
inbox = MessageWindow(api)
focus, hotkeys, idle = Win32Focus(api, inbox), Win32Hotkeys(api, inbox), Win32Idle(api)
lock, foreground = Win32Lock(api, inbox, StatusChanges()), Foreground(api, lambda: focus.last_used)
seen, heard, pid, defaults = [], [], os.getpid(), HotkeySettings()
_plain = WindowClass(procedure=ctypes.cast(user32.DefWindowProcW, ctypes.c_void_p), name="Plain")
api.user32.RegisterClassW(ctypes.byref(_plain))
lock.start(lambda it: heard.append(f"+{it}"), lambda it: heard.append(f"-{it}"))


def window(title, style=ORDINARY | _VISIBLE, box=(50, 50, 400, 300)):
    return api.user32.CreateWindowExW(0, _plain.name, title, style, *box, None, None, None, None)


def bind(keys):
    return list(hotkeys.bind({Hotkey.parse(keys): lambda: heard.append(keys)}).values())


def pump():
    message = ctypes.byref(wintypes.MSG())
    while user32.PeekMessageW(message, None, 0, 0, 1):
        user32.TranslateMessage(message)
        user32.DispatchMessageW(message)


def _read(lines):
    for line in sys.stdin:
        lines.put(line)
    lines.put("sys.exit()")


threading.Thread(target=_read, args=(_lines := queue.Queue(),), daemon=True).start()
while True:
    pump()
    try:
        _line = _lines.get(timeout=0.01)
    except queue.Empty:
        continue
    print(json.dumps(eval(_line), default=asdict), flush=True)

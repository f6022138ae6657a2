"""Plays the user for `doctor --live` on a macOS or Windows runner. Usage: python live_check.py PROGRAM EDITOR

EDITOR is a command that opens a folder and a file, such as `code`. On X11 it needs xdotool.
"""

import ctypes
import json
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from smoke import User, eventually

# The Windows virtual-key codes of Ctrl+Win+R, Win+D and Enter.
WINDOWS_KEYS = {"card": (0x11, 0x5B, 0x52), "leave": (0x5B, 0x44), "enter": (0x0D,)}
WINDOWS_KEY_UP = 2
MACOS_SCRIPTS = {
    "card": 'tell app "System Events" to keystroke "r" using {control down, option down, command down}',
    "leave": 'tell app "Finder" to activate',
    "enter": 'tell app "System Events" to keystroke return',
}
X11_KEYS = {"card": "ctrl+alt+r", "leave": "super+d", "enter": "Return"}


def do(action):
    if sys.platform == "win32":
        keys = WINDOWS_KEYS[action]
        for key in keys:
            ctypes.windll.user32.keybd_event(key, 0, 0, 0)
        for key in reversed(keys):
            ctypes.windll.user32.keybd_event(key, 0, WINDOWS_KEY_UP, 0)
    elif sys.platform == "darwin":
        subprocess.run(["osascript", "-e", MACOS_SCRIPTS[action]], timeout=30)
    else:
        subprocess.run(["xdotool", "key", X11_KEYS[action]], timeout=30)
    time.sleep(3)


def walk_through(user, editor):
    user.ask("watch")
    with user.starting("tray"):
        eventually(lambda: any(it["name"] == "focus" for it in user.ask("doctor")["checks"]), "the tray runs")
        with user.starting("doctor", "--live", "--json") as doctor:
            time.sleep(3)
            opened = subprocess.Popen([editor, user.repo, user.repo / "cart.py"], env=user.variables)
            time.sleep(15)
            for action in ("leave", "card", "enter"):
                do(action)
            checks = json.load(doctor.stdout)["checks"]
            opened.terminate()
    return checks


if __name__ == "__main__":
    programs = [shutil.which(name) for name in sys.argv[1:]]
    if len(programs) != 2 or None in programs:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory(prefix="live-", ignore_cleanup_errors=True) as scratch:
        results = walk_through(User(str(Path(programs[0]).absolute()), Path(scratch).resolve()), programs[1])
    for check in results:
        print("ok" if check["ok"] else "!!", f"{check['name']}: {check['detail']}")
    sys.exit(not all(check["ok"] for check in results))

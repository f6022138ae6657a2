"""What a bundle's programs run: the command, the tray, or with `-m` one of our child processes."""

import os
import runpy
import sys
from pathlib import Path

from wherewasi.system.own_processes import WINDOWED_PROGRAM

_OWN_PACKAGES = ("wherewasi", "wherewasi_desktop")
_CHANGED_BY_HOOKS = ("PATH", "QT_PLUGIN_PATH", "QML2_IMPORT_PATH", "DYLD_LIBRARY_PATH")


def restore_users_environment():
    """So that git, editors and browsers load their own libraries. Our loader has read its path already."""
    for name in _CHANGED_BY_HOOKS:
        _put(name, sys.users_variables.get(name))
    if sys.platform == "linux":
        _put("LD_LIBRARY_PATH", os.environ.pop("LD_LIBRARY_PATH_ORIG", None))
    # With these, a child of ours would count on the path that has just been taken away.
    for name in [name for name in os.environ if name.startswith("_PYI_")]:
        del os.environ[name]
    if sys.platform == "win32":
        import ctypes

        # Children inherit the folder that the second call clears, but not one that the first adds.
        os.add_dll_directory(sys._MEIPASS)
        ctypes.windll.kernel32.SetDllDirectoryW(None)


def _put(name, value):
    if value is None:
        os.environ.pop(name, None)
    else:
        os.environ[name] = value


def main():
    restore_users_environment()
    module, arguments = "wherewasi", sys.argv[1:]
    if len(arguments) > 1 and arguments[0] == "-m" and arguments[1].partition(".")[0] in _OWN_PACKAGES:
        _, module, *arguments = arguments
    elif not arguments and Path(sys.executable).stem == WINDOWED_PROGRAM:
        arguments = ["tray"]
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__")


main()

"""Imports every module for this system, so that a package which the install lacks is missed at once.

Run it with the Python of a plain install.
"""

import importlib
import sys
import traceback
from pathlib import Path

PACKAGES = ("wherewasi", "wherewasi_desktop", "wherewasi_resources")
# Packages and modules that are for one system.
SYSTEMS = {
    "wherewasi.system.win32": "win32",
    "wherewasi_desktop.runtime.ipc.named_pipe": "win32",
    "wherewasi_desktop.platforms.macos": "darwin",
    "wherewasi_desktop.platforms.win32": "win32",
}
# Importing one of these would run it.
SCRIPTS = ("__main__", "env")


def module_names(package):
    root = Path(importlib.import_module(package).__file__).parent
    for file in sorted(root.rglob("*.py")):
        parts = file.relative_to(root.parent).with_suffix("").parts
        name = ".".join(parts).removesuffix(".__init__")
        if is_for_this_system(name) and parts[-1] not in SCRIPTS:
            yield name


def is_for_this_system(name):
    return all(
        system == sys.platform for part, system in SYSTEMS.items() if f"{name}.".startswith(f"{part}.")
    )


def main():
    names = [name for package in PACKAGES for name in module_names(package)]
    failed = []
    for name in names:
        try:
            importlib.import_module(name)
        except Exception:
            traceback.print_exc()
            failed.append(name)
    if failed:
        sys.exit(f"These modules cannot be imported: {', '.join(failed)}")
    print(f"ok  {len(names)} modules import")


if __name__ == "__main__":
    main()

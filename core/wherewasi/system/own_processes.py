"""The command lines that start wherewasi's own processes."""

import sys
from pathlib import Path

# A bundle's programs. The second, on macOS and Windows, has no console and runs the tray if given nothing.
CONSOLE_PROGRAM = "wherewasi"
WINDOWED_PROGRAM = "wherewasi-tray"


def is_bundled() -> bool:
    return bool(getattr(sys, "frozen", False))


def module_command(module: str, *, windowless: bool = False) -> list[str]:
    """`windowless` is for an entry that a desktop starts, where Windows would otherwise open a console."""
    program = _windowless_program() if windowless else sys.executable
    if is_bundled():
        return [program] if module == "wherewasi" else [program, "-m", module]
    # -P keeps a module in the current folder from being imported in place of ours.
    return [program, "-P", "-m", module]


def _windowless_program() -> str:
    running = Path(sys.executable)
    twin = running.with_stem(WINDOWED_PROGRAM if is_bundled() else "pythonw")
    # macOS gives an app's permissions to its main program, which is the windowed one.
    is_wanted = sys.platform == "win32" or (sys.platform == "darwin" and is_bundled())
    return str(twin) if is_wanted and twin.exists() else sys.executable

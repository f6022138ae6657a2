"""What wherewasi cannot follow on this machine, for the first run and `doctor` to say."""

import os
from collections.abc import Iterable
from pathlib import Path

from wherewasi.model.health_checks import Check
from wherewasi.system import wsl

_INSIDE_WSL = (
    "This is WSL, so the tray sees no Windows program, such as VS Code, and gets no hotkey from one. "
    "Run `wherewasi hooks install` in each repository, and use the commands for notes and cards."
)
_INSIDE_CONTAINER = (
    "This is a dev container, whose journal goes with it when it is rebuilt. "
    "Run wherewasi on your own machine, and watch the folder that the container was opened from."
)
_BESIDE_CONTAINERS = (
    "A dev container is followed if it was opened from a watched folder, and `wherewasi setup vscode` adds "
    "its cursors. One that was cloned into a volume is not, so clone it to a folder."
)
_CONTAINER_VARIABLES = ("REMOTE_CONTAINERS", "CODESPACES")
_CONTAINER_FILES = (".devcontainer", ".devcontainer.json")


def out_of_sight(roots: Iterable[Path]) -> list[Check]:
    """Say what is not followed, and what to do, for someone with these repositories. None is a fault."""
    checks = []
    if names := wsl.distributions():
        limit = f"Repositories in WSL ({', '.join(names)}) are not followed from Windows."
        checks.append(Check("WSL", True, f"{limit} {wsl.REMEDY}"))
    elif os.getenv("WSL_DISTRO_NAME"):
        checks.append(Check("WSL", True, _INSIDE_WSL))
    if any(os.getenv(name) for name in _CONTAINER_VARIABLES):
        checks.append(Check("dev containers", True, _INSIDE_CONTAINER))
    elif any(os.path.lexists(root / name) for root in roots for name in _CONTAINER_FILES):
        checks.append(Check("dev containers", True, _BESIDE_CONTAINERS))
    return checks

"""The Windows Subsystem for Linux, whose repositories a wherewasi on Windows does not follow."""

import re
import sys
from contextlib import suppress
from pathlib import Path

from wherewasi.model.errors import UnavailableError

_SHARE = re.compile(r"\\\\(?:\?\\UNC\\)?wsl(?:\$|\.localhost)\\", re.I)
_DISTRIBUTIONS = r"Software\Microsoft\Windows\CurrentVersion\Lxss"
_ONLY_FOR_CONTAINERS = ("docker-desktop", "podman-", "rancher-desktop")
REMEDY = (
    "Install wherewasi inside the distribution too, and run `wherewasi hooks install` in each repository "
    "there. Its commands then give notes and cards."
)


def refuse_its_folders(folder: Path) -> None:
    """Refuse a distribution's folder: Windows' git misreads its modes, and Windows tells of no change."""
    if sys.platform == "win32" and _SHARE.match(str(folder)):
        raise UnavailableError(f"{folder} is in WSL, which is not followed from Windows.", REMEDY)


def distributions() -> list[str]:
    """Name those that a person works in. It asks the registry, since wsl.exe would start its service."""
    names: list[str] = []
    if sys.platform == "win32":
        import winreg

        try:
            with winreg.OpenKey(winreg.HKEY_CURRENT_USER, _DISTRIBUTIONS) as listed:
                for number in range(winreg.QueryInfoKey(listed)[0]):
                    with suppress(OSError), winreg.OpenKey(listed, winreg.EnumKey(listed, number)) as each:
                        names.append(str(winreg.QueryValueEx(each, "DistributionName")[0]))
        except OSError:
            return []
    return sorted(name for name in names if not name.startswith(_ONLY_FOR_CONTAINERS))

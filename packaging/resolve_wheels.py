"""Checks that every supported system and Python can install wherewasi from wheels, with no compiler.

It checks the pinned versions, which `make run` takes, and the newest, which pipx takes. It installs nothing.
Run it with the Python of the development environment, which has uv.
"""

import subprocess
import sys
import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from packaging.markers import Marker
from packaging.requirements import Requirement
from packaging.utils import parse_wheel_filename

from packaging import tags

ROOT = Path(__file__).parents[1]
CONSTRAINTS = ROOT / "packaging/constraints.txt"
QT = "pyside6-essentials"
# The minor versions of Python 3.
PYTHONS = (11, 12, 13, 14, 15)


@dataclass(frozen=True)
class System:
    name: str
    platforms: list[str]
    """The tags of the wheels that fit it."""
    markers: dict[str, str]
    pythons: tuple[int, ...] = PYTHONS


def linux(machine, glibc):
    platforms = [f"manylinux_2_{minor}_{machine}" for minor in range(5, glibc + 1)]
    markers = _markers("linux", "Linux", machine)
    return System(f"Linux {machine}, glibc 2.{glibc}", [*platforms, f"manylinux2014_{machine}"], markers)


def macos(machine, version, pythons=PYTHONS):
    markers = _markers("darwin", "Darwin", machine, kernel=f"Darwin Kernel Version {version + 9}.6.0")
    platforms = list(tags.mac_platforms((version, 0), machine))
    return System(f"macOS {version} {machine}", platforms, markers, pythons)


def windows(machine, pythons=PYTHONS):
    markers = _markers("win32", "Windows", machine)
    return System(f"Windows {machine}", [f"win_{machine.lower()}"], markers, pythons)


def _markers(sys_platform, system, machine, kernel=""):
    return {
        "os_name": "nt" if sys_platform == "win32" else "posix",
        "sys_platform": sys_platform,
        "platform_system": system,
        "platform_machine": machine,
        "platform_version": kernel,
    }


# The oldest of each kind, since a wheel that fits it fits the later ones. Markers tell macOS 13 from 14.
SYSTEMS = (
    linux("x86_64", glibc=34),
    linux("aarch64", glibc=39),
    macos("x86_64", 14),
    macos("arm64", 14),
    # The last Qt for macOS 13 refuses Python 3.15.
    macos("x86_64", 13, pythons=(11, 12, 13, 14)),
    macos("arm64", 13, pythons=(11, 12, 13, 14)),
    windows("AMD64"),
    # PyYAML has no wheel for 3.11 there.
    windows("ARM64", pythons=(12, 13, 14, 15)),
)


def resolve(constraints):
    """Resolve for all systems at once. Like pip, uv takes the newest version even if it has no wheel."""
    command = [sys.executable, "-m", "uv", "pip", "compile", "--quiet", "--universal", "--constraints", "-"]
    command += ["--python-version", f"3.{PYTHONS[0]}", "--format", "pylock.toml", ROOT / "pyproject.toml"]
    return tomllib.loads(subprocess.check_output(command, input=constraints, text=True))["packages"]


def at_least(packages):
    """Write constraints that keep uv from giving every system the old version that one of them needs."""
    return "\n".join(
        f"{package['name']}>={package['version']}" + (f"; {package['marker']}" if "marker" in package else "")
        for package in packages
    )


def needed(packages, system, minor):
    markers = system.markers | {"python_version": f"3.{minor}", "python_full_version": f"3.{minor}.0"}
    return [each for each in packages if "marker" not in each or Marker(each["marker"]).evaluate(markers)]


def has_wheel(package, system, minor):
    fitting = {
        *tags.cpython_tags((3, minor), [f"cp3{minor}"], system.platforms),
        *tags.compatible_tags((3, minor), f"cp3{minor}", system.platforms),
    }
    names = [wheel.get("name") or wheel["url"].rpartition("/")[2] for wheel in package.get("wheels", [])]
    return any(fitting & parse_wheel_filename(name)[3] for name in names)


@cache
def qt_versions_for(minor):
    """Ask pip, since each Qt names the newest Python that it accepts, and uv ignores such a limit."""
    command = [sys.executable, "-m", "pip", "index", "versions", QT, "--python-version", f"3.{minor}"]
    command += ["--platform", "win_amd64"]
    return subprocess.run(command, capture_output=True, text=True, check=True).stdout.replace(",", "").split()


def faults(system, minor, pinned, newest):
    lines = CONSTRAINTS.read_text("utf-8").splitlines()
    pinned_names = {Requirement(line).name for line in lines if line and not line.startswith("#")}
    for package in needed(pinned, system, minor):
        name, version = package["name"], package["version"]
        if name not in pinned_names:
            yield f"{name} has no line in {CONSTRAINTS.name}"
        if not has_wheel(package, system, minor):
            yield f"the pinned {name} {version} has no wheel"
        if name == QT and minor == system.pythons[-1] and version not in qt_versions_for(minor):
            yield f"the pinned {name} {version} refuses this Python"
    for package in needed(newest, system, minor):
        # With no source archive, pip goes back to an older wheel, such as the pinned one.
        if "sdist" in package and not has_wheel(package, system, minor):
            yield f"the newest {package['name']}, {package['version']}, has no wheel"


def main():
    pinned = resolve(CONSTRAINTS.read_text("utf-8"))
    newest = resolve(at_least(pinned))
    cases = [(system, minor) for system in SYSTEMS for minor in system.pythons]
    report = [
        f"{system.name}, Python 3.{minor}: {fault}."
        for system, minor in cases
        for fault in faults(system, minor, pinned, newest)
    ]
    if report:
        sys.exit("\n".join(report))
    print(f"ok  wheels for {len(cases)} pairs of a system and a Python")


if __name__ == "__main__":
    main()

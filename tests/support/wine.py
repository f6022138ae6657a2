"""Windows Python under wine, with our source: the `wine` fixture.

`packaging/windows-python.sh DIR` installs that Python, and WHEREWASI_TEST_WINDOWS_PYTHON names DIR.
Its git is `wine_git.py`, unless WHEREWASI_TEST_WINDOWS_GIT names a folder with a real `git.exe`.
"""

import io
import json
import os
import shutil
import subprocess
import tempfile
import textwrap
import zipfile
from dataclasses import dataclass, replace
from importlib.metadata import distribution
from pathlib import Path

import pytest

from tests.support.desktop import require

PYTHON_VARIABLE = "WHEREWASI_TEST_WINDOWS_PYTHON"
_GIT_VARIABLE = "WHEREWASI_TEST_WINDOWS_GIT"
_ROOT = Path(__file__).parents[2]
_PATIENCE_SECONDS = 180
# No offers to install Mono or Gecko, no menu entries, no crash dialog; and numpy needs the real C runtime.
_LIBRARIES = "mscoree,mshtml=;winemenubuilder.exe,winedbg.exe=d;ucrtbase=n,b"
_FOREIGN = ("DISPLAY", "WAYLAND_", "XDG_", "DBUS_", "WINE", "PYTHON", "QT_", "LC_", "TMUX", "VIRTUAL_ENV")


def windows_path(path):
    """Wine shows the whole disk as drive Z, and ignores case there."""
    return "Z:" + str(path).replace("/", "\\")


@dataclass(frozen=True)
class Wine:
    folder: Path
    python: Path
    screen: object = None

    def on(self, screen):
        """With its windows on a `Screen`. Call `stop` before the screen goes."""
        self.stop()  # wine's desktop process stays on the display that it first saw
        return replace(self, screen=screen)

    def variables(self, **more):
        own = {name: value for name, value in os.environ.items() if not name.startswith(_FOREIGN)}
        if home := own.get("WHEREWASI_HOME"):
            own["WHEREWASI_HOME"] = windows_path(home)
        own |= {name: "nul" for name, value in own.items() if value == os.devnull}
        if self.screen:
            own["DISPLAY"] = self.screen.environment["DISPLAY"]
        sources = [_ROOT / name for name in ("core", "desktop", "resources", "")]
        programs = [
            os.getenv(_GIT_VARIABLE) or self.folder / "programs",
            self.python.parent / "Library" / "bin",
        ]
        own |= {
            "HOME": str(self.folder),
            "LANG": "C.UTF-8",
            "WINEPREFIX": str(self.folder / "prefix"),
            "WHEREWASI_TEST_WINE_FOLDER": str(self.folder),
            # Wine drops the prefix, and passes on no other QT_ variable. Qt's own platform crashes there.
            "WINEQT_QPA_PLATFORM": "offscreen",
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _LIBRARIES,
            "WINEPATH": ";".join(map(windows_path, programs)),
            "PYTHONPATH": ";".join(map(windows_path, sources)),
        }
        return own | more

    def start(self, *arguments, cwd=None, variables=None, **options):
        """Python with these arguments. Its streams are pipes: under wine it fails to start on others."""
        self._serve()
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return subprocess.Popen(
            ["wine", str(self.python), *map(str, arguments)],
            cwd=cwd or self.folder,
            env=self.variables(**(variables or {})),
            **pipes | options,
        )

    def run(self, *arguments, typed=b"", **options):
        """Python with these arguments, to its end. The output is bytes."""
        with self.start(*arguments, **options) as process:
            try:
                output, errors = process.communicate(typed, timeout=_PATIENCE_SECONDS)
            finally:
                process.kill()
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def json(self, code, *arguments, **options):
        """Runs code that must succeed, and reads the JSON that it prints."""
        done = self.run("-c", textwrap.dedent(code), *arguments, **options)
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        return json.loads(done.stdout)

    def stop(self):
        """Ends every process of this prefix, and no other. The next one starts wine again."""
        self._quietly("wineserver", "--kill")
        self._quietly("wineserver", "--wait")

    def _serve(self):
        # Wine's services would inherit the pipes of the program that starts them, and hold them open.
        if self._quietly("wineserver", "--persistent") == 0:
            self._quietly("wine", "cmd", "/c", "exit")

    def _quietly(self, *command):
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        return subprocess.run(command, env=self.variables(), timeout=_PATIENCE_SECONDS, **quiet).returncode


def _make_git(wine):
    """As pip makes a command: its launcher, the line that names Python, and the script in an archive."""
    launcher = distribution("distlib").locate_file("distlib/t64.exe").read_bytes()
    script = io.BytesIO()
    with zipfile.ZipFile(script, "w") as archive:
        archive.write(Path(__file__).with_name("wine_git.py"), "__main__.py")
    (wine.folder / "programs").mkdir()
    start = f'#!"{windows_path(wine.python)}" -I -S\n'.encode()
    (wine.folder / "programs/git.exe").write_bytes(launcher + start + script.getvalue())


@pytest.fixture(scope="session")
def wine():
    require("wine", "wineserver")
    if not (installed := os.environ.get(PYTHON_VARIABLE)):
        pytest.skip(f"needs {PYTHON_VARIABLE}: see packaging/windows-python.sh")
    wine = Wine(Path(tempfile.mkdtemp(prefix="wine-")), Path(installed, "python.exe"))
    try:
        _make_git(wine)
        assert wine._quietly("wine", "winecfg", "-v", "win10") == 0, "wine could not make its prefix"
        wine.stop()
        yield wine
    finally:
        wine.stop()
        shutil.rmtree(wine.folder, ignore_errors=True)

"""The menu entry on macOS: a small app in ~/Applications that starts this installation's tray."""

import os
import plistlib
import shlex
import shutil
import tempfile
from pathlib import Path

from wherewasi import __version__
from wherewasi.model.errors import InvalidError
from wherewasi.system.home import HOME_VARIABLE, Home
from wherewasi.system.own_processes import is_bundled, module_command
from wherewasi_desktop.platforms.autostart import is_named
from wherewasi_desktop.platforms.menu_entry import changing, holds

# Not the bundle's own, which may be put in the same folder and must never be taken for this.
_IDENTIFIER = "app.wherewasi.launcher"
_PLIST = "Contents/Info.plist"
_PROGRAM = "Contents/MacOS/wherewasi"
_ICON = "Contents/Resources/wherewasi.icns"
_DESCRIPTION = {
    "CFBundleExecutable": "wherewasi",
    "CFBundleIconFile": "wherewasi.icns",
    "CFBundleIdentifier": _IDENTIFIER,
    "CFBundleName": "wherewasi",
    "CFBundlePackageType": "APPL",
    "CFBundleShortVersionString": __version__,
    # A script has no architecture, and would otherwise be started under Rosetta.
    "LSArchitecturePriority": ["arm64", "x86_64"],
    "LSUIElement": True,
}


class SmallApp:
    def __init__(self, home: Home) -> None:
        self._home, self.file = home, Path.home() / "Applications/wherewasi.app"

    def is_there(self) -> bool:
        try:
            return _IDENTIFIER.encode() in (self.file / _PLIST).read_bytes()
        except OSError:
            return False

    def add(self) -> bool:
        from wherewasi_desktop.platforms import icon_files

        if is_bundled():
            raise InvalidError("This wherewasi is an app already.", "Move it to your Applications folder.")
        if os.path.lexists(self.file) and not self.is_there():
            raise InvalidError(
                f"{self.file} is there, and this command did not make it.",
                "Use that app, or move it away and try again.",
            )
        wanted = {_PLIST: plistlib.dumps(_DESCRIPTION), _PROGRAM: self._script(), _ICON: icon_files.icns()}
        with changing(self.file):
            if all(holds(self.file / name, content) for name, content in wanted.items()):
                return False
            self._replace(wanted)
        return True

    def remove(self) -> None:
        with changing(self.file):
            if self.is_there():
                shutil.rmtree(self.file)

    def _script(self) -> bytes:
        # The Finder's PATH lacks Homebrew's folders, where git and editors' commands often are.
        lines = ["#!/bin/sh", 'export PATH="/opt/homebrew/bin:/usr/local/bin:$PATH"']
        if is_named(self._home):
            lines.append(f"export {HOME_VARIABLE}={shlex.quote(str(self._home.data_dir))}")
        lines.append(f"exec {shlex.join(module_command('wherewasi', windowless=True))} tray\n")
        return os.fsencode("\n".join(lines))

    def _replace(self, files: dict[str, bytes]) -> None:
        """Built aside, since macOS reads an app as soon as it appears."""
        self.file.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".", dir=self.file.parent) as folder:
            draft = Path(folder, "draft")
            for name, content in files.items():
                (draft / name).parent.mkdir(parents=True, exist_ok=True)
                (draft / name).write_bytes(content)
            (draft / _PROGRAM).chmod(0o755)
            self.remove()
            draft.rename(self.file)

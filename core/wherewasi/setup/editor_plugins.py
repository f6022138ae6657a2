"""Installing and removing the editor plugins. Each is given the address of this home's tray."""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from msgspec import Struct

from wherewasi.editors.catalog import EDITORS
from wherewasi.editors.installations import find_command
from wherewasi.editors.launch import find_program
from wherewasi.editors.seen_editors import seen_editors
from wherewasi.model.errors import ForbiddenError, NotFoundError, UnavailableError
from wherewasi.model.text import one_line, shorten
from wherewasi.system.children import UNSEEN
from wherewasi.system.files import is_foreign, refuse_foreign
from wherewasi.system.home import Home
from wherewasi_resources import plugin_folder

_ADDRESS_FILE = "wherewasi.socket"
_ADDRESS_MARK = b".sock"
_NEOVIM_MARK = b"-- Installed by `wherewasi setup neovim`, which overwrites this file."
_EXTENSION = "wherewasi.wherewasi"
_EDITOR_SECONDS = 120
_VSIX_TYPES = """<?xml version="1.0" encoding="utf-8"?>
<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">
<Default Extension=".json" ContentType="application/json"/>
<Default Extension=".js" ContentType="application/javascript"/>
<Default Extension=".socket" ContentType="text/plain"/>
<Default Extension=".vsixmanifest" ContentType="text/xml"/>
</Types>
"""
_VSIX_MANIFEST = """<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
<Metadata><Identity Language="en-US" Id="{name}" Version="{version}" Publisher="{publisher}"/>
<DisplayName>{displayName}</DisplayName></Metadata>
<Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
<Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json"/></Assets>
</PackageManifest>
"""


class Changed(Struct, frozen=True):
    editor: str
    where: str
    """The plugin's file, or the program that took it."""


def install_neovim(home: Home) -> list[Changed]:
    file = neovim_file()
    address = file.with_name(_ADDRESS_FILE)
    try:
        refuse_foreign(file, _NEOVIM_MARK)
        refuse_foreign(address, _ADDRESS_MARK)
        file.parent.mkdir(parents=True, exist_ok=True)
        address.write_bytes(os.fsencode(home.socket_file()))
        file.write_bytes((plugin_folder("neovim") / file.name).read_bytes())
    except OSError as error:
        raise _cannot_change(file, error) from error
    return [Changed("Neovim", str(file))]


def remove_neovim() -> list[Changed]:
    file = neovim_file()
    address = file.with_name(_ADDRESS_FILE)
    try:
        if not has_neovim_plugin():
            return []
        file.unlink()
        if not is_foreign(address, _ADDRESS_MARK):
            address.unlink(missing_ok=True)
    except OSError as error:
        raise _cannot_change(file, error) from error
    return [Changed("Neovim", str(file))]


def has_neovim_plugin() -> bool:
    """A file of the user's own under that name does not count."""
    file = neovim_file()
    return file.exists() and not is_foreign(file, _NEOVIM_MARK)


def install_vscode(home: Home, program: str | None) -> list[Changed]:
    """Through each editor's own command, since it ignores a folder that its list of extensions lacks."""
    editors = vscode_editors(home, program)
    # Not in /tmp, which a Flatpak editor cannot see.
    with tempfile.TemporaryDirectory(dir=Path.home() if os.access(Path.home(), os.W_OK) else None) as folder:
        package = Path(folder) / "wherewasi.vsix"
        _pack(home, package)
        for each in editors:
            # On Windows the command is a .cmd file, and cmd would act on an & or a % in the folder's name.
            name = package.name if sys.platform == "win32" else str(package)
            _run(each, "--install-extension", name, "--force", folder=folder)
    return editors


def remove_vscode(home: Home, program: str | None) -> list[Changed]:
    editors = [it for it in vscode_editors(home, program) if has_extension(it)]
    for each in editors:
        remove_extension(each)
    return editors


def has_extension(editor: Changed) -> bool:
    return _EXTENSION in _run(editor, "--list-extensions").split()


def remove_extension(editor: Changed) -> None:
    _run(editor, "--uninstall-extension", _EXTENSION)


def neovim_file() -> Path:
    """Under `site/plugin`, which stays on the runtime path even with a plugin manager that resets it."""
    usual, name = Path.home() / ".local/share", os.getenv("NVIM_APPNAME") or "nvim"
    if sys.platform == "win32":
        usual, name = Path(os.getenv("LOCALAPPDATA") or Path.home() / "AppData/Local"), f"{name}-data"
    return Path(os.getenv("XDG_DATA_HOME") or usual) / name / "site/plugin/wherewasi.lua"


def vscode_editors(home: Home, program: str | None) -> list[Changed]:
    if program:
        commands = {Path(program).name: find_program([program])}
    else:
        editors = {each.name: each for each in EDITORS} | seen_editors(home)
        commands = {each.label: find_command(each) for each in editors.values() if each.family == "vscode"}
    if found := [Changed(label, path) for label, path in commands.items() if path]:
        return found
    raise NotFoundError(
        f"{program} is not a program." if program else "Neither VS Code nor one of its forks was found.",
        "Put its command, such as `code`, on your PATH, or name it with --program.",
    )


def _pack(home: Home, package: Path) -> None:
    source = plugin_folder("vscode")
    with zipfile.ZipFile(package, "w") as archive:
        archive.writestr("[Content_Types].xml", _VSIX_TYPES)
        described = json.loads((source / "package.json").read_bytes())
        archive.writestr("extension.vsixmanifest", _VSIX_MANIFEST.format_map(described))
        archive.writestr(f"extension/{_ADDRESS_FILE}", os.fsencode(home.socket_file()))
        for name in ("package.json", "extension.js"):
            archive.writestr(f"extension/{name}", (source / name).read_bytes())


def _run(editor: Changed, *arguments: str, folder: str | None = None) -> str:
    remedy = f"Check that `{editor.where} --list-extensions` works, close the editor, and try again."
    command: str | list[str] = [editor.where, *arguments]
    if sys.platform == "win32":
        # Python quotes a path only for its spaces, and cmd needs that for an & too.
        command = f'"{editor.where}" {" ".join(arguments)}'
    try:
        done: subprocess.CompletedProcess[str] = subprocess.run(
            command,
            cwd=folder,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_EDITOR_SECONDS,
            **UNSEEN,
        )
    except (OSError, subprocess.TimeoutExpired) as error:
        raise UnavailableError(f"{editor.editor} did not answer: {error}.", remedy) from error
    if done.returncode:
        cause = shorten(one_line((done.stderr or done.stdout).strip()), 300)
        raise UnavailableError(f"{editor.editor} refused: {cause or done.returncode}", remedy)
    return done.stdout


def _cannot_change(file: Path, error: OSError) -> ForbiddenError:
    return ForbiddenError(
        f"Cannot change {file}: {error.strerror}.", "Make its folder writable, and try again."
    )

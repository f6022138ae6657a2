import json
import plistlib
import subprocess
import sys

import pytest
from PySide6.QtGui import QImageReader

from tests.support.desktop import eventually, require
from tests.support.user_folders import move_home
from tests.support.wine import windows_path
from wherewasi.model.errors import InvalidError, UnavailableError
from wherewasi.system.home import Home
from wherewasi_desktop.platforms import icon_files
from wherewasi_desktop.platforms.menu_entry.applications import SmallApp
from wherewasi_desktop.platforms.menu_entry.xdg import XdgEntry

AWKWARD = "a b 'c' \"d\" $e `f` 100%u; é"


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    return move_home(monkeypatch, tmp_path / "user")


@pytest.fixture
def said(tmp_path, monkeypatch):
    """What the Python that an entry starts was given."""
    python, said = tmp_path / "my python", tmp_path / "said"
    python.write_text(f'#!/bin/sh\nprintf "%s|" "$WHEREWASI_HOME" "$@" > {said}.new\nmv {said}.new {said}\n')
    python.chmod(0o700)
    monkeypatch.setattr(sys, "executable", str(python))
    return said


def test_the_linux_entry_is_valid_and_starts_the_tray(tmp_path, user, said, monkeypatch):
    require("desktop-file-validate", "gio")
    monkeypatch.setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:")
    entry = XdgEntry(home := Home.at(tmp_path / AWKWARD))
    assert (entry.add(), entry.add()) == (True, False)
    assert entry.file == user / ".data/applications/wherewasi.desktop"
    assert (user / ".data/icons/hicolor/scalable/apps/wherewasi.svg").exists()
    assert subprocess.check_output(["desktop-file-validate", entry.file]) == b""
    commands = [line.split()[-1] for line in entry.file.read_text().splitlines() if line.startswith("Exec=")]
    assert commands == ["tray", "find", "settings"]
    subprocess.run(["gio", "launch", entry.file], check=True)
    eventually(said.exists, "the entry has run")
    assert said.read_text() == f"{home.data_dir}|-P|-m|wherewasi|tray|"
    entry.remove()
    assert not [each for each in user.rglob("*") if each.is_file()]


def test_a_folder_that_cannot_be_made_is_explained(home, user):
    (user / ".data").touch()
    with pytest.raises(UnavailableError, match="Cannot change"):
        XdgEntry(home).add()


def test_the_macos_app_has_no_dock_icon_and_starts_the_tray(tmp_path, said):
    app = SmallApp(home := Home.at(tmp_path / AWKWARD))
    assert (app.add(), app.add()) == (True, False)
    described = plistlib.loads((app.file / "Contents/Info.plist").read_bytes())
    assert described["LSUIElement"] is True
    assert (app.file / "Contents/Resources" / described["CFBundleIconFile"]).exists()
    subprocess.run([app.file / "Contents/MacOS" / described["CFBundleExecutable"]], check=True)
    assert said.read_text() == f"{home.data_dir}|-P|-m|wherewasi|tray|"
    app.remove()
    assert list(app.file.parent.iterdir()) == []


def test_the_bundle_in_that_place_is_neither_replaced_nor_removed(home):
    (plist := (app := SmallApp(home)).file / "Contents/Info.plist").parent.mkdir(parents=True)
    plist.write_bytes(plistlib.dumps({"CFBundleIdentifier": "app.wherewasi"}))
    with pytest.raises(InvalidError, match="did not make it"):
        app.add()
    app.remove()
    assert plist.exists()


def test_windows_follows_the_shortcut_to_the_windowless_tray(wine, tmp_path):
    # Qt does not load under wine, so the icon is drawn here.
    (tmp_path / "icon").write_bytes(icon_files.ico())
    script = """
        import json, os, pathlib, sys, types
        drawing = types.SimpleNamespace(ico=pathlib.Path("icon").read_bytes)
        sys.modules["wherewasi_desktop.platforms.icon_files"] = drawing
        from wherewasi.system.home import Home
        from wherewasi_desktop.platforms.menu_entry import connect_menu
        entry = connect_menu(Home.at(pathlib.Path("R&D \\u00e9")))
        changes = [entry.add(), entry.is_there()]
        os.startfile(entry.file)
        entry.remove()
        changes.append(entry.is_there())
        entry.file.write_bytes(b"the user's own")
        entry.remove()
        print(json.dumps([*changes, entry.file.exists()]))
        entry.file.unlink()
    """
    # Python reads this as it starts, and so tells what the shortcut started.
    (tmp_path / "site").mkdir()
    (tmp_path / "site/sitecustomize.py").write_text(
        "import json, os, sys\n"
        "if 'tray' in sys.orig_argv:\n"
        f"    open({windows_path(tmp_path / 'said')!r}, 'w').write(json.dumps(sys.orig_argv))\n"
        "    os._exit(0)\n"
    )
    path = f"{windows_path(tmp_path / 'site')};{wine.variables()['PYTHONPATH']}"
    assert wine.json(script, cwd=tmp_path, variables={"PYTHONPATH": path}) == [True, True, False, True]
    said = tmp_path / "said"
    program, *arguments = json.loads(eventually(lambda: said.exists() and said.read_text(), "it has run"))
    assert program.endswith("pythonw.exe")
    assert arguments == ["-P", "-m", "wherewasi", "--home", windows_path(tmp_path / "R&D é"), "tray"]


@pytest.mark.parametrize(("kind", "sides"), [("ico", {16, 32, 48, 256}), ("icns", {32, 128, 512, 1024})])
def test_an_icon_file_holds_each_size_drawn(qapp, tmp_path, kind, sides):
    (file := tmp_path / f"icon.{kind}").write_bytes(getattr(icon_files, kind)())
    reader, images = QImageReader(str(file)), []
    for number in range(reader.imageCount()):
        reader.jumpToImage(number)
        images.append(reader.read())
    assert sides <= {each.width() for each in images}
    for each in images:
        assert each.pixelColor(each.width() // 5, each.width() // 2).blue() > 150

"""What editors are started with. Each is a script here that writes down what it was given."""

import json
import os
import sys

import pytest

from tests.support.desktop import eventually
from tests.support.editors import AWKWARD
from wherewasi.editors import launch
from wherewasi.editors.open_files import Opened, open_files
from wherewasi.editors.processes import Process
from wherewasi.model.cursors import Cursor
from wherewasi.model.errors import InvalidError, UnavailableError

WANTED = (Cursor(AWKWARD, 23, 10), Cursor("{line}.py"))
RECORDER = f"""#!{sys.executable}
import json, os, sys, time
with open(sys.argv[0] + ".part", "w") as file:
    json.dump(dict(arguments=sys.argv[1:], qt=os.getenv("QT_STYLE_OVERRIDE"), session=os.getsid(0)), file)
os.rename(file.name, sys.argv[0] + ".json")
time.sleep(0.5)
"""


@pytest.fixture
def install(user, monkeypatch):
    monkeypatch.setenv("PATH", str(user))
    monkeypatch.setenv("DISPLAY", "unused")
    monkeypatch.setattr(launch, "_OTHER_FOLDERS", ())

    def install(name, script=RECORDER):
        (user / name).write_text(script)
        (user / name).chmod(0o700)
        told = user / f"{name}.json"
        return lambda: eventually(lambda: told.exists() and json.loads(told.read_text()), f"{name} has run")

    return install


@pytest.fixture
def go(home, repo, install):
    def go(editor, command="", has_terminal=False, cursors=WANTED):
        return open_files(home, repo.path, editor, cursors, command, has_terminal)

    go.words = lambda text: [
        word.replace("FRONT", f"ROOT/{AWKWARD}")
        .replace("OTHER", "ROOT/{line}.py")
        .replace("ROOT", str(repo.path))
        for word in text.split()
    ]
    return go


@pytest.mark.parametrize(
    ("editor", "program", "expected"),
    [
        ("vscode", "code", "ROOT --goto FRONT:23:10 OTHER"),
        ("vscodium", "com.vscodium.codium", "ROOT --goto FRONT:23:10 OTHER"),
        ("pycharm", "pycharm.sh", "ROOT OTHER --line 23 --column 9 FRONT"),
        ("sublime", "subl", "OTHER FRONT:23:10"),
        ("geany", "geany", "OTHER FRONT:23:9"),
        ("emacs", "emacs", "OTHER +23:10 FRONT"),
        ("gvim", "gvim", None),
    ],
)
def test_each_editor_gets_whole_absolute_paths(go, install, editor, program, expected):
    told = install(program)
    assert go(editor).run_here == ()
    arguments = told()["arguments"]
    assert arguments == go.words(expected) if expected else arguments[2:] == go.words("FRONT OTHER")


def test_zed_is_told_the_front_file_again_once_it_has_opened_them_all(go, install, user):
    install("zeditor", '#!/bin/sh\n[ $# = 1 ] || /bin/sleep 1\nprintf "%s\\n" "$@" >>"$0.told"\n')
    go("zed")
    expected = go.words("ROOT OTHER FRONT:23:10 FRONT:23:10")
    eventually(lambda: (user / "zeditor.told").read_text().splitlines() == expected, "it has been told twice")


@pytest.mark.parametrize(
    ("settings", "opened"), [("web/.idea", "web"), ("web/.idea/.idea.Shop/.idea", "web/Shop.sln")]
)
def test_a_jetbrains_ide_is_given_the_project_that_it_had_open(go, install, repo, settings, opened):
    repo.write({f"{settings}/workspace.xml": "", "web/Shop.sln": ""})
    told = install("rider64")
    go("rider", cursors=[Cursor("web/src/Cart.cs")])
    assert told()["arguments"] == go.words(f"ROOT/{opened} ROOT/web/src/Cart.cs")


def test_an_editor_outlives_us_without_our_qt_settings_and_is_reaped(go, install, monkeypatch):
    told = install("kate")
    monkeypatch.setenv("QT_STYLE_OVERRIDE", "set by the tray")
    go("kate")
    assert told()["qt"] is None
    assert told()["session"] != os.getsid(0)
    eventually(lambda: Process.find(told()["session"]) is None, "no zombie is left")


def test_a_terminal_editor_runs_here_or_in_a_new_terminal(go, install, user):
    install("hx")
    command = (str(user / "hx"), *go.words("FRONT:23:10 OTHER"))
    assert go("helix", has_terminal=True) == Opened("Helix", command)
    with pytest.raises(UnavailableError, match="Helix needs a terminal"):
        go("helix")
    told = install("gnome-terminal")
    assert go("helix") == Opened("Helix")
    assert told()["arguments"] == ["--", *command]


def test_the_setting_overrides_the_editor(go, install, user):
    told = install("my editor")
    assert go("vscode", "'my editor' --at={line},{column} {path}") == Opened("my editor", only_first=True)
    assert told()["arguments"] == go.words("--at=23,10 FRONT")
    install("nano")
    assert go("vscode", "nano +{line}", True).run_here == (str(user / "nano"), *go.words("+23 FRONT"))


def test_with_no_editor_known_the_variables_come_before_what_is_installed(go, install, user, monkeypatch):
    with pytest.raises(UnavailableError, match="No editor was found"):
        go(None)
    for name in ("nano", "ed", "subl"):
        install(name)
    monkeypatch.setenv("EDITOR", "ed -v")
    assert go("from a newer release", has_terminal=True).run_here == (str(user / "ed"), *go.words("-v FRONT"))
    monkeypatch.setenv("VISUAL", "subl --wait")
    told = install("subl")
    go(None)
    assert "--wait" not in told()["arguments"]
    monkeypatch.setenv("VISUAL", "'unpaired")
    monkeypatch.setenv("EDITOR", "uninstalled")
    monkeypatch.delenv("DISPLAY")
    assert go(None, has_terminal=True).editor == "nano"


@pytest.mark.parametrize(
    ("editor", "command", "cause", "remedy"),
    [
        ("cursor", "", "`cursor` command is not installed", "editor.command"),
        ("code-server", "", "No code-server window", "setup vscode"),
        (None, "missing {path}", "names missing", "config.toml"),
        ("kate", "", "cannot|could not be started", "starts from a terminal"),
    ],
)
def test_a_missing_or_broken_editor_is_explained(go, install, editor, command, cause, remedy):
    install("kate", "not a program")
    with pytest.raises(UnavailableError, match=cause) as failure:
        go(editor, command)
    assert remedy in failure.value.hint


@pytest.mark.parametrize("path", ["../other/a.py", "/etc/hostname"])
def test_a_path_outside_the_checkout_is_refused(go, path):
    with pytest.raises(InvalidError, match="is not inside"):
        go("vim", cursors=[Cursor(path)])

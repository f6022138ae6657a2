"""Editors known by the program that runs. Each is a copy of `cat`, in the layout that its maker installs."""

import json
import shutil
import subprocess
from contextlib import ExitStack

import pytest

from tests.support import editor_stores as stores
from tests.support.desktop import eventually
from wherewasi.config.settings import AppSettings
from wherewasi.editors import launch, seen_editors
from wherewasi.editors.app_kinds import Window
from wherewasi.editors.catalog import editor_named
from wherewasi.editors.installations import editor_at, find_command
from wherewasi.editors.open_files import open_files
from wherewasi.editors.plugin_reports import read_report, sight
from wherewasi.editors.read_state import read_editor_state
from wherewasi.editors.window_to_checkout import Locator
from wherewasi.model.cursors import Cursor, EditorState, EditorView
from wherewasi.projects.from_folder import locate
from wherewasi.setup.editor_plugins import vscode_editors
from wherewasi.system import guarded_folders

APP = "Editor.app/Contents"


def code(short_name, command):
    return {"nameShort": short_name, "nameLong": f"{short_name} Editor", "applicationName": command}


def jetbrains(name, launcher):
    return {"name": name, "version": "2026.2", "launch": [{"os": "Linux", "launcherPath": launcher}]}


FORK = ("heron", "bin/heron-ide", "resources/app/product.json", code("Heron", "heron-ide"))


@pytest.fixture
def install(user):
    def install(program, command, file=None, product=None, at=user / "opt"):
        for name in filter(None, (program, command, file)):
            (at / name).parent.mkdir(parents=True, exist_ok=True)
        (at / command).write_text('#!/bin/sh\nprintf "%s\\n" "$@" >"$0.told"\n')
        (at / command).chmod(0o700)
        shutil.copy(shutil.which("cat"), at / program)
        if file:
            (at / file).write_text(json.dumps(product))
        return at / program

    return install


@pytest.fixture
def locator(engine, repo):
    (locator := Locator()).set_checkouts([locate(engine, repo.path).place.checkout])
    return locator


@pytest.fixture
def look(locator):
    def look(program, window_class, title, *arguments):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        process = running.enter_context(
            subprocess.Popen([program, "--", "-", *arguments], bufsize=0, **pipes)
        )
        process.stdin.write(b"\n")
        process.stdout.readline()  # it has started, so its arguments can be read
        return locator.locate(Window(1, (window_class,), title, process.pid), AppSettings())

    with ExitStack() as running:
        yield look


@pytest.mark.parametrize(
    ("name", "program", "command", "file", "product"),
    [
        ("heron", *FORK),
        ("devin", f"{APP}/MacOS/Devin", f"{APP}/Resources/app/bin/devin-desktop",
         f"{APP}/Resources/app/product.json", code("Devin", "devin-desktop")),
        ("cursor", f"{APP}/Frameworks/Cursor Helper.app/Contents/MacOS/Cursor Helper",
         f"{APP}/Resources/app/bin/code", f"{APP}/Resources/app/product.json", code("Cursor", "cursor")),
        ("vscode", "Code.exe", "bin/code", "0f0d87fa9e/resources/app/product.json", code("Code", "code")),
        ("idea", "bin/idea64.exe", "bin/idea64.exe", "product-info.json",
         jetbrains("IntelliJ IDEA", "bin/idea64.exe")),
        ("aqua", f"{APP}/MacOS/aqua", f"{APP}/MacOS/aqua", f"{APP}/Resources/product-info.json",
         jetbrains("Aqua", "../MacOS/aqua")),
        ("zed", f"{APP}/MacOS/zed", f"{APP}/MacOS/cli", None, None),
        ("zed", "libexec/zed-editor", "bin/zed", None, None),
        ("sublime", f"{APP}/MacOS/sublime_text", f"{APP}/SharedSupport/bin/subl", None, None),
    ],
)  # fmt: skip
def test_a_program_leads_to_its_editor_and_its_command(install, user, name, program, command, file, product):
    editor = editor_at(install(program, command, file, product))
    assert (editor.name, editor.command) == (name, str(user / "opt" / command))


@pytest.mark.parametrize(
    "product", [{"name": "chat"}, [], code("../Code", "x"), code("X", "../../sh"), code(1, "x")]
)
def test_another_apps_product_file_makes_no_editor(install, product):
    assert editor_at(install(*FORK[:3], product)) is None


@pytest.mark.parametrize(("long_name", "label"), [("Heron™ (Beta)", "Heron™ (Beta)"), (None, "Heron")])
def test_a_fork_may_have_any_long_name_or_none(install, long_name, label):
    assert editor_at(install(*FORK[:3], FORK[3] | {"nameLong": long_name})).label == label


def test_an_app_in_a_folder_that_macos_would_ask_about_is_not_read(install, user, monkeypatch):
    monkeypatch.setattr(guarded_folders, "guarded_folders", lambda: [user / "Downloads"])
    assert editor_at(install(*FORK, at=user / "Downloads")) is None


def test_a_fork_that_no_list_has_is_followed_read_and_started_again(install, look, home, repo, user):
    focus = look(install(*FORK), "com.exafunction.windsurf", "README.md - shop - Heron Editor")
    assert (focus.editor, focus.checkout.path, focus.file) == ("heron", repo.path, "README.md")
    stores.write_vscode(user / ".config", repo.path, [(repo.path / "README.md", 1, 3)], "Heron")
    state = read_editor_state(home, repo.path, EditorView(focus.editor, focus.pid))
    assert state == EditorState("heron", (Cursor("README.md", 1, 3),))

    home.data_dir.mkdir(exist_ok=True)
    seen_editors.remember(home, focus.editor, focus.program)
    assert open_files(home, repo.path, "heron", state.files, "", False).editor == "Heron Editor"
    told = user / "opt/bin/heron-ide.told"
    expected = [str(repo.path), "--goto", f"{repo.path}/README.md:1:3"]
    eventually(lambda: told.exists() and told.read_text().splitlines() == expected, "its own command has run")
    assert str(user / "opt/bin/heron-ide") in [each.where for each in vscode_editors(home, None)]


def test_the_extension_in_a_fork_speaks_for_that_fork(install, locator, repo):
    report = {"window": "w", "editor": "vscode", "folders": [{"path": str(repo.path)}]}
    assert sight(read_report(report | {"program": str(install(*FORK))}), locator).focus.editor == "heron"


def test_a_tool_that_was_put_in_an_editors_folder_is_not_that_editor(install):
    assert editor_at(install("tools/viewer", *FORK[1:])) is None


def test_an_app_that_only_uses_an_ides_java_is_not_that_ide(install, look):
    java = install("jbr/bin/java", "bin/idea.sh", "product-info.json", jetbrains("IDEA", "bin/idea.sh"))
    assert look(java, "sun-awt-x11", "shop").editor is None
    assert look(java, "sun-awt-x11", "shop", "-Didea.paths.selector=IdeaIC2026.2").editor == "idea"


def test_a_command_called_code_goes_to_the_editor_that_it_belongs_to(install, user, monkeypatch):
    commands = {}
    for name, short_name in ("cursor", "Cursor"), ("vscode-insiders", "Code - Insiders"), ("vscode", "Code"):
        app = f"{short_name}.app/Contents/Resources/app"
        install("unused", f"{app}/bin/code", f"{app}/product.json", code(short_name, name))
        commands[name] = user / "opt" / app / "bin/code"
    (user / "code").symlink_to(commands["cursor"])
    monkeypatch.setenv("PATH", str(user))
    monkeypatch.setattr(launch, "_OTHER_FOLDERS", ("~/opt/*.app/Contents/Resources/app/bin",))
    found = {name: find_command(editor_named(name)) for name in commands}
    assert found == {name: str(path) for name, path in (commands | {"cursor": user / "code"}).items()}
    assert find_command(editor_named("vscodium")) is None


@pytest.mark.parametrize(
    "stored", [b"", b"[]", b'{"zed": 1}', b'{"zed": "zed"}', b'{"zed": "/gone/zed"}', b"\xff"]
)
def test_a_spoilt_or_outdated_list_of_programs_leaves_the_usual_commands(home, stored):
    home.data_dir.mkdir(exist_ok=True)
    (home.data_dir / "editors.json").write_bytes(stored)
    assert seen_editors.installed_editor(home, "zed").commands == editor_named("zed").programs

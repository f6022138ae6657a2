"""Windows whose titles name no watched folder."""

import json
import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from tests.support import editor_stores as stores
from tests.support.repos import Repo
from wherewasi.config.settings import AppSettings
from wherewasi.editors.app_kinds import Window
from wherewasi.editors.window_to_checkout import Locator
from wherewasi.projects.from_folder import locate
from wherewasi.system import guarded_folders

_EDITOR = """
import subprocess, sys
helpers = [subprocess.Popen(["cat"], cwd=folder) for folder in sys.argv[1:]]
print(flush=True)
for helper in helpers:
    helper.wait()
"""


class Desk:
    """`shop` and `api` are watched and `blog` is not. Nothing in them has changed for an hour."""

    def __init__(self, engine, folder, user, running):
        self.folder, self.user, self.running, self.pid = folder, user, running, None
        own = {"shop": ("web/cart.py", "src/Storefront.sln"), "api": ("routes.py",), "blog": ("post.md",)}
        for name, files in own.items():
            Repo.new(folder / name).commit("Add", dict.fromkeys(files, ""))
            for file in (*files, "README.md"):
                os.utime(folder / name / file, (time.time() - 3600,) * 2)
        self.locator = Locator()
        self.locator.set_checkouts([locate(engine, folder / it).place.checkout for it in ("shop", "api")])

    def start_editor(self, *helpers_folders):
        command, pipe = [sys.executable, "-c", _EDITOR, *helpers_folders], subprocess.PIPE
        editor = self.running.enter_context(
            subprocess.Popen(command, cwd=self.folder, stdin=pipe, stdout=pipe)
        )
        editor.stdout.readline()
        self.pid = editor.pid

    def edit(self, path, ago=0):
        (self.folder / path).write_text("changed\n")
        os.utime(self.folder / path, (time.time() - ago,) * 2)

    def open(self, root, *tabs):
        tabs = [(self.folder / tab, 1, 1) for tab in tabs]
        stores.write_vscode(self.user / ".config", root, tabs, "Cursor", workspace=str(hash(root)))

    def open_workspace(self, folders, *tabs, at=None):
        file = (at or self.folder) / "acme.code-workspace"
        listed = "".join(f"{json.dumps({'path': folder})}, // a remark\n" for folder in folders)
        file.write_text(f'{{"folders": [{listed}], "settings": {{}}}}')
        self.open(file, *tabs)

    def look(self, title, app="cursor"):
        focus = self.locator.locate(Window(1, (app,), title, self.pid), AppSettings())
        return "/".join(filter(None, (focus.checkout.path.name, focus.file))) if focus.checkout else None


@pytest.fixture
def desk(engine, tmp_path, user):
    with ExitStack() as running:
        yield Desk(engine, tmp_path / "code", user, running)


@pytest.mark.parametrize("title", ["", "Cursor Agents"])
@pytest.mark.parametrize(
    ("folders", "placed"),
    [
        (["shop", "shop/web"], "shop"),
        (["shop", "blog"], None),
        (["shop", "api"], None),
        (["blog"], None),
        ([], None),
    ],
)
def test_an_editors_helpers_place_it_only_if_they_agree(desk, title, folders, placed):
    desk.start_editor(*folders)
    assert desk.look(title) == placed


@pytest.mark.parametrize(
    ("folders", "edits", "placed"),
    [
        ([], {"api": 10}, "api"),
        (["shop", "api"], {"shop": 200, "api": 10}, "api"),
        (["shop", "api"], {"shop": 20, "api": 10}, None),
        (["shop", "api"], {"api": 900}, None),
        (["shop", "blog"], {"api": 10}, None),
    ],
)
def test_else_the_one_of_its_projects_that_has_clearly_just_changed(desk, folders, edits, placed):
    desk.start_editor(*folders)
    for name, ago in edits.items():
        desk.edit(f"{name}/README.md", ago)
    assert desk.look("Cursor Agents") == placed


def test_after_an_absence_the_window_is_where_it_was(desk):
    desk.start_editor("shop", "api")
    desk.edit("api/README.md")
    desk.look("Cursor Agents")
    desk.edit("api/README.md", ago=3600)
    assert desk.look("Cursor Agents") == "api"


def test_the_editors_other_windows_count_beside_its_helpers(desk):
    desk.start_editor()
    desk.open(desk.folder / "shop")
    assert desk.look("") == "shop"
    desk.open(desk.folder / "blog")
    assert desk.look("") is None


@pytest.mark.parametrize(
    "title",
    [
        "README.md - blog - Cursor",
        "blog",
        "Welcome - Cursor",
        "README.md - work [WSL: Ubuntu] - Cursor",
        "acme (Workspace) [Dev Container: Python]",
    ],
)
def test_a_title_that_names_something_else_outweighs_all_that(desk, title):
    desk.start_editor("shop")
    desk.open_workspace(["shop"])
    desk.edit("shop/README.md")
    assert desk.look(title) is None


def test_nothing_is_guessed_while_the_editor_has_a_remote_window(desk):
    desk.start_editor("shop")
    desk.edit("shop/README.md")
    desk.open("vscode-remote://wsl%2Bubuntu/home/me/work")
    assert [desk.look(title) for title in ("", "Cursor Agents", "work")] == [None] * 3


def test_a_bare_file_name_needs_that_file_to_have_just_been_saved(desk):
    desk.start_editor("shop")
    assert desk.look("README.md") is None
    desk.edit("api/README.md")
    assert desk.look("README.md") == "api/README.md"


@pytest.mark.parametrize(
    ("folders", "tabs", "file", "placed"),
    [
        (["shop", "api"], [], "routes.py", "api/routes.py"),
        (["shop/web"], [], "Welcome", "shop"),
        (["shop", "api"], [], "README.md", None),
        (["shop", "api"], ["shop/web/cart.py", "api/README.md"], "README.md", "api/README.md"),
        (["shop", "blog"], ["blog/README.md"], "README.md", None),
        (["shop", "blog"], ["shop/web/cart.py"], "README.md", None),
        (["shop", "blog"], ["shop/web/cart.py"], "post.md", None),
        (["blog"], [], "routes.py", None),
    ],
)
def test_a_workspace_is_placed_by_its_folders_and_tabs(desk, folders, tabs, file, placed):
    desk.open_workspace(folders, *tabs)
    for word in ("Workspace", "Arbeitsbereich"):
        assert desk.look(f"{file} - acme ({word}) - Cursor") == placed


def test_a_workspace_file_that_macos_would_ask_about_is_not_read(desk, user, monkeypatch):
    (documents := user / "Documents").mkdir()
    monkeypatch.setattr(guarded_folders, "guarded_folders", lambda: [documents])
    desk.open_workspace([str(desk.folder / "api")], "shop/web/cart.py", at=documents)
    assert desk.look("routes.py — acme (Workspace)") is None
    assert desk.look("cart.py — acme (Workspace)") == "shop/web/cart.py"


def test_a_window_may_be_on_a_subfolder_or_on_the_folder_around_several(desk):
    desk.open(desk.folder / "shop/web")
    assert desk.look("Welcome - web - Cursor") == "shop"
    desk.open(desk.folder, "api/README.md")
    assert desk.look("README.md - code - Cursor") == "api/README.md"


@pytest.mark.parametrize(
    ("app", "title", "placed"),
    [
        ("rider64", "Storefront – cart.py", "shop/web/cart.py"),
        ("devenv", "storefront (Running) - Microsoft Visual Studio", "shop"),
        ("devenv", "Shop - Microsoft Visual Studio (Administrator)", "shop"),
        ("devenv", "Blog - Microsoft Visual Studio", None),
        ("jetbrains-pycharm", "Storefront", None),
        ("jetbrains-webstorm", "Till", "shop"),
    ],
)
def test_an_ide_may_name_a_solution_or_a_project_in_a_subfolder(desk, app, title, placed):
    (settings := desk.folder / "shop/web/.idea").mkdir()
    (settings / ".name").write_text("Till\n")
    assert desk.look(title, app) == placed

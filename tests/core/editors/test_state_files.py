"""Editors that are read from their state files. None of them is really run here."""

import json
import os
import sqlite3
from contextlib import closing
from pathlib import PureWindowsPath

import pytest

from tests.support import editor_stores as stores
from tests.support.editor_stores import STORES
from tests.support.editors import AWKWARD, SOURCE
from tests.support.repos import Repo
from wherewasi.editors import read_state
from wherewasi.editors.read_state import read_editor_state
from wherewasi.editors.readers import vscode
from wherewasi.model import limits
from wherewasi.model.cursors import Cursor, EditorState, EditorView

OPEN = (Cursor(AWKWARD, 23, 10), Cursor("src/tax & duty.py", 7, 1), Cursor("README.md", 1, 1))
each_editor = pytest.mark.parametrize("editor", STORES)


@pytest.fixture
def tabs(repo):
    repo.write({AWKWARD: SOURCE, "src/tax & duty.py": SOURCE.replace("\n", "\r\n")})
    return [(repo.path / each.path, each.line, each.column) for each in OPEN]


@pytest.fixture
def start(editor, user, run_as, repo):
    def start(tabs):
        program, folder, write = STORES[editor]
        return run_as(program), write(user / folder, repo.path, tabs)

    return start


@each_editor
def test_tabs_and_cursors_are_read_and_nothing_is_written(home, repo, editor, start, tabs):
    process, file = start(tabs)
    before = {each: each.read_bytes() for each in file.parent.iterdir()}
    assert read_editor_state(home, repo.path, None) == EditorState(editor, OPEN)
    assert read_editor_state(home, repo.path, EditorView(editor, process.pid)) == EditorState(editor, OPEN)
    assert {each: each.read_bytes() for each in file.parent.iterdir()} == before


@each_editor
def test_only_files_of_the_checkout_count(home, repo, editor, start, tabs, tmp_path):
    nested, beside = Repo.new(repo.path / "vendor"), Repo.new(tmp_path / "shop-2")
    (repo.path / "link").symlink_to(beside.path / "README.md")
    strays = [nested.path / "README.md", beside.path / "README.md", "link", ".git/HEAD", "deleted.py"]
    start([*((repo.path / path, 1, 1) for path in strays), tabs[0]])
    assert read_editor_state(home, repo.path, None).files == OPEN[:1]


@each_editor
def test_many_tabs_are_cut_short(home, repo, start):
    repo.write(files := {f"{number}.py": SOURCE for number in range(100)})
    start([(repo.path / name, 2, 2) for name in files])
    found = read_editor_state(home, repo.path, None).files
    assert [each.path for each in found] == list(files)[: limits.OPEN_FILES]


@each_editor
def test_an_editor_that_has_ended_gives_only_its_name(home, repo, editor, start, tabs):
    process, _ = start(tabs)
    process.kill()
    process.wait()
    assert read_editor_state(home, repo.path, None) == EditorState()
    assert read_editor_state(home, repo.path, EditorView(editor, process.pid)) == EditorState(editor)


@each_editor
def test_state_from_an_earlier_run_needs_the_window_to_have_been_seen(home, repo, editor, start, tabs):
    process, file = start(tabs)
    if editor == "zed":
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("UPDATE workspaces SET timestamp = '2020-01-01 09:00:00'")
    os.utime(file, (1e9, 1e9))
    assert read_editor_state(home, repo.path, None) == EditorState()
    assert read_editor_state(home, repo.path, EditorView(editor, process.pid)).files == OPEN


@each_editor
@pytest.mark.parametrize("damage", [b"", b"[1, 2]", b"<a/>", b"\xff\0" * 999])
def test_a_damaged_store_costs_only_its_files(home, repo, editor, start, tabs, damage):
    process, file = start(tabs)
    file.write_bytes(damage)
    assert read_editor_state(home, repo.path, EditorView(editor, process.pid)) == EditorState(editor)


@pytest.mark.parametrize("editor", ["vscode", "zed"])
def test_a_locked_database_is_passed_over_and_read_later(home, repo, editor, start, tabs):
    process, file = start(tabs)
    view = EditorView(editor, process.pid)
    with closing(sqlite3.connect(file)) as database:
        database.execute("BEGIN EXCLUSIVE")
        assert read_editor_state(home, repo.path, view) == EditorState(editor)
    assert read_editor_state(home, repo.path, view).files == OPEN


@pytest.mark.parametrize("editor", ["zed", "sublime"])
@pytest.mark.parametrize("name", [".env", "ignored.py"])
def test_a_secret_or_ignored_file_is_not_opened_to_count_its_lines(home, repo, start, name):
    repo.write({name: SOURCE, ".gitignore": "ignored.py\n"})
    start([(repo.path / name, 3, 1)])
    assert read_editor_state(home, repo.path, None).files == (Cursor(name),)


@pytest.mark.parametrize(
    ("program", "editor", "config", "name"),
    [
        ("cursor", "cursor", ".config", "Cursor"),
        ("codium", "vscodium", ".var/app/com.vscodium.codium/config", "VSCodium"),
        ("code", "vscode", "snap/code/current/.config", "Code"),
    ],
)
def test_forks_and_sandboxes_keep_it_elsewhere(home, repo, user, run_as, tabs, program, editor, config, name):
    run_as(program)
    stores.write_vscode(user / config, repo.path.parent, tabs, name)
    assert read_editor_state(home, repo.path, None) == EditorState(editor, OPEN)


def test_the_editor_in_use_is_not_spoken_for_by_another(home, repo, user, run_as, tabs):
    run_as("code")
    stores.write_vscode(user / ".config", repo.path, tabs)
    assert read_editor_state(home, repo.path, EditorView("geany", run_as("geany").pid)) == EditorState(
        "geany"
    )


def test_of_two_running_editors_the_one_that_saved_last_speaks(home, repo, user, run_as, tabs):
    run_as("code"), run_as("pycharm")
    older = stores.write_vscode(user / ".config", repo.path, tabs[1:])
    newer = stores.write_jetbrains(user / ".config", repo.path, tabs)
    os.utime(newer, (older.stat().st_mtime + 9,) * 2)
    assert read_editor_state(home, repo.path, None) == EditorState("pycharm", OPEN)


@each_editor
def test_no_process_is_searched_for_when_the_window_gave_its_id(home, repo, editor, start, tabs, monkeypatch):
    process, _ = start(tabs)
    monkeypatch.setattr(read_state, "own_processes", (searches := []).append)
    assert read_editor_state(home, repo.path, EditorView(editor, process.pid)).files == OPEN
    assert searches == []


@pytest.mark.parametrize(
    ("folder", "settings"),
    [("", ".idea/.idea.Shop/.idea"), ("src", ".idea"), ("src", ".idea/.idea.src.dir/.idea")],
)
def test_a_jetbrains_project_may_be_a_solution_or_in_a_subfolder(
    home, repo, user, run_as, tabs, folder, settings
):
    run_as("rider")
    os.utime(stores.write_jetbrains(user / ".config", repo.path, tabs[2:], project_id="old"), (1e9, 1e9))
    stores.write_jetbrains(user / ".config", repo.path / folder, tabs[1:2], settings)
    assert read_editor_state(home, repo.path, None) == EditorState("rider", OPEN[1:2])


@pytest.mark.parametrize("project", ["", "shop.sublime-project"])
def test_sublimes_paths_may_be_relative_to_its_workspace(home, repo, user, run_as, tabs, project):
    run_as("sublime_text")
    file = stores.write_sublime(user / ".config", repo.path, tabs)
    session = json.loads(file.read_text().replace(f'"file": "{repo.path}/', '"file": "'))
    session["windows"][1] |= {"project": project, "workspace_name": f"{repo.path}/shop.sublime-workspace"}
    file.write_text(json.dumps(session))
    assert read_editor_state(home, repo.path, None).files == OPEN


def test_vs_codes_cursor_is_found_though_its_address_has_the_drive_in_lower_case(tmp_path):
    class OnWindows(PureWindowsPath):
        def __str__(self):
            return "/C:/code/shop/cart.py"

        def as_uri(self):
            return "file:///c%3A/code/shop/cart.py"

    database = stores.write_vscode(tmp_path, "file:///c%3A/code/shop", [(OnWindows(), 23, 10)])
    assert [(each.line, each.column) for each in vscode.open_in(database)] == [(23, 10)]


@each_editor
def test_a_folder_that_is_not_watched_is_never_looked_at(home, repo, user, editor, start, tabs, monkeypatch):
    (private := user / "Documents/taxes").mkdir(parents=True)
    (private / "README.md").write_text(SOURCE)
    process, _ = start([(private / "README.md", 1, 1), *tabs])
    stores.write_vscode(user / ".config", private, [], workspace="other")
    stores.write_vscode(user / ".config", private / "all.code-workspace", [], workspace="several")
    touched = []

    def noting(call):
        return lambda path, *rest, **options: touched.append(str(path)) or call(path, *rest, **options)

    for name in ("stat", "lstat", "listdir", "scandir", "readlink"):
        monkeypatch.setattr(os, name, noting(getattr(os, name)))
    assert read_editor_state(home, repo.path, EditorView(editor, process.pid)).files == OPEN
    assert str(repo.path / "README.md") in touched
    assert [path for path in touched if "Documents/" in path] == []


@pytest.mark.parametrize("link", ["work", "current"])
def test_a_checkout_may_have_been_opened_through_a_link_in_the_home(home, repo, user, run_as, tabs, link):
    run_as("code")
    (user / "work").symlink_to(repo.path.parent)
    (user / "current").symlink_to(repo.path)
    opened = user / "current" if link == "current" else user / "work" / repo.path.name
    stores.write_vscode(user / ".config", opened, [(opened / it.path, it.line, it.column) for it in OPEN])
    assert read_editor_state(home, repo.path, None).files == OPEN

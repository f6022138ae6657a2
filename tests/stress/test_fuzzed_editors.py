"""Window titles, plugins' reports and editors' state files, in shapes that nobody foresaw."""

import json
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.stress.mangling import mangled_json, mangled_text, seeded, strings_of
from tests.support import editor_stores
from wherewasi.config.settings import AppSettings
from wherewasi.editors import read_state
from wherewasi.editors.app_kinds import Window
from wherewasi.editors.plugin_reports import read_report, sight
from wherewasi.editors.timed_calls import TimedCalls
from wherewasi.editors.titles import read_title
from wherewasi.editors.window_to_checkout import Locator
from wherewasi.model import limits
from wherewasi.model.cursors import EditorView
from wherewasi.model.errors import InvalidError
from wherewasi.projects.from_folder import locate

FILES = ("README.md", "src/cart.py")
_TITLE_PIECES = (" - ", " — ", "shop", "cart.py", "src/", "~/", "~no/", "● ", " [SSH: ", "Visual Studio Code")


@pytest.fixture
def locator(engine, repo):
    repo.commit("Add the cart", {"src/cart.py": "total = 1\n" * 9})
    locator = Locator()
    locator.set_checkouts([locate(engine, repo.path).place.checkout])
    return locator


def test_any_title_leads_to_a_file_of_the_checkout_or_to_none(locator, repo):
    @seeded(200)
    @given(
        strings_of(*_TITLE_PIECES, f"{repo.path}/"), st.sampled_from(["code", "geany", "emacs", "firefox"])
    )
    def check(title, app):
        focus = locator.locate(Window(1, (app,), title), AppSettings())
        assert focus.file is None or os.path.lexists(repo.path / focus.file)

    check()


@seeded(100)
@given(st.text("ab .-–()[]<>é", max_size=8).map("a{}.py".format), st.sampled_from(["", "● ", "*"]))
def test_a_file_is_among_the_hints_of_its_title(name, mark):
    assert name in read_title(f"{mark}{name} - shop - Visual Studio Code").names


def test_a_spoilt_report_is_refused_or_names_only_files_of_the_checkout(locator, repo):
    files = [{"path": str(repo.path / name), "line": 1, "column": 2, "unsaved": True} for name in FILES]
    local = {"window": "w", "editor": "vscode", "focused": True, "sure": True, "idle": 0, "files": files}
    local["folders"] = [{"path": str(repo.path), "origin": "git@git.example:acme/shop.git"}]
    remotes = [local | {"remote": name} for name in ("ssh-remote+box", "dev-container+7b7d", "wsl+")]

    @seeded(200)
    @given(st.one_of(*map(mangled_json, [local, *remotes])))
    def check(request):
        with suppress(InvalidError):
            for cursors in sight(read_report(request), locator).cursors.values():
                _check_cursors(cursors)

    check()


def _check_cursors(cursors):
    for each in cursors:
        assert each.path in FILES
        assert all(at is None or (type(at) is int and 0 < at < 2**31) for at in (each.line, each.column))


def _vscode(config, root, tabs):
    file = editor_stores.write_vscode(config, root, tabs)
    with closing(sqlite3.connect(file)) as database:
        items = {key: json.loads(value) for key, value in database.execute("SELECT * FROM ItemTable")}

    def write(items):
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute("DELETE FROM ItemTable")
            rows = [(key, json.dumps(value)) for key, value in items.items()]
            database.executemany("INSERT INTO ItemTable VALUES (?, ?)", rows)

    return mangled_json(items), write


def _sublime(config, root, tabs):
    file = editor_stores.write_sublime(config, root, tabs)
    return mangled_json(json.loads(file.read_text())), lambda it: file.write_text(json.dumps(it))


def _pycharm(config, root, tabs):
    file = editor_stores.write_jetbrains(config, root, tabs)
    return mangled_text(file.read_text()), lambda it: file.write_text(it, errors="surrogatepass")


def _zed(config, root, tabs):
    file = editor_stores.write_zed(config, root, tabs)
    good = file.read_bytes()
    columns = [
        "editors SET path",
        "editor_selections SET end",
        "workspaces SET timestamp",
        "items SET active",
    ]
    values = st.none() | st.integers(-(2**63), 2**63 - 1) | st.floats() | st.binary() | st.text()

    def write(change):
        file.write_bytes(good)
        with closing(sqlite3.connect(file)) as database, database:
            database.execute("PRAGMA synchronous = OFF")
            database.execute(f"UPDATE {change[0]} = ? WHERE rowid = 1", change[1:])

    return st.tuples(st.sampled_from(columns), values), write


@pytest.mark.parametrize("store", [_vscode, _sublime, _pycharm, _zed])
def test_spoilt_state_gives_sound_cursors_or_none(store, home, repo, tmp_path, monkeypatch):
    for name in ("HOME", "XDG_CONFIG_HOME", "XDG_DATA_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(limits, "EDITOR_SECONDS", 30)
    monkeypatch.setattr(read_state, "_readings", TimedCalls())
    repo.write(dict.fromkeys(FILES, "total = 1\n" * 9))
    spoilt, write = store(Path(tmp_path), repo.path, [(repo.path / name, 2, 3) for name in FILES])
    view = EditorView(store.__name__.lstrip("_"), os.getpid())
    assert len(read_state.read_editor_state(home, repo.path, view).files) == len(FILES)

    @seeded(30)
    @given(spoilt)
    def check(content):
        write(content)
        _check_cursors(read_state.read_editor_state(home, repo.path, view).files)

    check()

"""Plugins' reports, over the real socket, on a desktop with no focus signal."""

import json
import socket
from contextlib import ExitStack

import pytest
from msgspec.structs import replace

from tests.desktop.bare_desktop import Unavailable
from tests.support.repos import Repo
from wherewasi.editors.app_kinds import Window
from wherewasi.engine import Engine
from wherewasi.model.health_checks import Check
from wherewasi.projects import watch
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.platforms import Desktop
from wherewasi_desktop.runtime.single_instance import Listener
from wherewasi_desktop.runtime.workers import WorkerThread

PATIENCE_MS = 30_000
SSH = "ssh-remote+build"


class Tray:
    def __init__(self, qtbot, observer, path, closing):
        self.observer, self._qtbot, self._path, self._closing = observer, qtbot, path, closing

    def until(self, probe):
        self._qtbot.waitUntil(lambda: bool(probe()), timeout=PATIENCE_MS)

    def connect(self):
        connection = self._closing.enter_context(socket.socket(socket.AF_UNIX))
        connection.connect(str(self._path))
        return connection

    def send(self, action, **details):
        connection = self.connect()
        connection.sendall(json.dumps({"request": "editor", "action": action, **details}).encode() + b"\n")
        return connection

    def report(self, folder, *files, origin=None, **details):
        usual = {"window": "one", "editor": "vscode", "focused": True, "sure": True}
        folders = [{"path": str(folder), "origin": origin}]
        files = [{"path": f"{folder}/{name}", "line": 1, "column": 3} for name in files]
        return self.send("report", **usual | {"folders": folders, "files": files} | details)

    def answer_on(self, connection):
        connection.setblocking(False)
        received = []

        def has_come():
            try:
                received.append(connection.recv(65536))
            except BlockingIOError:
                return False
            return True

        self.until(has_come)
        return json.loads(received[0] or "null")

    def ask(self, action, **details):
        return self.answer_on(self.send(action, **details))


@pytest.fixture
def desktop():
    missing = Unavailable(Check("focus", False, ""))
    return Desktop(missing, missing, missing)


@pytest.fixture
def tray(qtbot, home, repo, desktop):
    repo.git("remote", "add", "origin", "git@example.com:acme/shop.git")
    errors = []
    with Engine(home) as engine, ExitStack() as closing:
        watch.watch(engine, repo.path)
        worker = WorkerThread("git", errors.append)
        observer, listener = (
            AttentionObserver(engine, desktop, worker, errors.append),
            Listener(home.socket_file()),
        )
        for close in (worker.close, observer.stop, listener.close):
            closing.callback(close)
        listener.requested.connect(observer.hear_editor)
        observer.start()
        tray = Tray(qtbot, observer, home.socket_file(), closing)
        tray.until(lambda: observer.checkouts.places)
        yield tray
    assert errors == []


def test_a_report_is_presence_until_its_connection_ends(tray, repo):
    tray.connect()  # one that says nothing holds up no other
    departures = []
    tray.observer.departed.connect(departures.append)
    first = tray.report(repo.path)
    second = tray.report(repo.path, "README.md", "missing.py")
    assert tray.answer_on(first) == {}
    tray.until(lambda: tray.observer.focus.file == "README.md")
    assert tray.ask("view", root=str(repo.path))["files"] == [["README.md", 1, 3, False]]
    second.close()
    tray.until(lambda: departures)
    assert tray.observer.attention.present is None


def test_with_no_idle_signal_a_quiet_editor_is_idleness(tray, repo):
    attention = tray.observer.attention
    attention.settings = replace(attention.settings, away_after=2)
    tray.report(repo.path)
    tray.until(lambda: attention.present)
    tray.until(lambda: not attention.present)
    assert attention.focused


def test_a_forgotten_editors_guess_does_not_take_over_from_one_that_was_left(tray, repo, tmp_path):
    tray.report(repo.path, window="old", editor="neovim", sure=False)
    tray.until(lambda: tray.observer.attention.present)
    other = Repo.new(tmp_path / "docs")
    tray.report(other.path)
    tray.until(lambda: tray.observer.focus.unwatched_root)
    tray.report(other.path, focused=False)
    tray.until(lambda: not tray.observer.focus.unwatched_root)
    assert tray.observer.focus.checkout is None


def test_an_unwatched_repository_is_announced_with_its_editor(tray, tmp_path):
    other, seen = Repo.new(tmp_path / "docs"), []
    tray.observer.unwatched_focused.connect(seen.append)
    tray.report(other.path, "README.md", editor="neovim")
    tray.until(lambda: seen)
    assert (seen[0].unwatched_root, seen[0].editor) == (other.path, "neovim")
    assert tray.ask("folder", window="one") == {"folder": str(other.path)}


@pytest.mark.parametrize("way", ["origin", "name", "container", "container json", "wsl"])
def test_a_remote_window_maps_to_its_local_clone_and_back(tray, repo, monkeypatch, way):
    monkeypatch.setenv("WSL_DISTRO_NAME", "Debian")
    folder, details = {
        "origin": ("/srv/app", {"remote": SSH, "origin": "https://example.com/acme/shop"}),
        "name": ("/srv/shop", {"remote": SSH}),
        "container": ("/workspaces/app", {"remote": f"dev-container+{bytes(repo.path).hex()}"}),
        "container json": (
            "/workspaces/app",
            {"remote": f"dev-container+{json.dumps({'hostPath': str(repo.path)}).encode().hex()}"},
        ),
        "wsl": (repo.path, {"remote": "wsl+debian"}),
    }[way]
    line = tray.report(folder, "README.md", **details)
    tray.until(lambda: tray.observer.focus.file == "README.md")
    assert tray.ask("open", root=str(repo.path), editor="vscode", files=[["a.py", 4, None]]) == {"sent": True}
    assert tray.answer_on(line) == {"open": [{"path": f"{folder}/a.py", "line": 4, "column": None}]}


def test_a_remote_namesake_of_another_origin_is_not_followed(tray):
    tray.report("/srv/shop", "README.md", remote=SSH, origin="https://example.com/other/shop")
    tray.until(lambda: any(not check.ok for check in tray.observer.checks))
    assert "shop (ssh-remote) is not followed" in tray.observer.checks[-1].detail
    assert tray.observer.attention.focused is None


@pytest.mark.parametrize(
    "bad",
    [
        {"window": 7},
        {"editor": "unheard of"},
        {"idle": float("nan")},
        {"idle": "3"},
        {"files": "a.py"},
        {"files": [{"path": "relative.py"}]},
        {"folders": [{"path": "/a\0b"}]},
        {"remote": ["ssh"]},
    ],
)
def test_a_malformed_report_is_refused_and_doctor_says_so(tray, repo, bad):
    assert tray.answer_on(tray.report(repo.path, **bad))["error"]["code"] == "invalid"
    assert "wherewasi setup" in tray.observer.checks[-1].detail


def test_other_malformed_requests_are_refused(tray, repo):
    for action, details in [([], {}), ("view", {}), ("open", {"root": "/", "files": [["../a", 1, 1]]})]:
        assert tray.ask(action, **details)["error"]["code"] == "invalid"
    garbled = tray.connect()
    garbled.sendall(b"[" * 5000 + b"\n")
    assert tray.answer_on(garbled) is None


class Windows:
    status = Check("focus", True, "")

    def start(self, on_change):
        self.show = on_change


class TestWithAFocusSignal:
    @pytest.fixture
    def desktop(self, desktop):
        return Desktop(Windows(), desktop.idle, desktop.hotkeys)

    def test_a_guess_at_the_focus_does_not_overrule_it(self, tray, repo, desktop):
        desktop.focus.show(Window(1, ("firefox",), "The news"))
        tray.report(repo.path, "README.md", editor="neovim", sure=False)
        tray.until(lambda: tray.ask("view", root=str(repo.path))["files"])
        assert tray.observer.attention.focused is None

    def test_a_plugin_losing_the_focus_to_our_own_window_is_not_leaving(self, tray, repo, desktop, qtbot):
        desktop.focus.show(Window(1, ("chromium",), "shop - code-server"))
        tray.report(repo.path, editor="code-server")
        tray.until(lambda: tray.observer.attention.present)
        tray.report(repo.path, editor="code-server", focused=False)
        desktop.focus.show(None)
        qtbot.wait(1500)
        assert tray.observer.attention.present
        desktop.focus.show(Window(2, ("firefox",), "The news"))
        tray.until(lambda: not tray.observer.attention.present)

    def test_a_claim_that_is_never_withdrawn_ends_with_its_window(self, tray, repo, desktop):
        desktop.focus.show(Window(1, ("chromium",), "shop - code-server"))
        tray.report(repo.path, editor="code-server")
        tray.until(lambda: tray.observer.attention.present)
        desktop.focus.show(Window(2, ("firefox",), "The news"))
        tray.until(lambda: not tray.observer.attention.present)

    def test_the_editor_is_remembered_after_leaving_it(self, tray, repo, desktop):
        desktop.focus.show(Window(1, ("geany",), f"README.md - {repo.path} - Geany"))
        tray.until(lambda: tray.observer.attention.present)
        desktop.focus.show(Window(2, ("firefox",), "The news"))
        tray.until(lambda: not tray.observer.attention.present)
        view = tray.ask("view", root=str(repo.path))
        assert [read[0] for read in view.pop("reads")] == ["README.md"]
        assert view == {"editor": "geany", "pid": None, "files": None}

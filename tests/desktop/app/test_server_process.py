"""The tray's end of the real `wherewasi serve`, on loopback."""

import socket
import subprocess
import sys

import httpx
import pytest

from wherewasi.config import load_settings
from wherewasi.config.save import save_settings
from wherewasi.setup.pair_phone import running_servers
from wherewasi_desktop.app.server_process import ServerProcess


class Keeper:
    def __init__(self, qtbot, home, clock):
        self._qtbot, self._home = qtbot, home
        self.server, self.told, self.pauses = ServerProcess(home, clock), [], []
        self.server.failed.connect(self.told.append)
        self.server.process.ended.connect(lambda: self.pauses.append(self.server.pause.interval()))

    def set(self, **values):
        save_settings(self._home.config_file, "serve", values)
        self.server.apply(load_settings(self._home.config_file).serve)

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=120_000)

    def await_url(self):
        self.until(lambda: self.server.state.url)
        return self.server.state.url

    def kill(self):
        deaths = len(self.pauses)
        self.server.process.kill()
        self.until(lambda: len(self.pauses) > deaths)

    @property
    def is_idle(self):
        return not self.server.process.is_running and not self.server.pause.isActive()


@pytest.fixture
def keeper(qtbot, home, clock):
    keeper = Keeper(qtbot, home, clock)
    yield keeper
    keeper.server.close()


def is_healthy(url):
    return httpx.get(f"{url}/health", trust_env=False, timeout=60).is_success


def test_it_runs_only_while_enabled(keeper, engine, caplog):
    keeper.set(port=0)
    assert keeper.is_idle
    keeper.set(enabled=True)
    assert is_healthy(keeper.await_url())
    keeper.set(enabled=False)
    keeper.until(lambda: keeper.is_idle)
    assert (running_servers(engine), keeper.told, caplog.text) == ([], [], "")


def test_only_a_change_restarts_it_and_the_port_is_free_by_then(keeper, engine):
    keeper.set(enabled=True, port=0)
    url, first = keeper.await_url(), keeper.server.process.processId()
    keeper.set(port=0)
    assert (keeper.server.state.url, keeper.server.process.processId()) == (url, first)
    keeper.set(port=int(url.rpartition(":")[2]))
    keeper.set(allow_hosts=["desk.test"])
    assert keeper.await_url() == url
    assert keeper.server.process.processId() != first
    assert httpx.get(f"{url}/health", headers={"Host": "desk.test"}, trust_env=False, timeout=60).is_success
    keeper.server.close()
    assert (keeper.server.process.exitCode(), running_servers(engine), keeper.told) == (0, [], [])


def test_turning_it_off_as_it_starts_leaves_none(keeper, engine):
    keeper.set(enabled=True, port=0)
    keeper.set(enabled=False)
    keeper.until(lambda: keeper.is_idle)
    assert (running_servers(engine), keeper.server.state.url, keeper.told) == ([], "", [])


def test_one_that_dies_comes_back_ever_later_until_it_has_been_steady(keeper, clock):
    keeper.set(enabled=True, port=0)
    keeper.await_url()
    keeper.kill()
    assert is_healthy(keeper.await_url())
    keeper.kill()
    assert not keeper.told
    keeper.await_url()
    keeper.kill()
    assert [it.message for it in keeper.told] == ["The server keeps stopping."]
    keeper.server.retry()
    keeper.await_url()
    clock.advance(60)
    keeper.kill()
    assert keeper.pauses == [1000, 2000, 4000, 1000]


def test_a_port_in_use_is_told_once_and_taken_when_it_is_free(keeper):
    with socket.create_server(("127.0.0.1", 0)) as rival:
        keeper.set(enabled=True, port=(port := rival.getsockname()[1]))
        keeper.until(lambda: len(keeper.pauses) >= 2)
        [failure], [check] = keeper.told, keeper.server.checks
        assert f"Port {port} is in use" in failure.message
        assert "another port in Settings" in failure.hint
        assert (check.ok, check.detail) == (False, f"{failure.message} {failure.hint}")
    assert keeper.await_url() == f"http://127.0.0.1:{port}"
    assert keeper.server.checks == []


def test_an_interpreter_that_has_gone_is_reported(keeper, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "executable", str(tmp_path / "gone"))
    keeper.set(enabled=True, port=0)
    keeper.until(lambda: keeper.told)
    assert "restart the tray" in keeper.told[0].hint


def test_the_tray_loads_none_of_the_servers_libraries():
    script = "import sys, wherewasi_desktop.app.launch, wherewasi_desktop.app.tray_app; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert "wherewasi_desktop.app.server_process" in loaded.split()
    assert not {"fastapi", "starlette", "uvicorn", "cryptography", "segno"} & set(loaded.split())

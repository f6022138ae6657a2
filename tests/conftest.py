"""Each test gets its own wherewasi home, and a git that knows nothing of this machine's settings."""

import gc
import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.support import portable
from tests.support.clocks import Clock
from tests.support.http_api import served  # noqa: F401
from tests.support.hub_clients import raw_client  # noqa: F401
from tests.support.hubs import hub, sqlite_hub  # noqa: F401
from tests.support.keyrings import without_keys
from tests.support.new_journals import copied_journals, migrated_journal  # noqa: F401
from tests.support.postgres import postgres  # noqa: F401
from tests.support.repos import Repo
from tests.support.ssh import ssh  # noqa: F401
from tests.support.wine import wine  # noqa: F401
from wherewasi.engine import Engine
from wherewasi.system.home import HOME_VARIABLE, Home

_GIT_ENVIRONMENT = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_AUTHOR_NAME": "Ada Tester",
    "GIT_AUTHOR_EMAIL": "ada@example.com",
    "GIT_COMMITTER_NAME": "Ada Tester",
    "GIT_COMMITTER_EMAIL": "ada@example.com",
    "GIT_EDITOR": "true",
    # The user's ignore and attributes files apply even with no config.
    "GIT_CONFIG_COUNT": "3",
    "GIT_CONFIG_KEY_0": "core.excludesFile",
    "GIT_CONFIG_VALUE_0": os.devnull,
    "GIT_CONFIG_KEY_1": "core.attributesFile",
    "GIT_CONFIG_VALUE_1": os.devnull,
    # Or each commit would start another git.
    "GIT_CONFIG_KEY_2": "maintenance.auto",
    "GIT_CONFIG_VALUE_2": "false",
}


@pytest.fixture(autouse=True)
def _isolated(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in [name for name in os.environ if name.startswith(("GIT_", "SWAYSOCK", "HYPRLAND_"))]:
        monkeypatch.delenv(name)
    for name in [name for name in os.environ if name.upper().endswith(("_PROXY", "OLLAMA_HOST"))]:
        monkeypatch.delenv(name)
    for name, value in _GIT_ENVIRONMENT.items():
        monkeypatch.setenv(name, value)
    without_keys(monkeypatch)
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    monkeypatch.setenv(HOME_VARIABLE, str(tmp_path / "home"))


@pytest.fixture
def home() -> Home:
    return Home.from_environment()


@pytest.fixture
def clock() -> Clock:
    return Clock()


@pytest.fixture
def engine(home: Home, clock: Clock) -> Iterator[Engine]:
    with Engine(home, clock) as engine:
        yield engine


@pytest.fixture
def repo(tmp_path: Path) -> Repo:
    return Repo.new(tmp_path / "shop")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "portable: passes on macOS and Windows too")
    config.addinivalue_line("markers", "xdist_group: known even where pytest-xdist is not installed")


def pytest_collection_finish() -> None:
    """Or each full garbage collection would walk every module and test again."""
    gc.collect()
    gc.freeze()
    gc.set_threshold(20_000)


def pytest_ignore_collect(collection_path: Path, config: pytest.Config) -> bool | None:
    """Many of the other files cannot even be imported there."""
    is_test_file = collection_path.match("test_*.py")
    return (
        is_test_file and config.option.markexpr == "portable" and not portable.has_any(collection_path)
    ) or None


def pytest_itemcollected(item: pytest.Item) -> None:
    if portable.is_listed(item):
        item.add_marker("portable")
    item.add_marker(pytest.mark.xdist_group(_worker_group(item)))


def _worker_group(item: pytest.Item) -> str:
    """Name the tests that run on one worker. Most are a file's, which share fixtures."""
    if "wine" in item.fixturenames:
        return "wine"  # each worker would take ten seconds to set it up
    # Large groups start first, and a long test that is alone in its file would end the run by itself.
    return "stress" if item.path.parent.name == "stress" else item.nodeid.partition("::")[0]

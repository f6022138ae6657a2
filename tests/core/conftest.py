import os
from collections.abc import Iterator
from pathlib import Path

import pytest

from tests.support.commands import Cli
from tests.support.crews import crew, crew_on_each  # noqa: F401
from tests.support.journals import NO_MODEL, Journal
from tests.support.model_servers import ModelServer
from tests.support.repos import Repo
from tests.support.sites import Site
from tests.support.teams import Team
from tests.support.users import User
from wherewasi.engine import Engine


@pytest.fixture
def me(engine: Engine) -> User:
    return User(engine)


@pytest.fixture
def cli(capsys: pytest.CaptureFixture[str], monkeypatch: pytest.MonkeyPatch) -> Cli:
    for name in ("FORCE_COLOR", "NO_COLOR", "TTY_COMPATIBLE", "WHEREWASI_DEBUG"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("COLUMNS", "100")
    monkeypatch.setenv("TERM", "xterm")
    return Cli(capsys)


@pytest.fixture
def notes(engine: Engine, repo: Repo) -> Journal:
    """Searched by keyword alone, unless the test configures a model."""
    return Journal(engine, repo).configure(NO_MODEL)


@pytest.fixture
def model_server() -> Iterator[ModelServer]:
    with ModelServer() as server:
        yield server


@pytest.fixture
def team(me: User, tmp_path: Path) -> Team:
    return Team.start(me, tmp_path).configure("git")


@pytest.fixture
def site() -> Iterator[Site]:
    with Site() as server:
        yield server


@pytest.fixture
def no_registry_settings(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    for name in [
        name
        for name in os.environ
        if name.upper().startswith(
            ("PIP_", "UV_", "NPM_", "YARN_", "GO", "PDM_", "PIPENV_", "BUN", "GRADLE_")
        )
    ]:
        monkeypatch.delenv(name)
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setenv("HOME", str(tmp_path))

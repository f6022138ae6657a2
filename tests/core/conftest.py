import pytest

from tests.support.commands import Cli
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

import pytest

from tests.support.desktop import Session
from wherewasi_desktop.platforms import StatusChanges


@pytest.fixture
def session(monkeypatch):
    with Session() as session:
        for name in ("DBUS_SESSION_BUS_ADDRESS", "XDG_RUNTIME_DIR"):
            monkeypatch.setenv(name, session.environment[name])
        yield session


@pytest.fixture
def changes():
    return StatusChanges()

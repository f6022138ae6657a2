import pytest

from tests.support.machines import Machine
from wherewasi.sync.http_transport import HttpTransport


@pytest.fixture
def desk(sqlite_hub):
    return Machine(sqlite_hub.person("desk"))


@pytest.fixture
def laptop(sqlite_hub, desk):
    return desk.link(sqlite_hub.machine("laptop"))


@pytest.fixture
def requests(monkeypatch):
    """Each action and its bytes, as they go to the hub."""
    sent, post = [], HttpTransport._post

    def recorded(self, action, content, seconds):
        sent.append((action, content))
        return post(self, action, content, seconds)

    monkeypatch.setattr(HttpTransport, "_post", recorded)
    return sent

import pytest

from wherewasi.system.home import make_private_folder
from wherewasi_desktop.runtime.single_instance import Listener
from wherewasi_desktop.runtime.tray_status import RETRY_SERVER
from wherewasi_desktop.widgets.theme import Theme


@pytest.fixture(scope="session")
def qapp_args():
    return ["wherewasi", "-platform", "offscreen"]


@pytest.fixture
def theme(qapp):
    return Theme("light")


@pytest.fixture
def failing_tray(qapp, home):
    """A tray's socket, which gives this problem for its server until it is asked to try again."""

    def answer(request, reply):
        if request["request"] == RETRY_SERVER:
            server.clear()
        reply({"checks": [], "server": server})

    make_private_folder(home.data_dir)
    server, listener = {"problem": "Port 8002 is in use."}, Listener(home.socket_file())
    listener.requested.connect(answer)
    yield server["problem"]
    listener.close()

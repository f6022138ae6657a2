from importlib import import_module

import pytest

from tests.support.fake_libraries import forget_modules
from tests.support.fake_macos import FakeMac
from wherewasi.system.home import make_private_folder

_PACKAGE = "wherewasi_desktop.platforms.macos"


@pytest.fixture
def mac(monkeypatch):
    forget_modules(_PACKAGE)
    (mac := FakeMac()).install(monkeypatch)
    yield mac
    forget_modules(_PACKAGE)


@pytest.fixture
def system(mac):
    return import_module(_PACKAGE)


@pytest.fixture
def connect(system, qapp, home):
    """Starts the desktop's parts, as a run of the tray does. What the focus source reports is in `seen`."""
    make_private_folder(home.data_dir)
    desktops = []

    def connect():
        desktops.append(desktop := system.connect_desktop())
        connect.seen = []
        desktop.focus.start(connect.seen.append)
        return desktop

    yield connect
    for desktop in desktops[-1:]:
        desktop.close()

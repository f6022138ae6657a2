import pytest

from wherewasi_desktop.windows.look import Look


@pytest.fixture(scope="session")
def qapp_args():
    return ["wherewasi", "-platform", "offscreen"]


@pytest.fixture
def look(qapp):
    return Look("light")

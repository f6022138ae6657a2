import os
import shutil
import subprocess

import pytest

from tests.support.desktop import Screen
from wherewasi.editors import read_state
from wherewasi.editors.timed_calls import TimedCalls
from wherewasi.model import limits


@pytest.fixture
def user(tmp_path, monkeypatch):
    """A home folder of its own, which also keeps the editors of whoever runs the tests out of reach."""
    for name in [name for name in os.environ if name.startswith(("XDG_", "NVIM", "TMUX"))]:
        monkeypatch.delenv(name)
    for name in ("VISUAL", "EDITOR", "TERMINAL", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)
    (folder := tmp_path / "user").mkdir()
    monkeypatch.setenv("HOME", str(folder))
    # A busy machine must not decide what a test sees.
    monkeypatch.setattr(limits, "EDITOR_SECONDS", 30)
    monkeypatch.setattr(read_state, "_readings", TimedCalls(stand_in_seconds=600))
    return folder


@pytest.fixture
def screen(user, monkeypatch):
    with Screen() as screen:
        monkeypatch.setenv("HOME", str(screen.folder))
        yield screen


@pytest.fixture
def run_as(user):
    """Starts a process under an editor's name."""
    started = []

    def run_as(name):
        (user / name).symlink_to(shutil.which("cat"))
        started.append(subprocess.Popen([user / name], stdin=subprocess.PIPE))
        return started[-1]

    yield run_as
    for process in started:
        process.communicate()

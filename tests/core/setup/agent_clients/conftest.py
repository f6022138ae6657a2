import os
import sys
from pathlib import Path

import pytest

from tests.support.commands import PROGRAM
from tests.support.user_folders import move_home


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    for name in ("CLAUDE_PROJECT_DIR", "WHEREWASI_PROJECT", "WHEREWASI_TOOLS"):
        monkeypatch.delenv(name, raising=False)
    return move_home(monkeypatch, tmp_path / "user")


@pytest.fixture
def not_installed(tmp_path, monkeypatch):
    """A PATH with Python and the usual programs, and no wherewasi."""
    (folder := tmp_path / "programs").mkdir()
    (folder / "python3").symlink_to(Path(sys.executable).resolve())
    usual = [each for each in os.get_exec_path() if not Path(each, "wherewasi").exists()]
    monkeypatch.setenv("PATH", os.pathsep.join([str(folder), *usual]))
    return folder


@pytest.fixture
def installed(not_installed):
    (not_installed / "wherewasi").symlink_to(PROGRAM)

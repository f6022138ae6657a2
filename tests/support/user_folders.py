"""A scratch home folder, so that no test looks through the real one or adds to its login items."""

import os
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.support.repos import Repo
from wherewasi.system import guarded_folders


def move_home(monkeypatch: pytest.MonkeyPatch, folder: Path) -> Path:
    folder.mkdir()
    monkeypatch.setenv("HOME", str(folder))
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME"):
        monkeypatch.delenv(name, raising=False)
    for kind in ("CONFIG", "DATA", "CACHE", "STATE"):
        monkeypatch.setenv(f"XDG_{kind}_HOME", str(folder / f".{kind.lower()}"))
    return folder


def last_used(repo: Repo, at: float) -> Repo:
    for name in ("HEAD", "index", "logs/HEAD"):
        os.utime(repo.path / ".git" / name, (at, at))
    return repo


def guard_as_macos(monkeypatch):
    """Has the folders count as guarded that do on macOS, and returns a list of all that are then listed."""
    monkeypatch.setattr(guarded_folders, "sys", SimpleNamespace(platform="darwin"))
    listed, scandir = [], os.scandir
    monkeypatch.setattr(os, "scandir", lambda folder: listed.append(folder) or scandir(folder))
    return listed

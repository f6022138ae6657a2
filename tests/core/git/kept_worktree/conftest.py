import time
from contextlib import closing

import pytest

from tests.support.kept_worktrees import edits_in
from wherewasi.git import lookouts, stamps
from wherewasi.git.remembering import RememberedRepositories


@pytest.fixture(params=["notified", "stamped"])
def lookout(request, monkeypatch):
    """This file system's times are far finer than the two seconds that are allowed for."""
    monkeypatch.setattr(stamps, "_SETTLED_NS", 50_000_000)
    monkeypatch.setattr(lookouts, "is_local", lambda _: request.param == "notified")


@pytest.fixture
def shop(repo, tmp_path, monkeypatch):
    monkeypatch.delenv("GIT_CONFIG_COUNT")  # which overrides core.excludesFile
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    (tmp_path / "config/git").mkdir(parents=True)
    repo.git("config", "maintenance.auto", "false")
    repo.write({"build/kept.txt": "kept\n", "src/deep/cart.py": "total = 0\n", "! src": "odd\n"})
    (repo.path / "link").symlink_to("README.md")
    repo.commit("Add a cart")
    repo.commit("Ignore the build", {".gitignore": "build/\nnode_modules/\n*.log\n"})
    repo.git("mv", "! src", "renamed")
    repo.write({"node_modules/left/pad.js": "", "logs/today.log": "", "notes.txt": "new\n"})
    repo.write({"cache/.gitignore": "*\n", "cache/data": ""})
    (repo.path / "empty/too").mkdir(parents=True)
    return repo


@pytest.fixture
def repositories(lookout, clock):
    with closing(RememberedRepositories(clock)) as remembered:
        yield remembered


@pytest.fixture
def look(shop, repositories):
    return lambda: edits_in(repositories.at(shop.path))


@pytest.fixture
def is_kept(look, commands):
    def after_four_looks():
        time.sleep(0.1)
        look(), look(), look(), commands.clear(), look()
        return not commands

    return after_four_looks

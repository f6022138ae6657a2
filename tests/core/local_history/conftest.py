import time
from posixpath import dirname

import pytest
from msgspec.structs import replace

from tests.support.disk import numbered_lines
from wherewasi.capture.tracker import Tracker
from wherewasi.local_history.keeper import Keeper
from wherewasi.local_history.loss_rules import Witness

TYPING = Witness(is_attended=True, idle_seconds=0)


class Tray:
    """What the tray does for one checkout, without its timers."""

    def __init__(self, engine, repo):
        self.engine, self.repo = engine, repo
        self.keeper = Keeper(engine, Tracker(engine, repo.path))
        self.look()

    def look(self, *paths, witness=TYPING):
        self.keeper.tracker.catch_up(witness.is_attended)
        assert self.keeper.read(set(paths) or None, None)
        return self.keeper.follow(witness)

    def save(self, files, witness=TYPING):
        self.repo.write(files)
        return self.look(*files, witness=witness)

    def judge(self, *paths, by_git=False, witness=TYPING):
        """Read the files, and return the discards. With `by_git`, each was seen to be deleted."""
        folders = {dirname(path) for path in paths}
        deleted_at = dict.fromkeys(paths, time.time()) if by_git else {}
        witness = replace(witness, watched_folders=folders, deleted_at=deleted_at, at=time.time())
        self.look(*paths, witness=witness)
        return self.keeper.settle(witness)


@pytest.fixture
def tray(engine, repo):
    repo.commit("Add the files", {"cart.py": numbered_lines(30), "lib/tax.py": numbered_lines(30, "tax")})
    return Tray(engine, repo)

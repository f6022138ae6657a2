"""Where Take me back goes when an editor's state file, its title and the last edit disagree."""

import os
import time

import pytest

from tests.support.editor_stores import STORES
from tests.support.editors import SOURCE
from wherewasi.capture.save import CaptureRequest
from wherewasi.capture.tracker import Tracker
from wherewasi.card.go_back import go_back
from wherewasi.model.cursors import EditorView
from wherewasi.model.reading import FileRead
from wherewasi.model.snapshots import FOCUS

each_editor = pytest.mark.parametrize("editor", STORES)


class Day:
    """Each thing happens some seconds ago, and `leave` gives the files that Take me back would open."""

    def __init__(self, engine, repo, user, editor, pid):
        self.engine, self.repo, self.user, self.editor, self.pid = engine, repo, user, editor, pid
        self.now, self.reads = time.time(), ()
        self.tracker = Tracker(engine, repo.path)

    def save_tabs(self, ago, *tabs):
        _, folder, write = STORES[self.editor]
        file = write(
            self.user / folder, self.repo.path, [(self.repo.path / name, at, 1) for name, at in tabs]
        )
        os.utime(file, (self.now - ago,) * 2)

    def edit(self, ago, name, line):
        self.repo.write({name: (self.repo.path / name).read_text().replace(f"naïve_{line} ", "changed ")})
        os.utime(self.repo.path / name, (self.now - ago,) * 2)

    def title(self, ago, name, given_at=None):
        self.reads = (FileRead(name, 30, self.now - ago, given_at=given_at),)

    @property
    def view(self):
        return EditorView(self.editor, self.pid, reads=self.reads)

    def roll(self):
        self.tracker.roll(None, self.view)

    def leave(self):
        self.tracker.snapshot(CaptureRequest(FOCUS, view=self.view))
        return [(it.path, it.line) for it in go_back(self.engine, self.repo.path).cursors]


@pytest.fixture
def editor():
    return "pycharm"


@pytest.fixture
def day(engine, repo, user, editor, run_as):
    repo.commit("Add", dict.fromkeys(("README.md", "cart.txt", "tax.txt", "old/tax.txt"), SOURCE))
    return Day(engine, repo, user, editor, run_as("editor").pid)


@each_editor
@pytest.mark.parametrize("has_rolled", [True, False])
def test_a_later_edit_beats_the_state_file_whose_other_tabs_stay(day, has_rolled):
    day.save_tabs(200, ("README.md", 1), ("cart.txt", 3), ("tax.txt", 7))
    if has_rolled:
        day.roll()
    day.edit(20, "cart.txt", 30)
    expected = [("cart.txt", 30), ("README.md", 1), ("tax.txt", 7)]
    assert [day.leave(), day.leave()] == [expected, expected]


@each_editor
def test_a_later_title_beats_both(day):
    day.save_tabs(200, ("README.md", 1), ("tax.txt", 7))
    day.roll()
    day.edit(60, "cart.txt", 30)
    day.title(0, "tax.txt")
    assert day.leave() == [("tax.txt", 7), ("cart.txt", 30), ("README.md", 1)]


@each_editor
def test_a_later_state_file_beats_both(day):
    day.roll()
    day.edit(60, "cart.txt", 30)
    day.title(50, "cart.txt")
    day.save_tabs(10, ("tax.txt", 7), ("cart.txt", 12))
    assert day.leave() == [("tax.txt", 7), ("cart.txt", 12)]


def test_an_edit_still_counts_once_it_is_committed(day, repo):
    day.save_tabs(200, ("README.md", 1))
    day.roll()
    day.edit(20, "cart.txt", 30)
    day.roll()
    repo.git("commit", "--quiet", "--all", "--message", "Fix the sum")
    day.tracker.catch_up(attended=True)
    assert day.leave()[0] == ("cart.txt", 30)


def test_a_title_does_not_contradict_a_namesake(day):
    day.save_tabs(200, ("old/tax.txt", 7))
    day.title(0, "tax.txt")
    assert day.leave() == [("old/tax.txt", 7)]


def test_jetbrains_tabs_are_no_newer_for_being_written_again_with_other_settings(day):
    day.save_tabs(200, ("README.md", 1))
    day.roll()
    day.edit(20, "cart.txt", 30)
    day.save_tabs(10, ("README.md", 1))
    assert day.leave()[0] == ("cart.txt", 30)


def test_the_branch_that_is_left_gets_the_freshest_place_too(day, repo, me, run_as):
    run_as("pycharm")
    repo.git("branch", "other")
    day.save_tabs(-10, ("README.md", 1))
    day.roll()
    day.edit(-20, "cart.txt", 30)
    day.roll()
    repo.git("switch", "--quiet", "other")
    day.tracker.catch_up(attended=True)
    assert [(it.path, it.line) for it in me.card(repo, "main").files][:1] == [("cart.txt", 30)]


@pytest.mark.parametrize("editor", ["helix"])
@pytest.mark.parametrize(("started_ago", "front"), [(100, "cart.txt"), (10, "tax.txt")])
def test_a_terminal_editors_argument_is_as_old_as_the_editor(day, started_ago, front):
    day.roll()
    day.edit(50, "cart.txt", 30)
    day.title(0, "tax.txt", given_at=day.now - started_ago)
    assert day.leave()[0][0] == front

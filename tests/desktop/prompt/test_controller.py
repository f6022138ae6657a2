"""The prompt over real repositories, on a desktop with no focus signal."""

import os
import shutil

import pytest
from PySide6.QtCore import Qt

from tests.desktop.bare_desktop import Unavailable
from tests.support.hooked_agents import HookedAgent
from tests.support.repos import Repo
from tests.support.users import User
from wherewasi.card.load import recent_branches
from wherewasi.entries.forget import forget
from wherewasi.model.focus import Focus, FocusKind
from wherewasi.model.health_checks import Check
from wherewasi.projects.from_folder import locate
from wherewasi.projects.watch import watch
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.platforms import Desktop
from wherewasi_desktop.prompt.controller import PromptController
from wherewasi_desktop.prompt.note_saver import NoteSaver
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.placement import Corner


class Tray:
    def __init__(self, qtbot, engine, theme):
        self._qtbot, self._engine, self.errors = qtbot, engine, []
        self.worker = WorkerThread("git", self.errors.append)
        nothing = Unavailable(Check("focus", False, ""))
        desktop = Desktop(nothing, nothing, nothing)
        self.observer = AttentionObserver(engine, desktop, self.worker, self.errors.append)
        self.saver = NoteSaver(engine, self.observer, self.worker, self.worker)
        self.controller = PromptController(self.observer, self.saver, theme, Corner())
        self.prompt, self.nudge = self.controller.prompt, self.controller.nudge
        qtbot.addWidget(self.prompt)
        qtbot.addWidget(self.nudge)

    def watch(self, *repos):
        for repo in repos:
            watch(self._engine, repo.path)
        self.observer.checkouts.reload()
        self.until(lambda: len(self.observer.checkouts.places) == len(repos))
        self.controller.recent = [each.place for each in recent_branches(self._engine, 5)]

    def place(self, repo):
        return locate(self._engine, repo.path).place

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)

    def settle(self):
        done = []
        self.worker.run(lambda: None, done.append)
        self.until(lambda: done)

    def ask(self, repo, text=""):
        self.controller.ask(self.place(repo))
        self.until(lambda: "already saved" in self.prompt.status.text())
        self.type(text)

    def type(self, text):
        self._qtbot.keyClicks(self.prompt.field, text)

    def press(self, key):
        self._qtbot.keyClick(self.prompt.field, getattr(Qt.Key, f"Key_{key}"))

    def submit(self):
        with self._qtbot.waitSignal(self.saver.noted, timeout=60_000):
            self.press("Return")

    def leave_by_switching(self, repo, branch):
        repo.git("branch", branch)
        self.watch(repo)
        self.observer.checkouts.roll(self.place(repo).checkout, None, None, lambda _: None)
        self.settle()
        repo.commit("Work", {"cart.py": "total = 1\n"})
        repo.git("switch", branch)
        self.until(self.nudge.isVisible)


@pytest.fixture
def tray(qtbot, engine, theme):
    tray = Tray(qtbot, engine, theme)
    yield tray
    tray.observer.stop()
    tray.worker.close()


@pytest.fixture
def me(engine):
    return User(engine)


@pytest.fixture
def docs(tmp_path):
    return Repo.new(tmp_path / "docs")


@pytest.mark.parametrize("presenting", [False, True])
def test_the_prompt_shows_its_draft_unless_the_user_is_presenting(tray, repo, presenting):
    repo.write({"a.py": "# TODO: leave the wombat account\n"})
    tray.watch(repo)
    tray.controller.conceals = presenting
    tray.ask(repo)
    assert ("wombat" in tray.prompt.field.placeholderText()) != presenting


def test_one_key_sends_what_was_typed_to_a_new_snapshot_of_another_place(tray, me, repo, docs):
    docs.write({"guide.md": "words\n"})
    tray.watch(repo, docs)
    tray.ask(repo, "half ")
    tray.press("Down")
    assert tray.prompt.chip.label == "docs · main"
    tray.type("a thought -> finish it")
    tray.submit()
    card = me.card(docs)
    assert (card.hypothesis, card.next, card.files[0].path) == ("half a thought", "finish it", "guide.md")
    assert me.note(repo) is None


def test_a_place_that_was_passed_by_gets_no_snapshot_and_lends_no_draft(tray, me, repo, docs):
    repo.write({"a.py": "# TODO: leave the wombat account\n"})
    tray.watch(repo, docs)
    tray.ask(repo)
    tray.press("Down")
    tray.press("Tab")
    assert tray.prompt.field.text() == ""
    tray.press("Up")
    tray.press("Tab")
    tray.submit()
    assert "wombat" in me.note(repo)
    assert me.card(docs).snapshot_count == 0


def test_tab_takes_the_task_of_the_agent_that_works_here(tray, engine, repo, qtbot):
    repo.write({"a.py": "# TODO: leave the wombat account\n"})
    tray.watch(repo)
    HookedAgent(engine, repo).prompt("Add VAT to the invoices")
    tray.ask(repo)
    qtbot.waitUntil(lambda: tray.prompt.field.placeholderText() == "Add VAT to the invoices")
    tray.press("Tab")
    assert tray.prompt.field.text() == "Add VAT to the invoices"


def test_a_click_chooses_a_branch_that_is_not_checked_out(tray, me, repo, qtbot):
    repo.git("switch", "-c", "fix")
    repo.write({"cart.py": "total = 1\n"})
    me.capture(repo)
    repo.git("stash", "--include-untracked")
    repo.git("switch", "main")
    tray.watch(repo)
    tray.ask(repo, "for the fix")
    qtbot.mouseClick(tray.prompt.chip, Qt.MouseButton.LeftButton)
    qtbot.mouseClick(tray.prompt.targets.rows[1], Qt.MouseButton.LeftButton)
    assert (tray.prompt.targets.isVisible(), tray.prompt.focusWidget()) == (False, tray.prompt.field)
    tray.submit()
    assert (me.note(repo, "fix"), me.note(repo)) == ("for the fix", None)
    assert me.card(repo, "fix").snapshot_count == 1


def test_a_switch_before_the_snapshot_does_not_take_the_note_along(tray, me, repo, docs):
    me.capture(docs)
    tray.watch(repo, docs)
    tray.ask(repo, "for main")
    tray.press("Down")
    docs.git("switch", "-c", "other")
    tray.submit()
    assert (me.note(docs, "main"), me.note(docs, "other")) == ("for main", None)


def test_a_note_whose_place_has_gone_is_kept_and_can_go_to_another(tray, me, repo, docs):
    tray.watch(repo, docs)
    tray.ask(repo, "do not lose me")
    tray.press("Down")
    shutil.move(docs.path, docs.path.with_name("gone"))
    tray.press("Return")
    tray.until(tray.nudge.isVisible)
    assert "lose" not in " ".join(tray.nudge.gist())
    assert tray.controller.focus_pending_note()
    assert (tray.prompt.chip.label, tray.prompt.status.text()[:9]) == ("docs · main", "Not saved")
    tray.press("Down")
    tray.submit()
    assert me.note(repo) == "do not lose me"


def test_a_note_whose_snapshot_was_forgotten_takes_another_on_the_next_try(tray, me, engine, repo):
    tray.watch(repo)
    tray.ask(repo, "do not lose me")
    forget(engine, me.card(repo).snapshots[0].id)
    tray.press("Return")
    tray.until(tray.nudge.isVisible)
    tray.controller.focus_pending_note()
    tray.submit()
    assert me.note(repo) == "do not lose me"


@pytest.mark.parametrize("opens_in_docs", [False, True])
def test_half_typed_text_comes_back_with_its_place(tray, repo, docs, opens_in_docs):
    tray.watch(repo, docs)
    tray.ask(repo, "half a")
    tray.press("Down")
    tray.press("Escape")
    tray.controller.ask(tray.place(docs if opens_in_docs else repo))
    assert (tray.prompt.field.text(), tray.prompt.chip.label) == ("half a", "docs · main")
    tray.submit()
    tray.ask(docs if not opens_in_docs else repo)
    assert tray.prompt.field.text() == ""


def test_two_clones_on_one_branch_are_told_apart(tray, repo, tmp_path):
    first, second = (repo.clone(tmp_path / name / "shop") for name in ("first", "second"))
    tray.watch(first, second)
    tray.ask(first)
    assert tray.prompt.chip.label.endswith("main (first/shop)")
    tray.press("Down")
    assert tray.prompt.chip.label.endswith("main (second/shop)")


@pytest.mark.parametrize(("seconds_ahead", "meant"), [(None, "main"), (1, "fix"), (3600, "main")])
def test_the_hotkey_answers_a_nudge_unless_a_change_was_just_saved(
    tray, me, clock, repo, seconds_ahead, meant
):
    tray.leave_by_switching(repo, "fix")
    if seconds_ahead:
        repo.write({"tax.py": "rate = 2\n"})
        os.utime(repo.path / "tax.py", (clock() + seconds_ahead,) * 2)
    assert tray.controller.focus_pending_note()
    tray.type("mine")
    tray.settle()
    assert tray.prompt.chip.label.endswith(meant)
    tray.submit()
    assert [name for name in ("main", "fix") if me.note(repo, name)] == [meant]


def test_a_click_on_the_nudge_means_its_place_whatever_was_saved(tray, repo):
    tray.leave_by_switching(repo, "fix")
    repo.write({"tax.py": "rate = 2\n"})
    tray.nudge.accepted.emit()
    tray.settle()
    assert tray.prompt.chip.label.endswith("main")


def test_a_nudge_that_faded_in_a_call_wins_over_a_repository_that_was_passed_through(tray, me, repo, docs):
    tray.watch(repo, docs)
    tray.observer.focus, tray.observer.last_checkout = Focus(FocusKind.CALL), tray.place(docs).checkout
    tray.observer.attention.unanswered = tray.place(repo)
    assert tray.controller.focus_pending_note()
    tray.type("mine")
    tray.submit()
    assert (me.note(repo), me.note(docs)) == ("mine", None)


@pytest.mark.parametrize(("typed", "is_kept"), [("", False), ("half a", True)])
def test_an_empty_prompt_that_was_left_for_another_place_gives_way(tray, repo, docs, typed, is_kept):
    tray.watch(repo, docs)
    tray.ask(repo, typed)
    tray.prompt.isActiveWindow = lambda: False
    tray.prompt.lost_keyboard.emit()
    tray.observer.attention.focused = tray.place(docs)
    assert tray.controller.focus_pending_note() == is_kept

"""The offer to watch a repository, over a real observer, journal and git."""

import time

import pytest
from msgspec.structs import replace

from tests.desktop.bare_desktop import Unavailable
from wherewasi.config import QuietHours
from wherewasi.model.focus import Focus, FocusKind
from wherewasi.model.health_checks import Check
from wherewasi.projects import watch, watch_offers
from wherewasi_desktop.app.first_run import FirstRun
from wherewasi_desktop.app.notices import Notices
from wherewasi_desktop.attention.observer import AttentionObserver
from wherewasi_desktop.platforms import Desktop
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.placement import Corner


class Visitor:
    def __init__(self, qtbot, engine, theme, root):
        self._qtbot, self._engine, self._theme, self._root = qtbot, engine, theme, root
        absent, self.failures, self.welcomes = Unavailable(Check("focus", False, "")), [], []
        self._worker = WorkerThread("git", self.failures.append)
        self.observer = AttentionObserver(
            engine, Desktop(absent, absent, absent), self._worker, self.failures.append
        )
        self.notices = Notices(engine.home.data_dir, theme, Corner())
        qtbot.addWidget(self.notices.window)
        self.restart()

    def restart(self):
        parts = (self._engine, self.observer, self._worker, self.notices, self._theme, Corner())
        self.first_run = FirstRun(*parts, lambda: self.welcomes.append(True))
        self.first_run.staying.setInterval(0)

    def is_offered(self, **details):
        focus = Focus(FocusKind.UNWATCHED_REPOSITORY, unwatched_root=self._root, editor="geany")
        self.observer.focus = replace(focus, **details)
        self.observer.unwatched_focused.emit(self.observer.focus)
        self.until(lambda: not self.first_run.staying.isActive())
        self.settle()
        return bool(self.first_run.offer and self.first_run.offer.isVisible())

    def settle(self):
        for _ in range(2):
            done = []
            self._worker.run(lambda: True, done.append)
            self.until(done.copy)

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)

    def leave(self):
        self.observer.screen_exposed.emit()
        self.observer.stop()
        self._worker.close()


@pytest.fixture
def visitor(qtbot, engine, theme, repo):
    visitor = Visitor(qtbot, engine, theme, repo.path)
    yield visitor
    visitor.leave()
    assert visitor.failures == []


def test_the_offer_fades_and_never_returns(visitor):
    assert visitor.is_offered()
    visitor.first_run.offer.countdown.start(0)
    visitor.until(visitor.first_run.offer.isHidden)
    assert not visitor.is_offered()
    visitor.restart()
    assert not visitor.is_offered()


def test_accepting_watches_it(visitor, engine, repo):
    assert visitor.is_offered()
    visitor.first_run.offer.watch.click()
    visitor.until(lambda: visitor.notices.window.message.text() == "Watching shop.")
    assert [each.path for each in watch.watched_checkouts(engine)] == [repo.path]


def test_a_bad_moment_brings_none_and_does_not_use_it_up(visitor, engine, home):
    usual, local = engine.settings, time.localtime(engine.now())
    minute = local.tm_hour * 60 + local.tm_min
    quiet = replace(usual.attention, quiet_hours=QuietHours(minute, minute + 1))
    for engine.settings in replace(usual, presenting=True), replace(usual, attention=quiet):
        assert not visitor.is_offered()
    engine.settings = usual
    assert not visitor.is_offered(editor=None)
    assert not visitor.is_offered(fullscreen=True)
    with watch_offers.announce_welcome(home):
        assert not visitor.is_offered()
    visitor.observer.pause(engine.now() + 1)
    assert not visitor.is_offered()
    assert visitor.first_run.offer is None, "its window is built on first need"
    visitor.observer.pause(0)
    assert visitor.is_offered()


def test_a_call_withdraws_it(visitor):
    assert visitor.is_offered()
    visitor.observer.screen_exposed.emit()
    assert visitor.first_run.offer.isHidden()


def test_the_welcome_opens_at_the_first_start_only(visitor):
    for is_first in (True, False):
        visitor.restart()
        visitor.first_run.start()
        visitor.settle()
        assert visitor.first_run.is_welcoming == is_first
    assert visitor.welcomes == [True]

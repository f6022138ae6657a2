"""The offer to watch a repository, over a real observer, journal and git."""

import time
from dataclasses import replace

import pytest

from wherewasi.config import QuietHours
from wherewasi.model.focus import Focus, FocusKind
from wherewasi.model.health_checks import Check
from wherewasi.projects import watch, watch_offers
from wherewasi_desktop.app.first_run import Greeting
from wherewasi_desktop.app.notices import Notices
from wherewasi_desktop.attention.observer import Observer
from wherewasi_desktop.platforms import Desktop, Unavailable
from wherewasi_desktop.runtime.workers import Lane
from wherewasi_desktop.widgets.placement import Corner


class Visitor:
    def __init__(self, qtbot, engine, look, root):
        self._qtbot, self._engine, self._look, self._root = qtbot, engine, look, root
        absent, self.failures, self.welcomes = Unavailable(Check("focus", False, "")), [], []
        self._lane = Lane("git", self.failures.append)
        self.observer = Observer(engine, Desktop(absent, absent, absent), self._lane, self.failures.append)
        self.notices = Notices(engine.home.data_dir, look, Corner())
        qtbot.addWidget(self.notices.window)
        self.restart()

    def restart(self):
        parts = (self._engine, self.observer, self._lane, self.notices, self._look, Corner())
        self.greeting = Greeting(*parts, lambda: self.welcomes.append(True))
        self.greeting.staying.setInterval(0)

    def is_offered(self, **details):
        focus = Focus(FocusKind.UNWATCHED_REPOSITORY, unwatched_root=self._root, editor="geany")
        self.observer.focus = replace(focus, **details)
        self.observer.unwatched_focused.emit(self.observer.focus)
        self.until(lambda: not self.greeting.staying.isActive())
        self.settle()
        return bool(self.greeting.offer and self.greeting.offer.isVisible())

    def settle(self):
        for _ in range(2):
            done = []
            self._lane.run(lambda: True, done.append)
            self.until(done.copy)

    def until(self, holds):
        self._qtbot.waitUntil(lambda: bool(holds()), timeout=60_000)

    def leave(self):
        self.observer.screen_exposed.emit()
        self.observer.stop()
        self._lane.close()


@pytest.fixture
def visitor(qtbot, engine, look, repo):
    visitor = Visitor(qtbot, engine, look, repo.path)
    yield visitor
    visitor.leave()
    assert visitor.failures == []


def test_the_offer_fades_and_never_returns(visitor):
    assert visitor.is_offered()
    visitor.greeting.offer.countdown.start(0)
    visitor.until(visitor.greeting.offer.isHidden)
    assert not visitor.is_offered()
    visitor.restart()
    assert not visitor.is_offered()


def test_accepting_watches_it(visitor, engine, repo):
    assert visitor.is_offered()
    visitor.greeting.offer.watch.click()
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
    assert visitor.greeting.offer is None, "its window is built on first need"
    visitor.observer.pause(0)
    assert visitor.is_offered()


def test_a_call_withdraws_it(visitor):
    assert visitor.is_offered()
    visitor.observer.screen_exposed.emit()
    assert visitor.greeting.offer.isHidden()


def test_the_welcome_opens_at_the_first_start_only(visitor):
    for is_first in (True, False):
        visitor.restart()
        visitor.greeting.start()
        visitor.settle()
        assert visitor.greeting.is_welcoming == is_first
    assert visitor.welcomes == [True]

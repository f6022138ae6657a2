"""A day's switches at full speed, against the real tray on a private desktop."""

import itertools
import statistics
import time
from collections import Counter
from contextlib import closing, contextmanager
from typing import NamedTuple

import psutil
from Xlib import X, display
from Xlib.protocol.event import ClientMessage

from tests.support.desktop import Screen
from tests.support.desktop_desk import FILE, Desk
from tests.support.disk import sql
from tests.support.journals import NO_MODEL
from tests.support.repos import Repo
from wherewasi.system.home import Home

_PATIENCE_SECONDS = 30
_WORKER_SECONDS = 120
_FROM_A_PAGER = 2


class Usage(NamedTuple):
    memory: float
    threads: int
    descriptors: int
    children: int


@contextmanager
def busy_desk(folder):
    """Every return is due a card, and every call a nudge. The tray logs each thing that it decides."""
    with Screen() as screen:
        screen.start_panel()
        desk = Desk(screen, Home.at(folder / "home"), Repo.new(folder / "code/shop"))
        desk.other = Repo.new(folder / "code/docs")
        desk.configure(NO_MODEL, away_after=1)
        desk.command("watch", folder / "code")
        desk.start_tray(WHEREWASI_DEBUG="1")
        desk.editor = screen.open_app("XTerm", "in the shop", "sh", cwd=desk.repo.path)
        desk.return_to_editor()
        yield desk
        assert desk.tray.poll() is None
        assert "Traceback" not in desk.errors.read_text()


class Switcher:
    """Each switch waits until the tray has seen it, so that none is lost in the next."""

    def __init__(self, desk, stack):
        screen, self.desk = desk.screen, desk
        self.display = stack.enter_context(closing(display.Display(screen.environment["DISPLAY"])))
        self.log = stack.enter_context(desk.errors.open())
        self.decided, self.made = Counter(), Counter()
        others = [
            screen.open_app("firefox", "a page", "cat"),
            screen.open_app("XTerm", "in the docs", "sh", cwd=desk.other.path),
            screen.open_app("zoom", "a call", "cat"),
        ]
        desk.return_to_editor()
        self.windows = itertools.cycle([window for other in others for window in (other, desk.editor)])
        for name in (names := [f"topic{number}" for number in range(5)]):
            desk.repo.git("branch", name)
        self.branches = itertools.cycle(names)

    def switch(self, count):
        """One in ten is of the branch, after an edit."""
        goal = self.made.total() + count
        while self.made.total() < goal:
            for _ in range(18):
                self._focus(next(self.windows))
            for _ in range(2):
                self._branch(next(self.branches))

    def usage(self):
        """Once the background worker has ended. Medians, since a picture may be under way at any moment."""
        process, samples = psutil.Process(self.desk.tray.pid), []
        deadline = time.monotonic() + _WORKER_SECONDS
        while process.children() and time.monotonic() < deadline:
            self.desk.linger(1)
        for _ in range(9):
            self.desk.linger(0.5)
            memory, children = process.memory_info().rss / 2**20, len(process.children(recursive=True))
            samples.append((memory, process.num_threads(), process.num_fds(), children))
        return Usage(*map(statistics.median, zip(*samples, strict=True)))

    def _focus(self, window):
        self._news()
        root, kind = self.display.screen().root, self.display.intern_atom("_NET_ACTIVE_WINDOW")
        message = ClientMessage(window=int(window), client_type=kind, data=(32, [_FROM_A_PAGER, 0, 0, 0, 0]))
        root.send_event(message, X.SubstructureRedirectMask | X.SubstructureNotifyMask)
        self.display.flush()
        _await(lambda: "Focus: " in self._news(), "the tray sees the focus move")
        self.made["focus"] += 1

    def _branch(self, name):
        desk = self.desk
        desk.screen.xdotool("key", "shift")
        desk.repo.write({FILE: f"edit {self.made.total()}\n"})
        desk.repo.git("switch", "--quiet", name)
        before = self._snapshots()
        _await(lambda: self._snapshots() > before, "the tray files the branch that was left")
        self.made["branch"] += 1

    def _snapshots(self):
        return sql(self.desk.home.store_file, "SELECT count(*) FROM revisions")

    def _news(self):
        news = self.log.read()
        self.decided.update(line.rpartition(" ")[2] for line in news.split("\n") if "Decided: " in line)
        return news


def _await(probe, what):
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not probe():
        assert time.monotonic() < deadline, f"gave up waiting until {what}"
        time.sleep(0.01)

"""One worktree that a server is asked about: its memo, and the lookout that says when that is out of date.

Every `git status` names what is ignored. If a lookout that covers all the rest was there before git ran, then
git's answer stands until the lookout has news.
"""

import math
import threading
import time
from collections.abc import Set
from pathlib import Path

from wherewasi.git.lookouts import Lookout, News, look_out
from wherewasi.git.memo import Memo
from wherewasi.model import limits


class KeptWorktree:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._lock = threading.Lock()
        self._lookout: Lookout | None = None
        self._timer: threading.Timer | None = None
        self._memo, self._git_state = Memo(), object()
        self._asked_at = self._unfit_at = -math.inf

    def memo(self, git_state: object) -> Memo:
        """`git_state` is the same object for as long as git's own files are unchanged."""
        with self._lock:
            news = self._lookout.news(self._memo.ignored or frozenset()) if self._lookout else News.LOST
            if news is News.LOST:
                self._release()
            elif news is News.FILES or git_state is not self._git_state:
                self._memo, self._git_state = Memo(), git_state
            return self._memo if self._lookout else Memo()

    def is_worth_watching(self) -> bool:
        """Asked before each `git status`. Rare requests would gain nothing by a lookout."""
        with self._lock:
            before, self._asked_at = self._asked_at, time.monotonic()
            is_often = self._asked_at - before < limits.GIT_ANSWER_SECONDS
            was_unfit = self._asked_at - self._unfit_at < limits.LOOKOUT_SECONDS
            return self._lookout is not None or (is_often and not was_unfit)

    def learn(self, memo: Memo, ignored: Set[str]) -> None:
        """What git has just called ignored, in a request that was given `memo`."""
        with self._lock:
            if self._lookout and memo is not self._memo:
                return
            if self._lookout and self._lookout.skipped <= ignored:
                memo.ignored = ignored
                return
            if self._lookout and self._lookout.catch_up(ignored):
                self._memo = Memo()
                return
            self._release()
            self._lookout = look_out(self._root, ignored)
            if self._lookout:
                self._release_when_idle()
            else:
                self._unfit_at = time.monotonic()

    def close(self) -> None:
        with self._lock:
            self._release()

    def _release_when_idle(self) -> None:
        """While it is asked about, `git status` runs well within this time, as git's answers lapse sooner."""
        left = self._asked_at + limits.LOOKOUT_SECONDS - time.monotonic()
        if left <= 0:
            self._release()
            return
        self._timer = threading.Timer(left, self._wake)
        self._timer.daemon = True
        self._timer.start()

    def _wake(self) -> None:
        with self._lock:
            if self._timer is threading.current_thread():
                self._release_when_idle()

    def _release(self) -> None:
        if self._lookout:
            self._lookout.close()
        if self._timer:
            self._timer.cancel()
        self._lookout, self._timer, self._memo = None, None, Memo()

"""Notices files being saved in the watched checkouts, and has local history keep them.

There are three cues: events from the few folders in play, the times of the changed files, and for a checkout
that the user is not in, a sweep over the times of all. None of them runs git until a file has been written.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from posixpath import dirname

from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.capture.tracker import Tracker
from wherewasi.engine import Engine
from wherewasi.local_history.discards import Discard
from wherewasi.local_history.in_play import InPlay
from wherewasi.local_history.keeper import Keeper
from wherewasi.local_history.loss_rules import Witness
from wherewasi.local_history.pacing import Pacer
from wherewasi.local_history.sweep import EVERYTHING
from wherewasi.model import limits
from wherewasi.model.errors import WherewasiError
from wherewasi.model.places import Checkout
from wherewasi_desktop.attention.checkouts import CheckoutReport, Checkouts
from wherewasi_desktop.attention.folder_events import FolderEvents
from wherewasi_desktop.attention.sweeper import Sweeper
from wherewasi_desktop.runtime.workers import WorkerThread

# An editor writes a file in several steps, and so does git.
_SETTLE_SECONDS = 0.2
_RETRY_SECONDS = 0.5
_JUDGING_MS = 700
_JUDGING_AGAIN_MS = 2000
# Where git is slow, readings are spaced out so that it runs for at most a third of the time.
_READING_SPACING = 2


@dataclass
class _Followed:
    checkout: Checkout
    pacer: Pacer = field(default_factory=Pacer)
    in_play: InPlay = field(default_factory=InPlay)
    active_at: float = 0
    """When the user or an agent last worked there, if they have in this run."""
    is_reading: bool = False
    rests_until: float = 0


class SaveWatcher(QObject):
    discarded = Signal(object)
    """Carries a `Discard`."""

    def __init__(
        self,
        engine: Engine,
        checkouts: Checkouts,
        git_worker: WorkerThread,
        attends: Callable[[str], bool],
        idle_seconds: Callable[[], float],
    ) -> None:
        super().__init__()
        self._engine, self._checkouts, self._git_worker = engine, checkouts, git_worker
        self._attends, self._idle_seconds = attends, idle_seconds
        self._followed: dict[str, _Followed] = {}
        self._keepers: dict[str, Keeper] = {}  # for the git worker alone
        self._events = FolderEvents()
        self._events.written.connect(self._written)
        self.sweeper = Sweeper(self._events.folders_of)
        self.sweeper.written.connect(self._written)
        self._reading = QTimer(self, singleShot=True)
        self._reading.timeout.connect(self._read_what_is_due)
        self._judging = QTimer(self, singleShot=True)
        self._judging.timeout.connect(self._judge)
        checkouts.listed.connect(self._listed)
        checkouts.reported.connect(self._reported)

    def focus(self, checkout: Checkout, file: str | None) -> None:
        """Record that the user is in a checkout, and in which file, if that is known."""
        if followed := self._followed.get(checkout.id):
            followed.pacer.focused_file, followed.active_at = file, time.monotonic()
            self._aim()

    def close(self) -> None:
        self._reading.stop()
        self._judging.stop()
        self._followed = {}
        self._events.close()
        self.sweeper.close()

    def _listed(self, checkouts: list[Checkout]) -> None:
        before, self._followed = self._followed, {}
        for checkout in checkouts:
            known = before.get(checkout.id)
            if known and known.checkout.path == checkout.path:
                known.checkout = checkout
            else:
                known = _Followed(checkout)
                known.pacer.add(EVERYTHING)  # the work that is there already needs a version too
            self._followed[checkout.id] = known
        self._git_worker.run(partial(self._drop_keepers, set(before) - set(self._followed)))
        self.sweeper.keep_only(self._followed)
        self._aim()
        self._schedule()

    def _drop_keepers(self, checkout_ids: set[str]) -> None:
        for checkout_id in checkout_ids:
            self._keepers.pop(checkout_id, None)

    def _written(self, checkout_id: str, paths: list[str]) -> None:
        if followed := self._followed.get(checkout_id):
            for path in paths:
                if followed.in_play.is_worth_reading(path):
                    followed.pacer.add(path)
            self._schedule()

    def _schedule(self) -> None:
        now = time.monotonic()
        waits = [
            max(wait, each.rests_until - now, _SETTLE_SECONDS)
            for each in self._followed.values()
            if not each.is_reading and (wait := each.pacer.seconds_to_wait(now)) is not None
        ]
        if waits and not 0 <= self._reading.remainingTime() <= min(waits) * 1000:
            self._reading.start(int(min(waits) * 1000) + 1)

    def _read_what_is_due(self) -> None:
        now = time.monotonic()
        for each in self._followed.values():
            if not each.is_reading and each.rests_until <= now and (paths := each.pacer.take(now)):
                self._read(each, paths)
        self._schedule()

    def _read(self, followed: _Followed, paths: set[str]) -> None:
        checkout, focused_file = followed.checkout, followed.pacer.focused_file

        def read(tracker: Tracker) -> tuple[bool, float]:
            started = time.monotonic()
            was_read = self._keeper(checkout, tracker).read(
                None if EVERYTHING in paths else paths, focused_file
            )
            return was_read, time.monotonic() - started

        def finish(outcome: tuple[bool, float]) -> None:
            was_read, seconds = outcome
            rest = seconds * _READING_SPACING if was_read else _RETRY_SECONDS
            followed.is_reading, followed.rests_until = False, time.monotonic() + rest
            if not was_read:
                followed.pacer.put_back(paths)
            self._schedule()

        def give_up(_: WherewasiError) -> None:
            """Say nothing, since a snapshot will report the fault. A changed file is tried again."""
            finish((True, 0))

        followed.is_reading = True
        self._checkouts.with_tracker(checkout, read, finish, give_up)

    def _reported(self, report: CheckoutReport) -> None:
        """Follow whatever the tracker is about to read, for whichever reason. This is queued behind that."""
        checkout = report.position.place.checkout
        if not (followed := self._followed.get(checkout.id)):
            return
        witness = self._witness(checkout)

        def follow() -> InPlay | None:
            tracker = self._checkouts.tracker_of(checkout)
            return self._keeper(checkout, tracker).follow(witness) if tracker else None

        self._git_worker.run(follow, partial(self._take_in_play, followed), key=(self, checkout.id))

    def _take_in_play(self, followed: _Followed, in_play: InPlay | None) -> None:
        if in_play is None or self._followed.get(followed.checkout.id) is not followed:
            return
        if in_play.has_new_versions and followed.in_play.read_at:
            followed.active_at = time.monotonic()
        followed.in_play, followed.pacer.in_play = in_play, frozenset(in_play.files)
        self.sweeper.follow(followed.checkout, in_play, is_active=followed.active_at > 0)
        self._aim()
        if in_play.has_doubts and not self._judging.isActive():
            self._judging.start(_JUDGING_MS)

    def _judge(self) -> None:
        for followed in self._followed.values():
            if followed.in_play.has_doubts:
                settle = partial(self._settle, followed.checkout.id, self._witness(followed.checkout))
                self._git_worker.run(settle, self._announce)

    def _settle(self, checkout_id: str, witness: Witness) -> tuple[list[Discard], bool]:
        keeper = self._keepers.get(checkout_id)
        return (keeper.settle(witness), keeper.has_doubts) if keeper else ([], False)

    def _announce(self, outcome: tuple[list[Discard], bool]) -> None:
        discards, has_doubts = outcome
        for discard in discards:
            self.discarded.emit(discard)
        if has_doubts and not self._judging.isActive():
            self._judging.start(_JUDGING_AGAIN_MS)

    def _keeper(self, checkout: Checkout, tracker: Tracker) -> Keeper:
        keeper = self._keepers.get(checkout.id)
        if keeper is None or keeper.tracker is not tracker:
            keeper = self._keepers[checkout.id] = Keeper(self._engine, tracker)
        return keeper

    def _witness(self, checkout: Checkout) -> Witness:
        return Witness(
            is_attended=self._attends(checkout.id),
            idle_seconds=self._idle_seconds(),
            watched_folders=self._events.folders_of(checkout.id),
            focused_file=self._followed[checkout.id].pacer.focused_file,
            deleted_at=self._events.lately_deleted(checkout.id),
        )

    def _aim(self) -> None:
        """Watch the folders of the files in play, from the checkout that was last worked in."""
        active = [each for each in self._followed.values() if each.active_at]
        folders: dict[tuple[Checkout, str], None] = {}
        for each in sorted(active, key=lambda it: -it.active_at):
            for path in (each.pacer.focused_file or "", *each.in_play.files):
                # Windows refuses to rename a folder while one inside it is being watched.
                if sys.platform != "win32" or not dirname(path):
                    folders[each.checkout, dirname(path)] = None
        self._events.watch_only(list(folders)[: limits.WATCHED_FOLDERS])

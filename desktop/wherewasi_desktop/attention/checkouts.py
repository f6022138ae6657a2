"""Notices what git does in the watched checkouts, and runs their trackers off the GUI thread."""

import os
import time
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import TypeVar

from msgspec import Struct
from PySide6.QtCore import QObject, QTimer, Signal

from wherewasi.capture import visits
from wherewasi.capture.save import Captured, CaptureRequest
from wherewasi.capture.saved_changes import has_change_saved_between
from wherewasi.capture.tracker import Position, Tracker
from wherewasi.engine import Engine
from wherewasi.model.cursors import EditorView
from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.health_checks import Check
from wherewasi.model.places import Checkout, Place
from wherewasi.projects import watch
from wherewasi.projects.discover import found_at
from wherewasi_desktop.runtime.file_watcher import FileWatcher, changed_path
from wherewasi_desktop.runtime.workers import OnError, WorkerThread

Result = TypeVar("Result")

_SETTLE_MS = 150
# A file may be saved again while git reads it. One dated later than this has another machine's clock.
_READING_SECONDS = 10
_SIGNIFICANT_FILES = frozenset(
    "HEAD ORIG_HEAD FETCH_HEAD MERGE_HEAD CHERRY_PICK_HEAD BISECT_START config config.worktree tables.list "
    "rebase-merge rebase-apply".split()
)
_REFS_FOLDERS = ("logs", "reftable")


class CheckoutReport(Struct, frozen=True):
    """Says which branch a checkout is on, and what the journal knows of that place."""

    position: Position
    git_dir: Path
    common_dir: Path
    last_seen: float | None
    left_noted_at: float | None
    """When the branch that was just left last got a note."""


class Checkouts(QObject):
    listed = Signal(list)
    """Carries the watched checkouts, whenever they change."""
    reported = Signal(object, object)
    """Carries a checkout's report, and the place that it was on before, if any."""
    caught_up = Signal(str)
    """Carries a clone's id, once a change that git made there has been recorded."""
    _touched = Signal(object)

    def __init__(
        self, engine: Engine, worker: WorkerThread, attends: Callable[[str], bool], on_error: OnError
    ) -> None:
        super().__init__()
        self._engine = engine
        self._worker = worker
        self._attends = attends
        self._on_error = on_error
        self._trackers: dict[str, Tracker] = {}  # for the worker thread alone
        self._watched: dict[str, Checkout] = {}
        self._reports: dict[str, CheckoutReport] = {}
        self._faults: dict[str, WherewasiError] = {}
        self._changed: set[str] = set()
        self._must_reload = False
        self._watcher = FileWatcher(lambda event: self._touched.emit(changed_path(event)))
        self._touched.connect(self._note_change)
        self._settling = QTimer(self, singleShot=True, interval=_SETTLE_MS)
        self._settling.timeout.connect(self._catch_up_changed)

    @property
    def places(self) -> list[Place]:
        return [report.position.place for report in self._reports.values()]

    @property
    def checks(self) -> list[Check]:
        polling = "inotify is exhausted, so git is polled. Raise fs.inotify.max_user_watches or _instances."
        is_polling = self._watcher.is_polling
        faults = [Check("repository", False, f"{each.message} {each.hint}") for each in self._faults.values()]
        return [
            Check("git events", not is_polling, polling if is_polling else "From the file system."),
            *faults,
        ]

    def place_in(self, checkout: Checkout | None) -> Place | None:
        report = self._reports.get(checkout.id) if checkout else None
        return report.position.place if report else None

    def reload(self) -> None:
        """List the watched checkouts again. Git runs only for one that is new, or that has come back."""
        self._worker.run(self._list, self._take_list, key=(self, "list"))

    def snapshot(
        self,
        checkout: Checkout,
        capture_request: CaptureRequest,
        then: Callable[[Captured, float | None], object],
        failed: OnError | None = None,
        key: Hashable = None,
    ) -> None:
        """Take a snapshot, and pass it to `then` with the time of the branch's newest note."""

        def take(tracker: Tracker) -> tuple[Captured, float | None]:
            captured = tracker.snapshot(capture_request)
            return captured, visits.last_noted(self._engine, captured.place)

        self.with_tracker(checkout, take, lambda result: then(*result), failed, key, attended=True)

    def roll(
        self, checkout: Checkout, open_file: str | None, view: EditorView, then: Callable[[float], object]
    ) -> None:
        """Take a rolling snapshot, and tell `then` how many seconds that took, even if it failed."""

        def timed(tracker: Tracker) -> float:
            started = time.monotonic()
            tracker.roll(open_file, view)
            return time.monotonic() - started

        asked = time.monotonic()
        self.with_tracker(checkout, timed, then, lambda _: then(time.monotonic() - asked), "roll")

    def find_saved_change(self, place: Place, since: float, then: Callable[[bool], object]) -> None:
        """Tell `then` whether a change was saved in a place since then. If git fails, none was."""

        def find(tracker: Tracker) -> bool:
            if tracker.place.branch.id != place.branch.id:
                return False
            return has_change_saved_between(tracker.repository, since, self._engine.now() + _READING_SECONDS)

        self.with_tracker(place.checkout, find, then, lambda _: then(False), None)

    def reread_editor(self, captured: Captured, view: EditorView, then: Callable[[], object]) -> None:
        if (checkout := captured.place.checkout).id in self._watched:
            reread = partial(Tracker.look_again, captured=captured, view=view)
            self.with_tracker(checkout, reread, lambda _: then(), None, "reread editor")

    def with_tracker(
        self,
        checkout: Checkout,
        task: Callable[[Tracker], Result],
        then: Callable[[Result], object],
        failed: OnError | None,
        key: Hashable = None,
        attended: bool = False,
    ) -> None:
        """Run a task after catching up with git, so that nothing is filed under a branch that was left."""
        attended = attended or self._attends(checkout.id)

        def run_task() -> Result:
            if (tracker := self.tracker_of(checkout)) is None:
                raise NotFoundError(f"{checkout.path} cannot be read.", "`wherewasi doctor` says why.")
            return task(tracker)

        key = (checkout.id, attended, object() if key is None else key)
        report = partial(self._report, checkout, attended)
        with self._worker.together():
            self._worker.run(report, self._take_report, partial(self._fault, checkout), key=(key, "report"))
            self._worker.run(run_task, then, failed, key=key)

    def tracker_of(self, checkout: Checkout) -> Tracker | None:
        """Return a checkout's tracker. Call this on the worker thread."""
        return self._trackers.get(checkout.id)

    def close(self) -> None:
        self._settling.stop()
        self._watcher.close()

    def _list(self) -> list[Checkout]:
        watch.adopt_new_worktrees(self._engine)
        found = [
            each for each in watch.watched_checkouts(self._engine) if os.path.lexists(each.path / ".git")
        ]
        paths = {checkout.id: checkout.path for checkout in found}
        self._trackers = {
            key: it for key, it in self._trackers.items() if paths.get(key) == it.repository.root
        }
        # Reading hundreds takes seconds, and a card waits for its own to be read.
        return sorted(found, key=lambda each: -found_at(each.path).used_at)

    def _take_list(self, checkouts: list[Checkout]) -> None:
        before, self._watched = self._watched, {checkout.id: checkout for checkout in checkouts}
        self._reports = {key: report for key, report in self._reports.items() if key in self._watched}
        self._faults = {key: fault for key, fault in self._faults.items() if key in self._watched}
        for checkout in self._watched.values():
            if before.get(checkout.id) != checkout:
                self._catch_up(checkout)
        self._aim_watcher()
        if before != self._watched:
            self.listed.emit(list(self._watched.values()))

    def _catch_up(self, checkout: Checkout) -> None:
        self.with_tracker(
            checkout,
            Tracker.retire_merged_notes,
            lambda _: self.caught_up.emit(checkout.repository_id),
            lambda _: None,
            "catch up",
        )

    def _report(self, checkout: Checkout, attended: bool) -> CheckoutReport:
        if checkout.id not in self._trackers:
            self._trackers[checkout.id] = Tracker(self._engine, checkout.path)
        tracker = self._trackers[checkout.id]
        position = tracker.catch_up(attended)
        left = position.switch.left if position.switch else None
        return CheckoutReport(
            position,
            tracker.repository.git_dir,
            tracker.repository.common_dir,
            visits.last_seen(self._engine, position.place),
            visits.last_noted(self._engine, left.place) if left else None,
        )

    def _take_report(self, report: CheckoutReport) -> None:
        checkout = report.position.place.checkout
        if checkout.id not in self._watched:  # another repository has taken the folder, or it was unwatched
            self.reload()
            return
        before = self._reports.get(checkout.id)
        self._reports[checkout.id] = report
        self._faults.pop(checkout.id, None)
        if before is None or before.git_dir != report.git_dir:
            self._aim_watcher()
        self.reported.emit(report, before.position.place if before else None)

    def _fault(self, checkout: Checkout, error: WherewasiError) -> None:
        if os.path.lexists(checkout.path / ".git"):
            self._faults[checkout.id] = error
            self._on_error(error)
        else:
            self.reload()

    def _aim_watcher(self) -> None:
        folders = set()
        for report in self._reports.values():
            folders |= {report.git_dir, report.common_dir, report.common_dir / "worktrees"}
            folders |= {report.git_dir / name for name in _REFS_FOLDERS}
        self._watcher.watch_only(folders)

    def _note_change(self, path: Path) -> None:
        git_dir = path.parent.parent if path.parent.name in _REFS_FOLDERS else path.parent
        reshaped = path.name in (*_REFS_FOLDERS, "worktrees", ".git") or path.parent.name == "worktrees"
        # Editors rewrite the index all day. It is a cue only where no reflog would tell of a commit.
        if (
            reshaped
            or path.name in _SIGNIFICANT_FILES
            or (path.name == "index" and not (git_dir / "logs").is_dir())
        ):
            self._must_reload |= reshaped
            self._changed |= {
                key for key, report in self._reports.items() if report.git_dir in (git_dir, path.parent)
            }
            self._settling.start()

    def _catch_up_changed(self) -> None:
        changed, self._changed = self._changed, set()
        for key in changed & self._watched.keys():
            self._catch_up(self._watched[key])
        if self._must_reload:
            self._must_reload = False
            self.reload()

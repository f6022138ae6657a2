"""Keeping the timeline filled: a page at a time as it scrolls, and afresh when the journal changes."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from msgspec import Struct

from wherewasi.model.timeline import BranchLine, Scope, Step
from wherewasi_desktop.history.row_text import step_rows
from wherewasi_desktop.history.views.row_list import RowList
from wherewasi_desktop.history.views.rows import Row
from wherewasi_desktop.runtime.workers import LatestOnly, OnError, WorkerThread

if TYPE_CHECKING:
    from wherewasi_desktop.history.queries import HistoryQueries

PAGE = 100


class View(Struct, frozen=True):
    scope: Scope
    notes_only: bool
    hidden: bool


class _Page(Struct, frozen=True):
    rows: list[Row]
    last: Step | None
    """None at the end of the timeline."""


class TimelinePages:
    def __init__(
        self,
        queries: "HistoryQueries",
        worker: WorkerThread,
        timeline: RowList,
        filled: Callable[[], None],
        failed: OnError,
    ) -> None:
        self._queries, self._timeline, self._filled = queries, timeline, filled
        self.loading: LatestOnly[_Page] = LatestOnly(worker, failed)
        self._shown: View | None = None
        self._lines: Sequence[BranchLine] = ()
        self._last: Step | None = None
        timeline.running_out.connect(self._read_on)

    def show(self, view: View, lines: Sequence[BranchLine]) -> None:
        """The same scope again keeps the user's place in it."""
        shown, self._lines = self._shown, lines
        is_same = shown is not None and (shown.scope, shown.notes_only) == (view.scope, view.notes_only)
        most = max(len(self._timeline.rows) + PAGE // 10, PAGE) if is_same else PAGE

        def take(page: _Page) -> None:
            self._shown, self._last = view, page.last
            self._timeline.fill(page.rows, self._timeline.key if is_same else None, keep_place=is_same)
            self._filled()

        self.loading.run(lambda: self._read(view, lines, None, most), take)

    def _read_on(self) -> None:
        def take(page: _Page) -> None:
            self._last = page.last
            self._timeline.extend(page.rows)

        view, lines, last = self._shown, self._lines, self._last
        if view and last and not self.loading.is_busy:
            self.loading.run(lambda: self._read(view, lines, last, PAGE), take)

    def _read(self, view: View, lines: Sequence[BranchLine], after: Step | None, most: int) -> _Page:
        steps = self._queries.steps(view.scope, view.notes_only, after, most)
        rows = step_rows(steps, after, view.scope, lines, self._queries.engine.now(), view.hidden)
        return _Page(rows, steps[-1] if len(steps) == most else None)

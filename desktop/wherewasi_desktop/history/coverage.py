"""Asking git for each branch's band, one branch at a time and the chosen one first."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import MINUTE
from wherewasi.model.timeline import BranchLine, Scope
from wherewasi_desktop.history.row_text import CoverageCheck
from wherewasi_desktop.runtime.workers import WorkerThread

if TYPE_CHECKING:
    from wherewasi_desktop.history.queries import HistoryQueries

# Each costs a dozen runs of git. An older branch is checked when it is chosen.
_UNASKED = 20
_CHOSEN_SECONDS = MINUTE
_OTHERS_SECONDS = 15 * MINUTE


class CoverageChecker:
    def __init__(self, queries: "HistoryQueries", worker: WorkerThread, changed: Callable[[], None]) -> None:
        self._queries, self._worker, self._changed = queries, worker, changed
        self.checks: dict[Scope, CoverageCheck] = {}
        self.is_busy = False
        self._checked: dict[Scope, tuple[BranchLine, float]] = {}
        self._wanted: list[tuple[BranchLine, float]] = []

    def want(self, chosen: Sequence[BranchLine], lines: Sequence[BranchLine]) -> None:
        self._wanted = [(line, _CHOSEN_SECONDS) for line in chosen]
        self._wanted += [(line, _OTHERS_SECONDS) for line in lines[:_UNASKED]]
        self._advance()

    def _advance(self) -> None:
        now = self._queries.engine.now()
        line = next((it for it, keeps in self._wanted if not self._is_fresh(it, now, keeps)), None)
        if line and not self.is_busy:
            self.is_busy = True
            take = partial(self._take, line)
            self._worker.run(partial(self._queries.check_coverage, line), take, take)

    def _is_fresh(self, line: BranchLine, now: float, seconds: float) -> bool:
        checked = self._checked.get(line.scope)
        return checked is not None and checked[0] == line and 0 <= now - checked[1] < seconds

    def _take(self, line: BranchLine, found: CoverageCheck | WherewasiError) -> None:
        self.is_busy, self._checked[line.scope] = False, (line, self._queries.engine.now())
        self.checks[line.scope] = (
            found if isinstance(found, CoverageCheck) else CoverageCheck(None, found.message)
        )
        self._changed()
        self._advance()

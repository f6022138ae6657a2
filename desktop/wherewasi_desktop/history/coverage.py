"""Asking git for each branch's band, one branch at a time and the chosen one first."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import MINUTE
from wherewasi.model.timeline import BranchLine, Scope
from wherewasi_desktop.history.row_text import Verdict
from wherewasi_desktop.runtime.workers import Lane

if TYPE_CHECKING:
    from wherewasi_desktop.history.queries import Librarian

# Each costs a dozen runs of git. An older branch is checked when it is chosen.
_UNASKED = 20
_CHOSEN_SECONDS = MINUTE
_OTHERS_SECONDS = 15 * MINUTE


class Bands:
    def __init__(self, librarian: "Librarian", lane: Lane, changed: Callable[[], None]) -> None:
        self._librarian, self._lane, self._changed = librarian, lane, changed
        self.verdicts: dict[Scope, Verdict] = {}
        self.is_busy = False
        self._checked: dict[Scope, tuple[BranchLine, float]] = {}
        self._wanted: list[tuple[BranchLine, float]] = []

    def want(self, chosen: Sequence[BranchLine], lines: Sequence[BranchLine]) -> None:
        self._wanted = [(line, _CHOSEN_SECONDS) for line in chosen]
        self._wanted += [(line, _OTHERS_SECONDS) for line in lines[:_UNASKED]]
        self._advance()

    def _advance(self) -> None:
        now = self._librarian.engine.now()
        line = next((it for it, keeps in self._wanted if not self._is_fresh(it, now, keeps)), None)
        if line and not self.is_busy:
            self.is_busy = True
            take = partial(self._take, line)
            self._lane.run(partial(self._librarian.verdict, line), take, take)

    def _is_fresh(self, line: BranchLine, now: float, seconds: float) -> bool:
        checked = self._checked.get(line.scope)
        return checked is not None and checked[0] == line and 0 <= now - checked[1] < seconds

    def _take(self, line: BranchLine, found: Verdict | WherewasiError) -> None:
        self.is_busy, self._checked[line.scope] = False, (line, self._librarian.engine.now())
        self.verdicts[line.scope] = found if isinstance(found, Verdict) else Verdict(None, found.message)
        self._changed()
        self._advance()

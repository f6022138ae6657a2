"""Chooses the switcher's rows: the threads in their groups, and under them the journal's results."""

from collections.abc import Sequence
from dataclasses import dataclass

from wherewasi.model.search_results import Elsewhere, Hit
from wherewasi.model.text import counted
from wherewasi.model.threads import IN_HAND, WAITING_FOR_YOU, Thread
from wherewasi_desktop.search.views.hits import HitRow
from wherewasi_desktop.search.views.row_list import Row
from wherewasi_desktop.search.views.thread_rows import LineRow, ThreadRow
from wherewasi_desktop.widgets.theme import Theme, Tone

# So many fill the window. The rest are added once it has been painted.
_FIRST_ROWS = 12
# More than these would push the journal's results out of sight.
_ABOVE_RESULTS = 5


@dataclass
class Listing:
    threads: Sequence[Thread] = ()
    hits: Sequence[Hit] = ()
    elsewhere: Sequence[Elsewhere] = ()
    now: float = 0
    is_unfolded: bool = False
    is_concealed: bool = False

    def matching(self, typed: str) -> list[Thread]:
        threads = (thread.concealed() if self.is_concealed else thread for thread in self.threads)
        return [thread for thread in threads if thread.matches(typed)]

    def wants_journal(self, typed: str) -> bool:
        """Before anything is typed, the newest entries show only if there is no thread."""
        return bool(typed) or not self.threads

    def rows(self, theme: Theme, typed: str, width: int, is_painted: bool) -> list[Row]:
        matching = self.matching(typed)
        shown = matching[:_ABOVE_RESULTS] if typed else [thread for thread in matching if not thread.folded]
        shown = matching if self.is_unfolded else shown
        rows: list[Row] = []
        for title, needs_user in ((WAITING_FOR_YOU, True), (IN_HAND, False)):
            group = [
                it for it in (shown if is_painted else shown[:_FIRST_ROWS]) if it.needs_user == needs_user
            ]
            rows += [LineRow(theme, title, width)] if group else []
            rows += [ThreadRow(theme, thread, self.now, width) for thread in group]
        if hidden := len(matching) - len(shown):
            rows.append(
                LineRow(theme, counted(hidden, "more thread" if typed else "older thread"), width, "more")
            )
        if self.hits and self.wants_journal(typed) and not self.is_concealed:
            rows += [LineRow(theme, "In your journal", width)] if rows else []
            if self.elsewhere:
                way_there = f"{Elsewhere.summary(self.elsewhere)} · Tab searches all projects"
                rows.append(LineRow(theme, way_there, width, tone=Tone.ACCENT))
            rows += [HitRow(theme, hit, self.now, width) for hit in self.hits]
        return rows

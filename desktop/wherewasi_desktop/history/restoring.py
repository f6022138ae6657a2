"""Restore for a version or a whole snapshot, and its Undo."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import counted
from wherewasi_desktop.history.views.window import HistoryWindow
from wherewasi_desktop.runtime.workers import WorkerThread
from wherewasi_desktop.widgets.theme import Tone

if TYPE_CHECKING:
    from wherewasi.card.recover.patch_or_branch import Recovered
    from wherewasi_desktop.history.queries import HistoryQueries


class Restoring:
    def __init__(
        self,
        queries: "HistoryQueries",
        writing: WorkerThread,
        window: HistoryWindow,
        wrote: Callable[[], None],
    ) -> None:
        self._queries, self._writing, self._window, self._wrote = queries, writing, window, wrote
        self._undo_ids: list[str] = []
        self.is_busy = False
        window.details.restore.clicked.connect(self._restore_snapshot)
        window.undo.clicked.connect(self._undo)

    def restore(self, entry_id: str) -> None:
        self._run(entry_id, self._restored)

    def _restore_snapshot(self) -> None:
        if snapshot := self._window.details.snapshot:
            self.restore(snapshot.id)

    def _undo(self) -> None:
        if self._undo_ids:
            self._run(self._undo_ids[-1], self._undone)

    def _run(self, entry_id: str, then: Callable[["Recovered"], None]) -> None:
        """Make one change at a time, so that a double click does not make it twice."""
        if not self.is_busy:
            self.is_busy = True
            self._window.say("Restoring…", Tone.QUIET)
            self._writing.run(partial(self._queries.restore, entry_id), then, self._fail)

    def _restored(self, recovered: "Recovered") -> None:
        if recovered.undo:
            self._undo_ids.append(recovered.undo)
        self._finish(recovered, f"Restored {counted(len(recovered.files), 'file')}.")

    def _undone(self, recovered: "Recovered") -> None:
        self._undo_ids.pop()
        self._finish(recovered, f"Undid the restore of {counted(len(recovered.files), 'file')}.")

    def _finish(self, recovered: "Recovered", done: str) -> None:
        self.is_busy = False
        remarks = recovered.remarks
        if not recovered.files:
            done = "No file was changed." if remarks else "It is the same already, so no file was changed."
        more = f"And {len(remarks) - 1:,} more." if remarks[1:] else ""
        self._window.say(" ".join([done, *remarks[:1], more]).strip(), Tone.CAUTION if remarks else Tone.TEXT)
        self._window.undo.setVisible(bool(self._undo_ids))
        self._wrote()

    def _fail(self, error: WherewasiError) -> None:
        self.is_busy = False
        self._window.say(f"{error.message} {error.hint}", Tone.BAD)

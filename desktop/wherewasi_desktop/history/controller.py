"""Runs the history window once its journal is open: what is chosen, and keeping it up to date."""

from collections.abc import Mapping
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

from wherewasi.config import Settings
from wherewasi.model.errors import WherewasiError
from wherewasi.model.timeline import BranchLine, Scope, local_time
from wherewasi_desktop.history import row_text
from wherewasi_desktop.history.coverage import CoverageChecker
from wherewasi_desktop.history.file_history import FileHistory
from wherewasi_desktop.history.restoring import Restoring
from wherewasi_desktop.history.snapshot_actions import SnapshotActions
from wherewasi_desktop.history.timeline_pages import TimelinePages, View
from wherewasi_desktop.history.views.window import FILES, HistoryWindow
from wherewasi_desktop.runtime.workers import LatestOnly, WorkerThread
from wherewasi_desktop.widgets.theme import Theme, Tone

if TYPE_CHECKING:
    from wherewasi.history.timeline import Overview
    from wherewasi_desktop.history.queries import HistoryQueries

# Other processes write the journal, and SQLite tells nobody.
_POLL_MS = 2000
_HIDDEN = ("Notes and code are hidden", "You are presenting. “Show notes” reveals them.")
_TO_BEGIN = "Run `wherewasi watch` in a repository, or leave a note with the capture hotkey."


class HistoryController(QObject):
    def __init__(
        self,
        queries: "HistoryQueries",
        workers: Mapping[str, WorkerThread],
        window: HistoryWindow,
        theme: Theme,
        settings: Settings,
    ) -> None:
        super().__init__()
        self._queries = queries
        self._window = window
        self._theme = theme
        self._settings = settings
        self._lines: list[BranchLine] = []
        self._edition: object = None
        self._asked: Scope | None = None
        self._hidden, self._today = settings.presenting, local_time(queries.engine.now()).date()
        self._loading: LatestOnly[tuple[Settings, Overview | None, object]] = LatestOnly(
            workers["reading"], self._show_error
        )
        self._pages = TimelinePages(
            queries, workers["reading"], window.timeline, self._show_step, self._show_error
        )
        self._coverage = CoverageChecker(queries, workers["git"], self._show_branches)
        self._actions = SnapshotActions(queries, workers["reading"], workers["writing"], window, self.reload)
        self._restoring = Restoring(queries, workers["writing"], window, self._restored)
        self._files = FileHistory(
            queries, workers["reading"], workers["git"], window.files, self._restoring.restore
        )
        self._versions_edition: object = None
        window.turned.connect(self._show_files)
        self._timer = QTimer(self, interval=_POLL_MS)
        self._timer.timeout.connect(self._reload_if_idle)
        self._timer.start()
        window.branches.chosen.connect(self._show_scope)
        window.timeline.chosen.connect(self._show_step)
        for moved in (window.branches.chosen, window.timeline.chosen):
            moved.connect(self._actions.clear_status)
        window.notes_only.toggled.connect(self._show_scope)
        window.reveal.clicked.connect(lambda: self._hide_notes(not self._hidden))
        window.copy.clicked.connect(lambda: self._actions.copy_standup(self.scope.project_id))
        self._name_reveal()

    @property
    def scope(self) -> Scope:
        key = self._window.branches.key
        return key if isinstance(key, Scope) else Scope()

    @property
    def is_reading(self) -> bool:
        parts = (self._loading, self._pages.loading, self._actions, self._files, self._restoring)
        return any(part.is_busy for part in parts)

    @property
    def is_settled(self) -> bool:
        return not self.is_reading and not self._coverage.is_busy

    def go_to(self, scope: Scope) -> None:
        self._asked, self._edition = scope, None
        self.reload()

    def reload(self) -> None:
        queries, edition = self._queries, self._edition
        self._loading.run(
            lambda: (queries.engine.reload_settings(), queries.overview(edition), queries.versions_edition()),
            self._take,
        )

    def stop(self) -> None:
        self._timer.stop()

    def _reload_if_idle(self) -> None:
        if not self._loading.is_busy:
            self.reload()

    def _take(self, found: "tuple[Settings, Overview | None, object]") -> None:
        settings, overview, versions_edition = found
        today = local_time(self._queries.engine.now()).date()
        self._follow(settings)
        if overview:
            self._edition, self._lines = overview.edition, overview.branches
        if not self._lines and not versions_edition:
            self._window.show_nothing("No snapshots yet", _TO_BEGIN)
            return
        if versions_edition != self._versions_edition:
            is_first, self._versions_edition = self._versions_edition is None, versions_edition
            if is_first and not self._lines:
                self._window.turn_to(FILES)
            self._show_files()
        self._window.show_panes()
        self._show_branches()
        if overview or today != self._today:
            self._today = today
            self._show_scope()
        self._check_coverage()

    def _follow(self, settings: Settings) -> None:
        before, self._settings = self._settings, settings
        if settings.theme != before.theme:
            self._theme.set_mode(settings.theme)
        if settings.presenting != before.presenting:
            self._hide_notes(settings.presenting)

    def _hide_notes(self, hidden: bool) -> None:
        self._hidden = hidden
        self._name_reveal()
        if self._lines or self._versions_edition:
            self._show_step()
            self._show_scope()

    def _name_reveal(self) -> None:
        self._window.reveal.setText("Show notes" if self._hidden else "Hide notes")
        self._window.reveal.setVisible(self._hidden or self._settings.presenting)

    def _show_branches(self) -> None:
        now, asked, self._asked = self._queries.engine.now(), self._asked, None
        if asked and self._edition is None:  # its overview is still to come
            asked, self._asked = None, asked
        rows = row_text.branch_rows(self._lines, self._coverage.checks, now, self._hidden)
        scope = self._nearest(asked or self.scope)
        if asked and scope != asked:
            self._window.say(f"That {'branch' if scope.project_id else 'project'} has no snapshots yet.")
        if asked or rows != self._window.branches.rows:
            self._window.branches.fill(rows, scope, keep_place=asked is None)
        self._show_heading()

    def _nearest(self, scope: Scope) -> Scope:
        return next(
            (it for it in (scope, Scope(scope.project_id)) if row_text.within(it, self._lines)), Scope()
        )

    def _show_heading(self) -> None:
        if summary := row_text.summary(self.scope, self._lines, self._coverage.checks, self._hidden):
            self._window.heading.fill(summary)

    def _show_scope(self) -> None:
        self._show_branches()
        self._pages.show(View(self.scope, self._window.notes_only.isChecked(), self._hidden), self._lines)
        self._show_files()
        self._check_coverage()

    def _show_files(self) -> None:
        if self._hidden:
            self._files.hide_code(*_HIDDEN)
        elif self._window.page == FILES:
            self._files.show(self.scope.project_id)

    def _restored(self) -> None:
        self._show_files()  # the file as it is now has changed, even if no version has come
        self.reload()

    def _check_coverage(self) -> None:
        self._coverage.want(row_text.within(self.scope, self._lines)[:1], self._lines)

    def _show_step(self) -> None:
        key = self._window.timeline.key
        if self._hidden:
            self._actions.show_none(*_HIDDEN)
        elif isinstance(key, str):
            self._actions.show(key)
        else:
            self._actions.show_none("No notes here", "Clear “Only with a note” to list every snapshot.")

    def _show_error(self, error: WherewasiError) -> None:
        """Show the error. The next reload reads everything, and so clears it if the fault has passed."""
        self._edition = None
        self._window.show_nothing(error.message, error.hint, Tone.BAD)

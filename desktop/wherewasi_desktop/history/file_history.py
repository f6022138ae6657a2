"""Runs the files pane: which file and version are chosen, and what they are compared with."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from wherewasi.model.errors import WherewasiError
from wherewasi.model.timeline import day_name, local_time
from wherewasi.model.versions import Version
from wherewasi_desktop.history import version_rows
from wherewasi_desktop.history.views.files import Against, FilesPane
from wherewasi_desktop.runtime.workers import LatestOnly, WorkerThread
from wherewasi_desktop.search.reader_lines import ReaderLine
from wherewasi_desktop.widgets.theme import Tone

if TYPE_CHECKING:
    from wherewasi_desktop.history.queries import HistoryQueries

_NO_VERSIONS = "While the tray runs, each save of a changed file in a watched repository is kept here."


class FileHistory:
    def __init__(
        self,
        queries: "HistoryQueries",
        reading: WorkerThread,
        git: WorkerThread,
        pane: FilesPane,
        restore: Callable[[str], None],
    ) -> None:
        self._queries, self._pane = queries, pane
        self._listing_files: LatestOnly[list[Version]] = LatestOnly(reading, self._show_error)
        self._listing_versions: LatestOnly[list[Version]] = LatestOnly(reading, self._show_error)
        self._comparing: LatestOnly[list[ReaderLine]] = LatestOnly(git, self._show_error)
        self._files: Sequence[Version] = ()
        self._versions: Sequence[Version] = ()
        self._against, self._marked_id = Against.PREVIOUS, ""
        pane.field.textChanged.connect(self._show_files)
        pane.files.chosen.connect(self._list_versions)
        pane.versions.chosen.connect(self._compare)
        pane.against.chosen.connect(lambda value: self._compare_with(Against(value)))
        pane.mark.clicked.connect(self._mark)
        pane.restore.clicked.connect(lambda: restore(self._chosen.id) if self._chosen else None)
        pane.against.show_value(self._against)

    @property
    def is_busy(self) -> bool:
        return any(each.is_busy for each in (self._listing_files, self._listing_versions, self._comparing))

    def show(self, project_id: str | None) -> None:
        """List a project's files, or with None, every project's. The user keeps their place."""
        self._listing_files.run(partial(self._queries.files_with_versions, project_id), self._take_files)

    def hide_code(self, message: str, hint: str) -> None:
        self._listing_files.drop()
        self._take_files([])
        self._pane.say(message, hint)

    @property
    def _chosen(self) -> Version | None:
        return next((each for each in self._versions if each.id == self._pane.versions.key), None)

    def _take_files(self, files: list[Version]) -> None:
        self._files = files
        self._show_files()

    def _show_files(self) -> None:
        words = self._pane.field.text().casefold().split()
        files = [each for each in self._files if all(word in each.file.path.casefold() for word in words)]
        rows = version_rows.file_rows(files, self._queries.engine.now())
        self._pane.files.fill(rows, self._pane.files.key)
        self._list_versions()

    def _list_versions(self) -> None:
        if isinstance(key := self._pane.files.key, tuple):
            self._listing_versions.run(partial(self._queries.versions_of, *key), self._take_versions)
        else:
            self._listing_versions.drop()
            self._take_versions([])

    def _take_versions(self, versions: list[Version]) -> None:
        self._versions = versions
        self._show_versions()
        self._compare()

    def _show_versions(self) -> None:
        key = self._pane.versions.key
        rows = version_rows.version_rows(self._versions, self._marked_id, self._queries.engine.now())
        self._pane.versions.fill(rows, key, keep_place=any(each.id == key for each in self._versions))

    def _mark(self) -> None:
        if self._chosen:
            self._marked_id = self._chosen.id
            self._show_versions()
            self._pane.versions.setFocus()
            self._compare_with(Against.MARKED)

    def _compare_with(self, against: Against) -> None:
        self._against = against
        self._pane.against.show_value(against)
        self._compare()

    def _compare(self) -> None:
        self._comparing.drop()
        if not (chosen := self._chosen):
            self._pane.say(
                *(("No file has that name", "") if self._files else ("No versions yet", _NO_VERSIONS))
            )
            return
        show = partial(self._pane.show_difference, chosen.file.path)
        if not (sides := self._sides(chosen)):
            show("Press Mark on one version, and then choose another.", [])
            return
        older, newer = sides
        span = f"From {self._name(older, 'the commit')} to {self._name(newer, 'the file as it is now')}"
        self._comparing.run(partial(self._queries.difference, older, newer), partial(show, span))

    def _sides(self, chosen: Version) -> tuple[Version | None, Version | None] | None:
        """Return the older and the newer side. None stands for the commit, and for the file as it is."""
        if self._against is Against.NOW:
            return chosen, None
        if self._against is Against.PREVIOUS:
            earlier = self._versions[self._versions.index(chosen) + 1 :]
            return next((each for each in earlier if each.checkout_id == chosen.checkout_id), None), chosen
        both = [each for each in self._versions if each.id in (chosen.id, self._marked_id)]
        return (both[1], both[0]) if len(both) == 2 else None

    def _name(self, version: Version | None, otherwise: str) -> str:
        if version is None:
            return otherwise
        at, today = local_time(version.at), local_time(self._queries.engine.now()).date()
        return f"{at:%H:%M:%S}" if at.date() == today else f"{day_name(at.date(), today)}, {at:%H:%M:%S}"

    def _show_error(self, error: WherewasiError) -> None:
        """Keep the controls in view, since another comparison may work."""
        if chosen := self._chosen:
            self._pane.show_difference(chosen.file.path, f"{error.message} {error.hint}", [])
        else:
            self._pane.say(error.message, error.hint, Tone.BAD)

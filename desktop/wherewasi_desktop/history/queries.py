"""What the history window asks of the core. It is imported and called only on worker threads."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from wherewasi.card.go_back import go_back_to
from wherewasi.card.recover.patch_or_branch import Recovered
from wherewasi.card.visit_agent import show_destination
from wherewasi.editors.catalog import editor_label
from wherewasi.engine import Engine
from wherewasi.entries import forget
from wherewasi.entries.read import show
from wherewasi.history import move_note, standup, timeline
from wherewasi.local_history import file_versions
from wherewasi.local_history.restore import restore
from wherewasi.model.entry_fields import entry_facts
from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.ids import short_id
from wherewasi.model.notes import read_note
from wherewasi.model.snapshots import MOVED
from wherewasi.model.text import counted
from wherewasi.model.timeline import BranchLine, Scope, Step, full_date, local_time, trigger_label
from wherewasi.model.versions import Version
from wherewasi.projects.from_folder import locate
from wherewasi.system.home import Home
from wherewasi.threads.places import place_of_entry
from wherewasi_desktop.history.row_text import CoverageCheck, as_draft, destination_rows
from wherewasi_desktop.history.views.details import SnapshotDetails
from wherewasi_desktop.history.views.rows import Row
from wherewasi_desktop.search.entry_lines import EntryPage, add_hunks, add_work
from wherewasi_desktop.search.reader_lines import ReaderLine, Style

_SHOWN_ABOVE = ("When", "Hypothesis", "Draft", "Next")
_NAMED_IDS = 2


class HistoryQueries:
    def __init__(self, home: Home, clock: Callable[[], float]) -> None:
        self.engine = Engine(home, clock)

    def scope_for(self, request: dict[str, Any]) -> Scope:
        if request.get("project_id"):
            return Scope(request["project_id"], request.get("branch_id"))
        for folder in filter(None, (request.get("folder"), request.get("fallback"))):
            with suppress(WherewasiError):
                place = locate(self.engine, Path(folder)).place
                return Scope(place.checkout.project.id, place.branch.id)
        return Scope()

    def overview(self, unless_edition: object) -> timeline.Overview | None:
        return timeline.overview(self.engine, unless_edition)

    def steps(self, scope: Scope, notes_only: bool, after: Step | None, most: int) -> list[Step]:
        return timeline.steps(self.engine, scope, most, after, notes_only)

    def check_coverage(self, line: BranchLine) -> CoverageCheck:
        try:
            card = timeline.card_of(self.engine, line)
        except WherewasiError as error:
            return CoverageCheck(None, f"Coverage cannot be checked. {error.message}")
        return CoverageCheck(
            card.coverage, " · ".join(card.coverage.reasons), card.drafted and not line.drafted
        )

    def snapshot_details(self, snapshot_id: str) -> SnapshotDetails:
        entry, page = show(self.engine, snapshot_id), EntryPage([ReaderLine(Style.REMARK, "")])
        snapshot, name = entry.snapshot, short_id(snapshot_id)
        assert snapshot
        facts, editor = dict(entry_facts(entry.revision, entry.project, ())), snapshot.editor
        for label, value in ({"Editor": editor and editor_label(editor)} | facts | {"Id": name}).items():
            if value and label not in _SHOWN_ABOVE:
                page.add(Style.FACT, value, label)
        if not snapshot.files:
            page.add(Style.FACT, "No uncommitted changes", "Files")
        add_work(page, entry, snapshot)
        page.finish(name)
        note = snapshot.note
        hypothesis, step = (note.hypothesis or "", note.next or "") if note else ("", "")
        title = hypothesis or (as_draft(snapshot.draft) if snapshot.draft else "No note")
        when = f"{self._moment(snapshot.at)} · {trigger_label(snapshot.trigger, snapshot.attended)}"
        if note and snapshot.trigger == MOVED:
            when += f", typed {self._moment(note.at)}"
        has_changes = bool(entry.diff or snapshot.recovered)
        is_live = move_note.is_live(self.engine, snapshot)
        return SnapshotDetails(snapshot_id, when, title, hypothesis, step, page.lines, is_live, has_changes)

    def versions_edition(self) -> object:
        return file_versions.edition(self.engine)

    def files_with_versions(self, project_id: str | None) -> list[Version]:
        return file_versions.files_with_versions(self.engine, project_id)

    def versions_of(self, project_id: str, path: str) -> list[Version]:
        return file_versions.versions_of(self.engine, project_id, path)

    def difference(self, older: Version | None, newer: Version | None) -> list[ReaderLine]:
        """Return the lines from `older`, or else the commit, to `newer`, or else the file as it is."""
        if older:
            diff = file_versions.difference(self.engine, older, newer)
        else:
            diff = show(self.engine, newer.id).diff if newer else ""
        page = EntryPage([ReaderLine(Style.REMARK, "")])
        add_hunks(page, diff)
        if not diff:
            page.add(Style.REMARK, "They are the same.")
        return page.lines

    def restore(self, entry_id: str) -> Recovered:
        return restore(self.engine, entry_id)

    def destinations(self, snapshot_id: str) -> list[Row]:
        return destination_rows(move_note.destinations(self.engine, snapshot_id), self.engine.now())

    def move_note(self, snapshot_id: str, branch_id: str) -> None:
        move_note.move_note(self.engine, snapshot_id, branch_id)

    def bring_back(self, snapshot_id: str) -> str:
        move_note.bring_back_note(self.engine, snapshot_id)
        return "This note is its branch's headline again."

    def go_back(self, snapshot_id: str) -> str:
        """Go to the snapshot's branch as it is now, and return what to tell the user."""
        if (place := place_of_entry(self.engine, snapshot_id)) is None:
            raise NotFoundError(
                "Its project has no folder on this machine.", "Run `wherewasi watch` in a clone."
            )
        destination = go_back_to(self.engine, place, None, worktree=True)
        visit = show_destination(self.engine, destination)
        return " ".join([f"Back on {place.label}.", *destination.remarks, *([visit.remark] if visit else [])])

    def save_note(self, snapshot_id: str, hypothesis: str, next_step: str) -> str:
        """Correct a note, and return what to tell the user."""
        typed = read_note(hypothesis, next_step.strip() or None)
        timeline.edit_note(self.engine, snapshot_id, typed)
        return "Saved, with a secret in it masked." if typed and typed.masked else "Saved."

    def forget(self, snapshot_id: str) -> str:
        gone = forget.forget(self.engine, snapshot_id)
        still = [each.removesuffix(".") + "." for each in forget.describe_copies(gone, _NAMED_IDS)]
        return " ".join(["Forgotten.", *still])

    def standup(self, project_id: str | None) -> tuple[str, str]:
        """After the notes themselves, which are empty if there is nothing to tell."""
        notes = standup.standup(self.engine, project_id)
        if not notes.branches:
            return "", f"Nothing was copied: no notes, commits or changes since {notes.since_label}."
        names = list(dict.fromkeys(branch.project.name for branch in notes.branches))
        whose = counted(len(names), "project") if names[1:] else names[0]
        return notes.text, f"Copied notes on {whose}, since {notes.since_label}."

    def _moment(self, moment: float) -> str:
        at = local_time(moment)
        return f"{full_date(at.date(), local_time(self.engine.now()).date())}, {at:%H:%M}"

"""The resume card as plain values, with the wording that the window and the terminal share."""

from collections.abc import Mapping

from msgspec import Struct

from wherewasi.model import limits
from wherewasi.model.alerts import Alert
from wherewasi.model.asides import Aside
from wherewasi.model.checkpoint import Checkpoint
from wherewasi.model.coverage import Coverage
from wherewasi.model.failures import Failure, by_kind
from wherewasi.model.file_kinds import is_notebook
from wherewasi.model.findings import Finding
from wherewasi.model.json_output import InJson, Inlined, NotInJson
from wherewasi.model.places import Place, Project
from wherewasi.model.reading import GLANCE_SECONDS
from wherewasi.model.sessions import AgentWork
from wherewasi.model.snapshots import (
    COMMIT,
    ChangedFile,
    Command,
    SnapshotSummary,
    SnippetLine,
    Totals,
    TrailStep,
)
from wherewasi.model.text import MINUTE, counted, duration, shorten
from wherewasi.model.upstream_changes import UpstreamChanges
from wherewasi.model.work import COMMITTED, DISCARDED, Work

_STATES = {
    "rebase": "rebase under way",
    "merge": "merge under way",
    "cherry-pick": "cherry-pick under way",
    "bisect": "bisect under way",
}
_LEFT_OUT = {
    "secret": "not read",
    "hidden": "not read",
    "data": "data, not kept",
    "binary": "binary",
    "filtered": "filtered",
    "unreadable": "unreadable",
}


class Card(Struct, frozen=True):
    """A card is its own JSON too: a new field is in every reply and schema, unless it is `NotInJson`."""

    place: NotInJson[Place]
    made_at: NotInJson[float]
    coverage: Coverage
    base: str | None = None
    """The branch that this work will land on."""
    base_is_default: bool = False
    work: Work = Work()
    alerts: tuple[Alert, ...] = ()
    """What is so now and needs the user. Each stays until it stops being true."""
    state: str | None = None
    hypothesis: str | None = None
    next: str | None = None
    drafted: bool = False
    draft_source: str | None = None
    """What the draft was made from, in words that complete "Draft, from …"."""
    open_asides: NotInJson[tuple[Aside, ...]] = ()
    failures: NotInJson[tuple[Failure, ...]] = ()
    away_seconds: int | None = None
    files: tuple[ChangedFile, ...] = ()
    totals: Totals = Totals()
    cuts: tuple[str, ...] = ()
    snippet: tuple[SnippetLine, ...] = ()
    snippet_path: str | None = None
    meanwhile: tuple[SnapshotSummary, ...] = ()
    """What an agent or a script did here during the absence."""
    snapshot_count: int = 0
    snapshots: tuple[SnapshotSummary, ...] = ()
    moved: Inlined[UpstreamChanges] = UpstreamChanges()
    """Empty on a card from the store alone."""
    findings: tuple[Finding, ...] = ()
    editor: str | None = None
    trail: tuple[TrailStep, ...] = ()
    command: Command | None = None
    agent: AgentWork | None = None
    tips: NotInJson[Mapping[str, str]] = {}
    """How far it has read the branches that its own follows: commits by full ref name."""
    left_at: NotInJson[float | None] = None
    """When the absence began. None on a branch that the user has never been seen on."""
    note_machine: str | None = None
    """Where the note was typed, if not on this machine."""
    team_checkpoints: tuple[Checkpoint, ...] = ()
    """Teammates' on this branch or its ticket since `left_at`, the newest first."""

    @property
    def project(self) -> InJson[Project]:
        return self.place.checkout.project

    @property
    def branch(self) -> InJson[str | None]:
        return self.place.branch.name

    @property
    def asides(self) -> InJson[list[str]]:
        return [shorten(aside.text, limits.NOTE_CHARS) for aside in self.open_asides]

    @property
    def aside_ids(self) -> InJson[list[str]]:
        return [aside.id for aside in self.open_asides]

    @property
    def failing(self) -> InJson[Failure | None]:
        """The test run that has failed and not passed since, or else the build or the linter's."""
        return next(iter(by_kind(self.failures)), None)

    @property
    def draft_label(self) -> str:
        return f"Draft, from {self.draft_source}" if self.draft_source else "Draft"

    @property
    def last_command(self) -> Command | None:
        """Return the last command, unless it stands above as a failure."""
        is_alert = self.command and any(it.command == self.command.text for it in by_kind(self.failures))
        return None if is_alert else self.command

    @property
    def has_note(self) -> bool:
        return bool(self.next) or (self.hypothesis is not None and not self.drafted)

    @property
    def can_be_done(self) -> bool:
        """Say whether Done would clear anything."""
        return self.has_note or self.work.state == DISCARDED or bool(self.failures or self.open_asides)

    @property
    def branch_label(self) -> InJson[str]:
        return self.place.branch.label

    @property
    def base_label(self) -> str:
        """Return the base to name beside the branch, which the default one is not."""
        return "" if self.base_is_default or self.base in (None, self.branch) else f"→ {self.base}"

    @property
    def team_news(self) -> list[Checkpoint]:
        """Return the teammates' checkpoints that are not shown as alerts."""
        alerted = {alert.subject for alert in self.alerts}
        return [each for each in self.team_checkpoints if each.id not in alerted]

    @property
    def state_label(self) -> str:
        return _STATES.get(self.state or "", "")

    @property
    def machine_label(self) -> str:
        return f"written on {self.note_machine}" if self.note_machine else ""

    @property
    def away_label(self) -> str:
        away = self.away_seconds or 0
        return f"away {duration(away)}" if away >= MINUTE else ""

    def concealed(self) -> "Card":
        """Return the card for a shared screen. It is built from what is safe, so a new field stays hidden."""
        return Card(
            place=self.place,
            made_at=self.made_at,
            coverage=self.coverage,
            base=self.base,
            base_is_default=self.base_is_default,
            work=self.work,
            alerts=tuple(alert.concealed() for alert in self.alerts),
            state=self.state,
            hypothesis=self.hypothesis and "Hidden while you are presenting",
            drafted=self.drafted,
            away_seconds=self.away_seconds,
            files=tuple(_concealed_file(file) for file in self.files),
            totals=self.totals,
            snapshot_count=self.snapshot_count,
            moved=self.moved.concealed(),
            left_at=self.left_at,
        )

    def snippet_row(self, shown: int) -> int | None:
        """Return which of the first files the snippet goes under, if it is shown."""
        # An older snapshot does not name the file, which was mostly its first change.
        paths = [file.path for file in self.files[:shown]]
        path = self.snippet_path or next((file.path for file in self.files if file.is_uncommitted), None)
        return paths.index(path) if self.snippet and path in paths else None

    def more_files_label(self, shown: int) -> str:
        """Return the line that stands for the files after the first few, if there are any."""
        changed = sum(file.count or 1 for file in self.files[:shown] if file.status != "open")
        if (more := max(self.totals.files - changed, len(self.files) - shown)) <= 0:
            return ""
        totals = f" · +{self.totals.added:,} -{self.totals.removed:,} in all" if self.totals.files else ""
        return f"and {counted(more, 'more file')}{totals}"

    def recent(self, most: int) -> list[SnapshotSummary]:
        """Return the earlier notes and commits that say something which the rest of the card does not."""
        said = {self.hypothesis, *(moment.summary for moment in self.meanwhile)}
        chosen = []
        for moment in self.snapshots:
            is_noted = moment.hypothesis is not None or moment.summary.startswith("Next: ")
            is_the_draft = self.drafted and moment.summary.lower().endswith(f" {self.hypothesis}".lower())
            if (is_noted or (moment.trigger == COMMIT and not is_the_draft)) and moment.summary not in said:
                said.add(moment.summary)
                chosen.append(moment)
        return chosen[:most]


def _concealed_file(file: ChangedFile) -> ChangedFile:
    return ChangedFile(
        file.path, file.status, file.added, file.removed, file.line, left_out=file.left_out, count=file.count
    )


def command_outcome(command: Command) -> str:
    return f"exit status {command.status}" if command.status else "ok"


def file_location(file: ChangedFile) -> str:
    return f"{file.path}:{file.line}" if file.line else file.path


def file_remark(file: ChangedFile) -> str | None:
    """A word to show in place of line counts, where those would say nothing."""
    if file.count:
        return counted(file.count, "new file")
    if file.unverified:
        return "filtered, may be unchanged"
    if file.left_out in _LEFT_OUT:
        return _LEFT_OUT[file.left_out]
    if not file.is_uncommitted and (file.read_seconds or 0) >= GLANCE_SECONDS:
        return f"read for {duration(file.read_seconds or 0)}"
    if (
        is_notebook(file.path)
        and file.status == "modified"
        and not (file.added or file.removed or file.left_out)
    ):
        return "outputs only"
    if file.status in ("conflicted", "deleted", COMMITTED) or not (file.added or file.removed):
        return {"untracked": "new", "conflicted": "conflict"}.get(file.status, file.status)
    return None

"""Branches and snapshots as the window's rows. With `hidden`, no word of a note reaches a widget."""

from collections.abc import Iterable, Mapping, Sequence

from msgspec import Struct

from wherewasi.model.coverage import Coverage
from wherewasi.model.text import ago, brief_duration, counted, one_line, shorten
from wherewasi.model.timeline import BranchLine, Scope, Step, day_name, local_time, trigger_label
from wherewasi_desktop.history.views.heading import Summary
from wherewasi_desktop.history.views.rows import Kind, Row

_ROW_CHARS = 300
_HIDDEN = "Hidden while presenting"


class CoverageCheck(Struct, frozen=True):
    """What git said of a branch: its band, or else why it has none."""

    coverage: Coverage | None
    remark: str
    is_merged: bool = False
    """Its note still stands in the journal, and no longer on its card."""


_UNCHECKED = CoverageCheck(None, "Asking git what has moved…")


def branch_rows(
    lines: Sequence[BranchLine], checks: Mapping[Scope, CoverageCheck], now: float, hidden: bool
) -> list[Row]:
    rows = [Row(Kind.PROJECT, Scope(), "All projects")]
    for project in dict.fromkeys(line.project for line in lines):
        rows.append(Row(Kind.PROJECT, Scope(project.id), one_line(project.name)))
        for line in (each for each in lines if each.project == project):
            check = checks.get(line.scope, _UNCHECKED)
            name, (headline, is_typed) = one_line(line.name), _headline(line, check, hidden)
            band = f"Coverage: {check.coverage.band}" if check.coverage else "Coverage not checked"
            spoken = ". ".join((name, headline, ago(now - line.last_at), band))
            age = brief_duration(now - line.last_at)
            rows.append(Row(Kind.BRANCH, line.scope, name, headline, age, is_typed, check.coverage, spoken))
    return rows


def destination_rows(lines: Iterable[BranchLine], now: float) -> list[Row]:
    """Make a row for each branch that a note can move to, with the headline that it would replace."""
    rows = []
    for line in lines:
        name, (headline, _) = _place(line, Scope()), _headline(line, _UNCHECKED, hidden=False)
        age, spoken = brief_duration(now - line.last_at), f"{name}. {headline}"
        rows.append(Row(Kind.DESTINATION, line.scope, name, headline, age, spoken=spoken))
    return rows


def summary(
    scope: Scope, lines: Sequence[BranchLine], checks: Mapping[Scope, CoverageCheck], hidden: bool
) -> Summary | None:
    """A project goes by the branch that was last worked on."""
    if not (own := within(scope, lines)):
        return None
    line, tally = own[0], counted(sum(each.count for each in own), "snapshot")
    check = checks.get(line.scope, _UNCHECKED)
    if not scope.branch_id and len(own) > 1:
        tally += f" · latest of {len(own):,} branches"
    headline, is_typed = _headline(line, check, hidden)
    step = None if hidden or check.is_merged else line.next
    return Summary(
        line.project.name, line.name, tally, headline, is_typed, step, check.coverage, check.remark
    )


def within(scope: Scope, lines: Iterable[BranchLine]) -> list[BranchLine]:
    return [it for it in lines if scope in (Scope(), Scope(it.project.id), it.scope)]


def step_rows(
    steps: Iterable[Step],
    after: Step | None,
    scope: Scope,
    lines: Iterable[BranchLine],
    now: float,
    hidden: bool,
) -> list[Row]:
    """`after` is the step above them, whose day has its heading already."""
    places = {} if scope.branch_id else {line.branch.id: _place(line, scope) for line in lines}
    rows, today = [], local_time(now).date()
    day = local_time(after.moment.at).date() if after else None
    for step in steps:
        moment, at = step.moment, local_time(step.moment.at)
        if at.date() != day:
            day = at.date()
            rows.append(Row(Kind.DAY, (day, moment.id), day_name(day, today)))
        title = ("Note hidden" if step.has_note else "Snapshot") if hidden else _brief(moment.label)
        why = trigger_label(moment.trigger, moment.attended)
        detail = " · ".join(filter(None, (places.get(step.branch_id), why)))
        time, kind = f"{at:%H:%M}", "Note" if step.has_note else "No note"
        spoken = f"{title}. {kind}, {day_name(at.date(), today)} {time}, {detail}"
        rows.append(Row(Kind.STEP, moment.id, title or "Snapshot", detail, time, step.has_note, None, spoken))
    return rows


def _place(line: BranchLine, scope: Scope) -> str:
    return one_line(line.name if scope.project_id else f"{line.project.name} · {line.name}")


def _headline(line: BranchLine, check: CoverageCheck, hidden: bool) -> tuple[str, bool]:
    if hidden:
        return _HIDDEN, False
    if check.is_merged:
        return f"Merged: {_brief(line.headline)}", False
    return _brief(as_draft(line.headline) if line.drafted else line.headline), not line.drafted


def as_draft(draft: str) -> str:
    """A commit's subject is not a guess, and says what it is already."""
    return draft if draft.startswith(("Commit: ", "Last commit: ")) else f"Draft: {draft}"


def _brief(text: str) -> str:
    return one_line(shorten(text, _ROW_CHARS))

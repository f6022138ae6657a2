"""The resume card in a terminal: the same parts as the window, in the same order."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from rich import box
from rich.console import Group, RenderableType
from rich.panel import Panel
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from wherewasi.cli.output.console import columns, file_table, line, make_console, wrapped
from wherewasi.model.alerts import BLOCKER, FAILURE, Alert
from wherewasi.model.cards import Card, command_outcome
from wherewasi.model.checkpoint import Checkpoint
from wherewasi.model.coverage import GAP, METER_SEGMENTS, RICH, SPARSE, Coverage
from wherewasi.model.findings import Finding
from wherewasi.model.ids import short_id
from wherewasi.model.relevance import MAY_DO_THIS
from wherewasi.model.sessions import AgentWork
from wherewasi.model.snapshots import SnapshotSummary
from wherewasi.model.text import ago, one_line, shorten
from wherewasi.model.trails import trail_label
from wherewasi.model.upstream_changes import COLLISION, CONFLICT

_WIDEST = 80
_FRAME = 6
_SHORTEST_BRANCH = 16
_HEADER_GAPS = 5
_FILES = 6
_TRAIL_STEPS = 4
_MOMENTS = 4
_CHANGES = 6
_FINDINGS = 4
_AGENT_STEPS = 5
_CHECKPOINTS = 4
_NOTE_CHARS = 500
_BAND_COLOURS = {RICH: "green", SPARSE: "yellow", GAP: "red"}
_ALERT_MARKS = {
    CONFLICT: ("!", "bold red"),
    COLLISION: ("!", "bold yellow"),
    BLOCKER: ("!", "bold red"),
    FAILURE: ("✗", "bold red"),
}
_MARK_STYLES = {"+": "green", "-": "red", " ": ""}


def print_card(card: Card) -> None:
    console = make_console()
    width = min(console.width, _WIDEST)
    parts = Group(*_parts(card, width - _FRAME))
    console.print(Panel(parts, box.ROUNDED, border_style="dim", padding=(0, 2), width=width))


def _parts(card: Card, width: int) -> Iterator[RenderableType]:
    yield _header(card, width)
    yield Text()
    if card.hypothesis is None:
        yield wrapped("Nothing saved on this branch yet", "bold")
        yield wrapped('Start with: wherewasi capture "your idea -> next step"', "dim")
    elif card.drafted:
        yield wrapped(shorten(card.hypothesis, _NOTE_CHARS), "italic")
        yield line(card.draft_label, "dim")
    else:
        yield wrapped(shorten(card.hypothesis, _NOTE_CHARS), "bold")
    if card.next:
        yield _labelled("Next", wrapped(shorten(card.next, _NOTE_CHARS)))
    yield from (_labelled("+", wrapped(shorten(aside, _NOTE_CHARS))) for aside in card.asides)
    if card.note_machine:
        yield line(card.machine_label, "dim")
    if card.alerts:
        yield Text()
        yield _alerts(card.alerts)
    if card.files or card.cuts or card.last_command:
        yield from _where(card, width)
    yield from _away(card)
    if card.team_news:
        yield from _team(card.team_news, card.made_at)
    if card.agent:
        yield from _agent(card.agent, card.made_at, with_task=not card.drafted)
    if card.findings:
        yield Text("\nFindings", "dim")
        yield _findings(card.findings)
    yield from _moments("Recent snapshots", card.recent(_MOMENTS), card.made_at)
    yield Rule(style="dim")
    yield band_table(card.coverage)


def _header(card: Card, width: int) -> Table:
    """Shorten a long branch's name in the middle, so that the project and the base stay."""
    project = line(card.place.checkout.project.name, "bold")
    remarks = Text("  ").join(filter(None, (line(card.state_label, "yellow"), line(card.away_label, "dim"))))
    base, branch = line(f" {card.base_label}".rstrip()), one_line(card.branch_label)
    room = max(width - project.cell_len - base.cell_len - remarks.cell_len - _HEADER_GAPS, _SHORTEST_BRANCH)
    if len(branch) > room:
        branch = f"{branch[: room // 2]}…{branch[len(branch) - (room - 1) // 2 :]}"
    header = columns("fill", "right")
    header.add_row(project + Text(f"  {branch}{base.plain}", "not bold dim"), remarks)
    return header


def _alerts(alerts: Sequence[Alert]) -> Table:
    """Put each action's command under the last alert that it deals with."""
    table = columns("fixed", "fill", gap=1)
    for alert, following in zip_longest(alerts, alerts[1:]):
        mark = line(*_ALERT_MARKS.get(alert.kind, ("↧", "bold yellow")))
        table.add_row(mark, wrapped(shorten(alert.text, 200), "bold"))
        if alert.detail:
            table.add_row("", wrapped(alert.detail, "dim"))
        if alert.command and (not following or following.command != alert.command):
            table.add_row("", wrapped(f"{alert.action}: {alert.command}", "dim"))
    return table


def _labelled(label: str, text: Text) -> Table:
    row = columns("fixed", "fill")
    row.add_row(line(label, "dim"), text)
    return row


def _where(card: Card, width: int) -> Iterator[RenderableType]:
    yield Text("\nWhere you were", "dim")
    files, snippet_row = card.files[:_FILES], card.snippet_row(_FILES)
    above = len(files) if snippet_row is None else snippet_row + 1
    yield file_table(files[:above], width)
    if snippet_row is not None:
        snippet = columns("right", "fill", gap=1)
        for each in card.snippet:
            snippet.add_row(
                line(f"  {each.number} │", "dim"), line(f"{each.mark} {each.text}", _MARK_STYLES[each.mark])
            )
        yield snippet
    if files[above:]:
        yield file_table(files[above:], width)
    if more := card.more_files_label(_FILES):
        yield line(more, "dim")
    if trail := trail_label(card.trail, _TRAIL_STEPS):
        yield _labelled("Edits", wrapped(trail))
    if command := card.last_command:
        row = columns("fill", "right")
        row.add_row(
            line(f"$ {command.text}"), line(command_outcome(command), "red" if command.status else "dim")
        )
        yield row
    yield from (wrapped(cut, "yellow") for cut in card.cuts)


def _away(card: Card) -> Iterator[RenderableType]:
    moved, shown = card.moved, card.moved.listed(_CHANGES)
    if not (rest := moved.the_rest(_CHANGES)) and not (shown or moved.unchecked or card.meanwhile):
        return
    yield Text("\nWhile you were away", "dim")
    if shown:
        table = columns("fixed", "fill", "right", gap=1)
        for change in shown:
            table.add_row(
                line("•", "yellow"),
                _with_bold_lead(shorten(change.text, 200)),
                line(shorten(change.aside, 24), "dim"),
            )
        yield table
    yield from (wrapped(text, "dim") for text in rest)
    yield from (wrapped(text, "yellow") for text in moved.unchecked_lines(_CHANGES))
    yield from _moments(None, card.meanwhile, card.made_at)


def _with_bold_lead(change: str) -> Text:
    text = wrapped(change)
    if change.startswith(MAY_DO_THIS):
        text.stylize("bold", 0, len(MAY_DO_THIS))
    return text


def _team(news: Sequence[Checkpoint], now: float) -> Iterator[RenderableType]:
    yield Text("\nFrom your team", "dim")
    table = columns("fixed", "fill", "right", gap=1)
    for each in news[:_CHECKPOINTS]:
        table.add_row(line("•", "yellow"), wrapped(shorten(each.label, 200)), line(ago(now - each.at), "dim"))
    yield table
    if news[_CHECKPOINTS:]:
        yield line("and more: wherewasi team timeline", "dim")


def _agent(work: AgentWork, now: float, with_task: bool) -> Iterator[RenderableType]:
    yield Text("\n") + line(work.heading(now), "dim")
    if work.last_words:
        yield wrapped(shorten(work.last_words, _NOTE_CHARS))
    if left := work.rows(with_task):
        table = columns("fixed", "fill", "right", gap=1)
        for text, state in left[:_AGENT_STEPS]:
            table.add_row(line("•", "yellow"), wrapped(shorten(text, 200)), line(state, "dim"))
        yield table
    if left[_AGENT_STEPS:]:
        yield line(f"and {len(left) - _AGENT_STEPS} more: wherewasi briefing", "dim")


def _findings(findings: Sequence[Finding]) -> Table:
    table = columns("fixed", "fill")
    for finding in findings[:_FINDINGS]:
        table.add_row(line(short_id(finding.id), "yellow"), line(finding.title))
    if len(findings) > _FINDINGS:
        table.add_row("", line(f"and {len(findings) - _FINDINGS} more: wherewasi findings", "dim"))
    return table


def _moments(title: str | None, moments: Sequence[SnapshotSummary], now: float) -> Iterator[RenderableType]:
    if moments:
        table = columns("fixed", "fill")
        for moment in moments[:_MOMENTS]:
            table.add_row(line(ago(now - moment.at), "dim"), line(moment.label))
        if title:
            yield Text(f"\n{title}", "dim")
        yield table
    if len(moments) > _MOMENTS:
        yield line("and more: wherewasi log --all", "dim")


def band_table(coverage: Coverage) -> Table:
    colour = _BAND_COLOURS[coverage.band]
    meter = Text("●" * coverage.segments, colour) + Text("○" * (METER_SEGMENTS - coverage.segments), "dim")
    band = columns("fixed", "fixed", "fill")
    band.add_row(
        meter,
        line(coverage.band.capitalize(), f"bold {colour}"),
        wrapped(" · ".join(coverage.reasons), "dim"),
    )
    return band

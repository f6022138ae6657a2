"""An explore in a terminal: its plan, its progress and its findings."""

import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click
from rich.console import Console
from rich.live import Live
from rich.spinner import Spinner
from rich.table import Table
from rich.text import Text

from wherewasi.cli.output.card import band_table
from wherewasi.cli.output.console import WIDEST, columns, line, make_console, wrapped
from wherewasi.model.findings import FAILED, OK, Finding
from wherewasi.model.ids import short_id
from wherewasi.model.search_results import day
from wherewasi.model.text import one_line, printable

if TYPE_CHECKING:
    from wherewasi.explore.pipeline import Event, Explored, Planned
    from wherewasi.explore.run_sources import Outcome

_PASSAGE_LINES = 24
_MEMBERS = 3
_MARK_STYLES = {"+ ": "green", "- ": "red"}


@contextmanager
def source_progress(sources: Sequence[str]) -> Iterator[Callable[["Event"], None]]:
    """On standard error: live in a terminal, and otherwise a line as each source ends."""
    counts, ended, spinner = Counter[str](), dict[str, "Outcome"](), Spinner("dots")

    def table() -> Table:
        rows = columns("fixed", "fixed", "fill")
        for name in sources:
            state = _state(ended[name]) if name in ended else line(f"{counts[name]} so far", "dim")
            rows.add_row(_mark(ended[name]) if name in ended else spinner, name, state)
        return rows

    def report(event: "Event") -> None:
        if isinstance(event, Finding):
            counts[event.source] += 1
            return
        ended[event.name] = event
        if not sys.stderr.isatty() and event.name in sources:
            click.echo(f"{event.name}: {_state(event).plain}", err=True)

    if not sys.stderr.isatty():
        yield report
        return
    with Live(console=Console(stderr=True), get_renderable=table, transient=True, redirect_stdout=False):
        yield report


def print_plan(planned: Sequence["Planned"]) -> None:
    table = columns("fixed", "fill")
    for each in planned:
        rows = [wrapped(f"skipped: {each.skipped}", "dim")] if each.skipped else []
        rows += [wrapped("skipped until you say yes; then:", "yellow")] * each.needs_consent
        for step in each.steps:
            where = (f"to {one_line(step.to)}: ", "blue") if step.to else ("here: ", "dim")
            rows.append(Text.assemble(where, one_line(step.sends), overflow="fold"))
        for number, row in enumerate(rows):
            table.add_row(line("" if number else each.source, "bold"), row)
    make_console(WIDEST).print(table)


def print_explored(done: "Explored") -> None:
    console = make_console(WIDEST)
    for claim, cited in done.summary:
        console.print(
            Text.assemble((one_line(claim), "bold"), *((f" [{short_id(it.id)}]", "yellow") for it in cited))
        )
    if done.summary:
        console.print()
    print_findings(done.findings, "These sources found nothing new.\n")
    table = columns("fixed", "fixed", "fill")
    for each in done.outcomes:
        table.add_row(_mark(each), line(each.name), _state(each))
    console.print(table)
    console.print()
    console.print(band_table(done.card.coverage))


def print_findings(
    findings: Sequence[Finding], nothing: str = "None yet. `wherewasi explore` looks."
) -> None:
    console = make_console(WIDEST)
    if not findings:
        console.print(nothing)
    for finding in findings:
        table = columns("fixed", "fill")
        table.add_row(line(short_id(finding.id), "yellow"), wrapped(finding.title, "bold"))
        origin = " · ".join(
            filter(None, (finding.source, day(finding.at) if finding.at else None, finding.why))
        )
        if not finding.is_group:
            table.add_row("", wrapped(origin, "dim"))
        if finding.text:
            table.add_row("", _passage(finding))
        console.print(table)
        if finding.url:  # apart, so that a long one is not broken and can be clicked
            console.print(Text(" " * 10) + Text(one_line(finding.url), "blue"), soft_wrap=True)
        console.print()


def _passage(finding: Finding) -> Text:
    lines = [each for each in printable(finding.text).expandtabs(4).split("\n") if each.strip()]
    most = _MEMBERS if finding.is_group else _PASSAGE_LINES
    styles = _MARK_STYLES if finding.has_diffs else {}
    shown = [Text(each, styles.get(each[:2], "")) for each in lines]
    if len(lines) > most + 1:
        shown[most:] = [Text(f"and {len(lines) - most} more: wherewasi show {short_id(finding.id)}", "dim")]
    return Text("\n", overflow="fold").join(shown)


def _mark(outcome: "Outcome") -> Text:
    return {OK: line("✓", "green"), FAILED: line("✗", "bold red")}.get(outcome.status, line("–", "dim"))


def _state(outcome: "Outcome") -> Text:
    if outcome.status == OK:
        return line(f"{outcome.found:,} found" if outcome.found else "nothing new")
    return wrapped(f"{outcome.status}: {outcome.detail}", "red" if outcome.status == FAILED else "dim")

"""A team in a terminal. Each line of a teammate's text is indented, so that it cannot pass for another's."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime

from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from wherewasi.cli.output.console import columns, line, make_console, wrapped
from wherewasi.model.checkpoint import BLOCKER, SUPERSEDED, Checkpoint
from wherewasi.model.checkpoint_rows import rows
from wherewasi.model.ids import short_id
from wherewasi.model.text import ago, printable
from wherewasi.teams.replies import AuditLine, Timeline

_IN_THE_HEADING = ("Type", "Summary", "Repository", "Branch", "Ticket", "Commit", "Supersedes")


def print_timeline(timeline: Timeline, now: float, in_full: bool) -> None:
    console = make_console()
    if timeline.instructions:
        console.print(line(f"Instructions, from {timeline.instructed_by}", "dim"))
        console.print(Padding.indent(_prose(timeline.instructions), 2), "", sep="\n")
    for each in timeline.checkpoints:
        console.print(_heading(each, now))
        summary = wrapped(each.said.summary, "dim" if each.status == SUPERSEDED else "bold")
        console.print(Padding.indent(summary, 2))
        if rest := [
            row for row in rows(each.said) if row[0] not in _IN_THE_HEADING[: 2 if in_full else None]
        ]:
            console.print(Padding.indent(_labelled(rest), 2))
    if more := timeline.total - len(timeline.checkpoints):
        console.print(line(f"and {more:,} more: --limit {timeline.total}", "dim"))
    if not timeline.total:
        console.print(wrapped(f"No checkpoints in {timeline.team}. `wherewasi team publish` adds one."))


def print_rows(title: str, listed: Sequence[tuple[str, str]]) -> None:
    make_console().print(wrapped(title, "bold"), Padding.indent(_labelled(listed), 2))


def print_table(listed: Iterable[Sequence[str]]) -> None:
    """The last column takes what is left."""
    cells = [[*map(line, each[:-1]), wrapped(each[-1])] for each in listed]
    table = columns(*["fixed"] * (len(cells[0]) - 1), "fill")
    for each in cells:
        table.add_row(*each)
    make_console().print(table)


def audit_rows(lines: Iterable[AuditLine], now: float) -> Iterator[tuple[str, ...]]:
    for each in lines:
        age = now - datetime.fromisoformat(each["at"]).timestamp()
        yield ago(age), each["actor"], each["action"], _audit_target(each)


def _audit_target(line: AuditLine) -> str:
    if checkpoint := line.get("checkpoint"):
        return f"{line['target']} ({checkpoint['author']}'s {checkpoint['type'].replace('_', ' ')})"
    return line["target"]


def _heading(checkpoint: Checkpoint, now: float) -> Text:
    said = checkpoint.said
    parts = (
        line(short_id(checkpoint.id), "yellow"),
        line(checkpoint.type_label, "red" if said.type == BLOCKER else "cyan"),
        line(checkpoint.actor),
        line(ago(now - checkpoint.at), "dim"),
        line(SUPERSEDED if checkpoint.status == SUPERSEDED else "", "magenta"),
        line(" ".join(filter(None, (said.ticket, said.branch))), "dim"),
    )
    return Text("  ").join(filter(None, parts))


def _labelled(listed: Iterable[tuple[str, str]]) -> Table:
    table = columns("fixed", "fill")
    for label, text in listed:
        table.add_row(line(label, "dim"), _prose(text))
    return table


def _prose(text: str) -> Text:
    return Text(printable(text), overflow="fold")

"""One entry in a terminal."""

import click

from wherewasi.cli.output.console import columns, file_table, line, make_console, wrapped
from wherewasi.entries.read import Entry
from wherewasi.model.entry_fields import KINDS, entry_facts
from wherewasi.model.findings import FINDING, Finding
from wherewasi.model.text import printable

_WIDEST = 100
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}


def print_entry(entry: Entry) -> None:
    console, snapshot = make_console(), entry.snapshot
    console.print(line(f"{entry.revision.kind} {entry.revision.entry_id}", "yellow"))
    facts = columns("fixed", "fill")
    for label, value in entry_facts(entry.revision, entry.project, entry.earlier):
        facts.add_row(line(label, "dim"), wrapped(value, "bold" if label == "Hypothesis" else ""))
    width = min(console.width, _WIDEST)
    console.print(facts, width=width)
    if entry.memory:
        click.echo(f"\n{printable(entry.memory.text)}")
    elif entry.revision.kind == FINDING:
        click.echo(f"\n{printable(Finding.from_revision(entry.revision).text)}")
    elif entry.revision.kind not in KINDS:
        console.print("A newer release wrote this kind of entry. Add --json to see what it holds.")
    if snapshot is None:
        return
    if snapshot.files:
        console.print()
        console.print(file_table(snapshot.files, width), width=width)
    for cut in snapshot.cuts:
        console.print(wrapped(cut, "yellow"))
    # Not through rich, which takes seconds to lay out a megabyte.
    if entry.long_note:
        click.echo(f"\nThe whole note:\n{printable(entry.long_note)}")
    if entry.diff:
        click.echo("\n" + "\n".join(map(_coloured, printable(entry.diff).removesuffix("\n").split("\n"))))


def _coloured(text: str) -> str:
    if text.startswith(("diff --git", "+++ ", "--- ")):
        return click.style(text, bold=True)
    return click.style(text, fg=colour) if (colour := _DIFF_COLOURS.get(text[:1])) else text

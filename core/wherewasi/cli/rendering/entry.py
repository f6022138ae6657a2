"""One entry in a terminal."""

from datetime import UTC, datetime

import click

from wherewasi.cli.rendering.console import columns, file_table, line, make_console, wrapped
from wherewasi.model.snapshots import Snapshot
from wherewasi.model.text import printable
from wherewasi.operations.history import Entry

_WIDEST = 100
_DIFF_COLOURS = {"+": "green", "-": "red", "@": "cyan"}
_RETIRED = {"done": "marked as done", "merge": "its branch was merged"}


def print_entry(entry: Entry) -> None:
    console, snapshot = make_console(), entry.snapshot
    console.print(line(f"{entry.revision.kind} {entry.revision.entry_id}", "yellow"))
    if snapshot is None:
        console.print("A newer release wrote this kind of entry. Add --json to see what it holds.")
        return
    facts = columns("fixed", "fill")
    for label, value in _facts(snapshot).items():
        if value:
            facts.add_row(line(label, "dim"), wrapped(value, "bold" if label == "Hypothesis" else ""))
    width = min(console.width, _WIDEST)
    console.print(facts, width=width)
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


def _facts(snapshot: Snapshot) -> dict[str, str | None]:
    note = snapshot.note
    when = datetime.fromtimestamp(snapshot.at, UTC).astimezone().strftime("%a %d %b %Y, %H:%M")
    return {
        "When": f"{when} ({snapshot.trigger}{'' if snapshot.attended else ', while you were away'})",
        "Where": snapshot.worktree and f"{snapshot.worktree} on {snapshot.machine}",
        "Branch": snapshot.branch,
        "State": snapshot.state,
        "Commit": snapshot.commit and f"{snapshot.commit[:10]} {snapshot.subject}",
        "Hypothesis": note.hypothesis if note else None,
        "Draft": None if note and note.hypothesis else snapshot.draft,
        "Next": note.next if note else None,
        "Typed on": note.carried_from if note else None,
        "Retired": _RETIRED.get(note.retired_by or "") if note else None,
    }


def _coloured(text: str) -> str:
    if text.startswith(("diff --git", "+++ ", "--- ")):
        return click.style(text, bold=True)
    return click.style(text, fg=colour) if (colour := _DIFF_COLOURS.get(text[:1])) else text

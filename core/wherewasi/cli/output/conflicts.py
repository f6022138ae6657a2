"""Both sides of each conflict, in a terminal."""

from collections.abc import Sequence

from rich.table import Table
from rich.text import Text

from wherewasi.cli.output.console import columns, line, make_console, wrapped
from wherewasi.model import limits
from wherewasi.model.clashes import Clash, ConflictSides
from wherewasi.model.text import printable, shorten

_SIDE_STYLES = ("green", "magenta")
_NAME_CHARS = 24


def print_conflicts(conflicts: Sequence[ConflictSides]) -> None:
    console = make_console()
    if not conflicts:
        console.print("No conflict stands, as far as was fetched.")
    for conflict in conflicts:
        for clash in conflict.clashes:
            console.print(wrapped(f"{conflict.path}:{clash.line}", "bold blue"))
            console.print(_sides(conflict, clash))
            console.print()
        if conflict.remark:
            console.print(wrapped(conflict.path, "bold blue"))
            console.print(wrapped(conflict.remark), end="\n\n")
    if len(conflicts) == limits.COMPARED_CONFLICTS:
        console.print(line(f"These are the first {len(conflicts)}. Name a path to see another.", "dim"))


def _sides(conflict: ConflictSides, clash: Clash) -> Table:
    table = columns("right", "fixed", "fill", gap=1)
    yours, theirs = zip(conflict.side_names, (clash.yours, clash.theirs), _SIDE_STYLES, strict=True)
    for name, texts, style in (("", clash.before, "dim"), yours, theirs, ("", clash.after, "dim")):
        for number, text in enumerate(texts or (["(nothing)"] if name else [])):
            label = line(shorten(name, _NAME_CHARS) if number == 0 else "", f"bold {style}")
            table.add_row(
                label, Text("┃" if name else "│", style), Text(printable(text), style, overflow="fold")
            )
    return table

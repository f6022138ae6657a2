"""The console, and the pieces that several views share. It uses the terminal's own colours."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, ConsoleRenderable, Group, RenderHook, RenderResult
from rich.padding import Padding
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from wherewasi.model.cards import file_location, file_remark
from wherewasi.model.snapshots import ChangedFile
from wherewasi.model.text import one_line

if TYPE_CHECKING:
    from wherewasi.model.search_results import Passage

WIDEST = 110


class _Unpadded:
    """Rich fills each row with spaces, which get copied and which wrap when the terminal is narrowed."""

    def __init__(self, inner: ConsoleRenderable) -> None:
        self._inner = inner

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        for row in Segment.split_lines(console.render(self._inner, options)):
            while row and not row[-1].text.strip(" "):
                row.pop()
            yield from row[:-1]
            yield from (Segment(last.text.rstrip(" "), last.style) for last in row[-1:])
            yield Segment.line()


class _Unpadding(RenderHook):
    def process_renderables(self, renderables: list[ConsoleRenderable]) -> list[ConsoleRenderable]:
        return [_Unpadded(it) if isinstance(it, Table | Padding | Group) else it for it in renderables]


def make_console(widest: int | None = None) -> Console:
    """Markup is off: all text here may be the user's."""
    console = Console(markup=False, emoji=False, highlight=False)
    console.push_render_hook(_Unpadding())
    if widest:
        console.width = min(console.width, widest)
    return console


def line(text: str, style: str = "") -> Text:
    return Text(one_line(text), style, no_wrap=True, overflow="ellipsis")


def wrapped(text: str, style: str = "") -> Text:
    return Text(one_line(text), style, overflow="fold")


def marked(passage: "Passage", style: str) -> Text:
    text = Text(passage.text, style, overflow="fold")
    for start, end in passage.matches:
        text.stylize("underline cyan", start, end)
    return text


def columns(*kinds: str, gap: int = 2) -> Table:
    """Each column is `fixed`, `right`, or `fill` to take the width that is left."""
    table = Table.grid(padding=(0, gap), expand="fill" in kinds)
    for kind in kinds:
        fills = kind == "fill"
        table.add_column(
            justify="right" if kind == "right" else "left", ratio=1 if fills else None, no_wrap=not fills
        )
    return table


def file_table(files: Iterable[ChangedFile], width: int) -> Table:
    table = columns("fill", "right")
    rows = [(one_line(file_location(file)), _counts(file)) for file in files]
    room = max(width - max((counts.cell_len for _, counts in rows), default=0) - 2, 8)
    for location, counts in rows:
        table.add_row(line(_ending(location, room), "blue"), counts)
    return table


def _ending(path: str, cells: int) -> str:
    """The end of a path is the part that tells files apart. A character may be two cells wide."""
    if cell_len(path) <= cells:
        return path
    ending = path[1 - cells :]
    while cell_len(ending) >= cells:
        ending = ending[1:]
    return "…" + ending


def _counts(file: ChangedFile) -> Text:
    if remark := file_remark(file):
        return line(remark, "dim")
    parts = ((file.added, "+", "green"), (file.removed, "-", "red"))
    return Text(" ").join(Text(f"{sign}{count:,}", colour) for count, sign, colour in parts if count)

"""The threads in a terminal, two lines each, as in the switcher."""

from collections.abc import Sequence

from rich.cells import cell_len
from rich.text import Text

from wherewasi.cli.output.console import WIDEST, line, make_console
from wherewasi.model.agent_runs import DONE, WAITING
from wherewasi.model.text import brief_duration, counted
from wherewasi.model.threads import IN_HAND, WAITING_FOR_YOU, Thread

_STATE_STYLES = {WAITING: "yellow", DONE: "green"}
_INDENT = "  "


def print_threads(threads: Sequence[Thread], now: float, with_folded: bool) -> None:
    console = make_console(WIDEST)
    shown = [thread for thread in threads if with_folded or not thread.folded]
    lines: list[Text] = []
    for title, needs_user in ((WAITING_FOR_YOU, True), (IN_HAND, False)):
        if group := [thread for thread in shown if thread.needs_user == needs_user]:
            lines += [*([Text()] if lines else []), Text(title, "dim")]
            lines += [each for thread in group for each in _rows(thread, now, console.width)]
    if folded := len(threads) - len(shown):
        lines.append(Text(f"{counted(folded, 'older thread')}: wherewasi threads --all", "dim"))
    empty = "You are in the middle of nothing. `wherewasi watch` in a repository starts following it."
    console.print(Text("\n").join(lines) if lines else Text(empty))


def _rows(thread: Thread, now: float, width: int) -> tuple[Text, Text]:
    status = thread.active_agent.status if thread.active_agent else ""
    state = line(thread.state_label, _STATE_STYLES.get(status, "dim"))
    badges = (line(f"[{each.text}]", "red" if each.is_trouble else "dim") for each in thread.badges)
    where = Text(" ").join([line(thread.place.label, "cyan"), *badges])
    return (
        _spread(line(thread.headline, "italic" if thread.drafted else "bold"), state, width),
        _spread(where, line(brief_duration(now - thread.at), "dim"), width),
    )


def _spread(left: Text, right: Text, width: int) -> Text:
    """Put two texts at the ends of a line. A table of hundreds of rows would take longer than git does."""
    room = max(width - len(_INDENT) - cell_len(right.plain) - 2, 10)
    left.truncate(room, overflow="ellipsis", pad=bool(right))
    return Text(_INDENT) + left + Text("  " if right else "") + right

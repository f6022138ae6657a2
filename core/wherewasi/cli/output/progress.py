"""Progress on standard error: a bar in a terminal, and elsewhere a line now and then."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from wherewasi.model.text import one_line

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.3
_SECONDS_BETWEEN_LINES = 5


@contextmanager
def progress_bar() -> Iterator[Callable[[str, int, int], None]]:
    """Yields a function of what is being done, how much is done, and how much there is."""
    display = _Display()
    try:
        yield display.show
    finally:
        display.close()


class _Display:
    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS
        self._bar: Progress | None = None
        self._what = ""

    def show(self, what: str, done: int, total: int) -> None:
        if time.monotonic() < self._due:
            return
        if sys.stderr.isatty():
            self._draw(one_line(what), done, total)
        else:
            self._due = time.monotonic() + _SECONDS_BETWEEN_LINES
            click.echo(one_line(what) + (f": {done / total:.0%}" if total else ""), err=True)

    def close(self) -> None:
        if self._bar:
            self._bar.stop()

    def _draw(self, what: str, done: int, total: int) -> None:
        if self._bar is None or what != self._what:
            self.close()
            self._bar, self._what = _new_bar(), what
            self._bar.add_task(what)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=done, total=total or None)


def _new_bar() -> "Progress":
    from rich import progress
    from rich.console import Console

    return progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(compact=True),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )

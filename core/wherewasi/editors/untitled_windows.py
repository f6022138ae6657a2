"""Placing an editor whose title cannot be read, as on macOS without the Accessibility permission."""

from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

from wherewasi.editors.processes import Process
from wherewasi.model.focus import Focus, FocusKind

_DEEPEST_HELPER = 3
_MOST_PROCESSES = 100


def sole_checkout(editor: Process, at_path: Callable[[Path], Focus]) -> Focus | None:
    """Language servers and built-in terminals run in their project. With two projects, nothing is guessed."""
    folders = {each.folder for each in islice(_family(editor, _DEEPEST_HELPER), _MOST_PROCESSES)}
    found = [at_path(folder) for folder in folders if folder]
    projects = {each.checkout.path if each.checkout else each.unwatched_root for each in found} - {None}
    checkout = next((each.checkout for each in found if each.checkout), None)
    return Focus(FocusKind.WORK, checkout) if checkout and len(projects) == 1 else None


def _family(process: Process, depth: int) -> Iterator[Process]:
    yield process
    for child in process.children() if depth else ():
        yield from _family(child, depth - 1)

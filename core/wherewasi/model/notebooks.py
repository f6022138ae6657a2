"""A Jupyter notebook's changes without its outputs, which are large and may hold any data."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from difflib import SequenceMatcher
from typing import Any

from msgspec.structs import replace

from wherewasi.model.snapshots import SnippetLine

Cell = dict[str, Any]

# What Jupyter, Colab and VS Code write in a cell's metadata as it runs.
_RUN_METADATA = ("execution", "ExecuteTime", "executionInfo", "outputId", "colab", "collapsed", "scrolled")
_INDENT = re.compile(r"\{\r?\n([ \t]+)")
_SOURCE_LINE = re.compile(r'\s*(?:"source": )?("(?:[^"\\]|\\.)*"),?')


def with_old_outputs(old: str | None, new: str) -> str | None:
    """Return the new notebook with the old one's outputs, so that the two differ only in what was typed.

    Return None if the new text is no notebook, as in the middle of a merge.
    """
    before, after = _parse(old or "") or {"cells": []}, _parse(new)
    if after is None:
        return None
    earlier = dict(_pair_cells(before["cells"], after["cells"]))
    cells = [_as_run_before(cell, earlier.get(number, {})) for number, cell in enumerate(after["cells"])]
    merged = _with_old_values(after | {"cells": cells}, before, ("widgets",))
    if old and merged == before:
        return old
    layout = old or new
    indent = _INDENT.match(layout) or _INDENT.match(new)
    text = json.dumps(
        merged, indent=indent[1] if indent else " ", ensure_ascii=layout.isascii() and "\\u" in layout
    )
    text += "\n" if layout.endswith("\n") else ""
    # JSON can hold half of a surrogate pair, which UTF-8 cannot.
    text = text.encode("utf-8", "backslashreplace").decode()
    return text.replace("\n", "\r\n") if "\r\n" in layout else text


def source_lines(lines: Iterable[SnippetLine]) -> Iterator[SnippetLine]:
    """Yield the lines of a notebook's patch that are a cell's source, as they read in the cell."""
    for line in lines:
        if found := _SOURCE_LINE.fullmatch(line.text):
            with suppress(ValueError):
                yield replace(line, text=json.loads(found[1]).partition("\n")[0])


def _parse(text: str) -> dict[str, Any] | None:
    with suppress(ValueError, RecursionError):
        match json.loads(text.removeprefix("\ufeff")):
            case {"cells": [*cells]} as notebook if all(isinstance(cell, dict) for cell in cells):
                return dict(notebook)
    return None


def _pair_cells(old: list[Cell], new: list[Cell]) -> Iterator[tuple[int, Cell]]:
    """Yield the number of each new cell with the old cell that it was: by its id, its source or its place."""
    old_keys, new_keys = ([str(it.get("id") or it.get("source")) for it in cells] for cells in (old, new))
    blocks = SequenceMatcher(None, old_keys, new_keys, autojunk=False).get_opcodes()
    for _, old_start, old_end, new_start, new_end in blocks:
        yield from zip(range(new_start, new_end), old[old_start:old_end], strict=False)


def _as_run_before(cell: Cell, old: Cell) -> Cell:
    results = {"outputs": old.get("outputs", []), "execution_count": old.get("execution_count")}
    cell = cell | {name: value for name, value in results.items() if name in cell}
    return _with_old_values(cell, old, _RUN_METADATA)


def _with_old_values(new: dict[str, Any], old: dict[str, Any], names: tuple[str, ...]) -> dict[str, Any]:
    """Put back the named parts of the metadata of a cell or a notebook."""
    metadata, old_metadata = new.get("metadata"), old.get("metadata")
    if not isinstance(metadata, dict):
        return new
    old_metadata = old_metadata if isinstance(old_metadata, dict) else {}
    kept = {name: value for name, value in old_metadata.items() if name in names or name in metadata}
    kept |= {name: value for name, value in metadata.items() if name not in names}
    return new | {"metadata": kept}

"""Saying in a phrase what an edit does to the code, for work that came with no words."""

import re
from collections import Counter
from collections.abc import Sequence

from wherewasi.drafts.new_lines import FileLines, identifiers
from wherewasi.model.drafts import name_parts
from wherewasi.model.snapshots import SnippetLine
from wherewasi.model.symbols import defined_by

_COMMENT_LINE = ("*", "/*", '"""', ":", ".. ")
_STRING_OR_COMMENT = re.compile(r"\"[^\"]*\"|'[^']*'|(?:#|//).*")
_TOKEN = re.compile(r"\"[^\"]*\"|'[^']*'|\w+(?:\.\d+)*|[^\w\s()\[\]{},;]+")
_IMPORT = re.compile(r"(?:import|from|use|using|package|require)\b")
_TYPE_HINT = re.compile(r"(?:->|\w: ) ?[\"A-Za-z]\w*[.\[\]|,:) =]|\w = (?:t|typing)\.[A-Z]|# type: ")
_SETTING = re.compile(r"(?:(?:export|const|let|var|self\.|this\.) ?)*[\"']?([\w-]+)[\"']? ?[=:] (\S+?)[,;]?$")
_LONGEST_NAME = 30


def describe_change(file: FileLines, files: Sequence[FileLines], symbol: str | None) -> str | None:
    """Say what was done to `file`, or return None if it was only edited. `symbol` is where."""
    added, removed = _code(file.marked("+")), _code(file.marked("-"))
    place = f"{symbol} in {file.name}" if symbol else file.name
    if phrase := _of_one_value(file, symbol or file.name):
        return phrase
    if not file.is_code:
        return None
    was_deprecated, is_deprecated = (_mentions_deprecation(file.marked(mark)) for mark in "-+")
    if is_deprecated and not was_deprecated and symbol:
        return f"Deprecating {place}"
    removing = "Removing deprecated" if was_deprecated and not is_deprecated else "Removing"
    if phrase := _of_definitions(file, files, removing):
        return phrase
    if file.path.endswith((".py", ".pyi")) and added and 2 * sum(map(_has_type_hint, added)) >= len(added):
        return f"Changing the type hints {'of' if symbol else 'in'} {place}"
    new = _commonest_name(added, [line for line in file.lines if line.mark != "+"], symbol)
    gone = _commonest_name(removed, [line for line in file.lines if line.mark != "-"], symbol)
    if new and gone:
        return f"Replacing {gone} with {new} in {symbol or file.name}"
    if new:
        is_borrowed = any(f".{new}" in line.text or f"{new}(" in line.text for line in added)
        return f"Using {new} in {place}" if is_borrowed else f"Adding {new} to {place}"
    if gone:
        return f"{removing} {gone} from {place}"
    return f"{removing} code from {place}" if removed and not added else None


def _of_definitions(file: FileLines, files: Sequence[FileLines], removing: str) -> str | None:
    """Say which function or type was added, removed, renamed or moved."""
    before, after = _defined(file, ("-", " ")), _defined(file, ("+", " "))
    gone = [name for name in before if name not in after]
    new = [name for name in after if name not in before]
    for other in (each for each in files if each is not file):
        if moved := [name for name in gone if name in _defined(other, ("+", " "))]:
            return f"Moving {moved[0]} from {file.name} to {other.name}"
        if moved := [name for name in new if name in _defined(other, ("-",))]:
            return f"Moving {moved[0]} from {other.name} to {file.name}"
    if gone and new:
        return f"Replacing {gone[0]} with {new[0]} in {file.name}"
    if new:
        return f"Adding {' and '.join(new[:2])} to {file.name}"
    return f"{removing} {' and '.join(gone[:2])} from {file.name}" if gone else None


def _defined(file: FileLines, marks: Sequence[str]) -> list[str]:
    names = (defined_by(line.text) for line in file.lines if line.mark in marks)
    return [name for name in dict.fromkeys(names) if name and not name.startswith("__")]


def _code(lines: Sequence[SnippetLine]) -> list[SnippetLine]:
    """Return the lines without imports, comments and strings."""
    code = (it for it in lines if not it.text.startswith(_COMMENT_LINE) and not _IMPORT.match(it.text))
    bare = (SnippetLine(it.number, it.mark, _STRING_OR_COMMENT.sub('""', it.text)) for it in code)
    return [line for line in bare if len(line.text.strip('" ')) > 2]


def _of_one_value(file: FileLines, place: str) -> str | None:
    """Say which value changed, if that is all that one line's edit did."""
    added, removed = file.marked("+"), file.marked("-")
    if len(added) != 1 or len(removed) != 1:
        return None
    before, after = _TOKEN.findall(removed[0].text), _TOKEN.findall(added[0].text)
    differing = [pair for pair in zip(before, after, strict=False) if pair[0] != pair[1]]
    if len(before) != len(after) or len(differing) != 1 or max(map(len, differing[0])) > _LONGEST_NAME:
        return None
    [(old, new)] = differing
    if (setting := _SETTING.match(added[0].text)) and setting[2] == new:
        return f"Changing {setting[1]} from {old} to {new} in {place}"
    return f"Changing {old} to {new} in {place}"


def _commonest_name(
    lines: Sequence[SnippetLine], others: Sequence[SnippetLine], symbol: str | None
) -> str | None:
    """Return a name of several words that only these lines have. One of a single word says too little."""
    known = {*identifiers(others), (symbol or "").removesuffix("()")}
    counts = Counter(name for name in identifiers(lines) if name not in known and len(name) <= _LONGEST_NAME)
    names = (name for name, _ in counts.most_common() if not name.endswith(("Error", "Warning", "Exception")))
    return next((name for name in names if len(name_parts(name)) > 1), None)


def _mentions_deprecation(lines: Sequence[SnippetLine]) -> bool:
    return any("deprecat" in line.text.lower() for line in lines)


def _has_type_hint(line: SnippetLine) -> bool:
    return _TYPE_HINT.search(line.text + " ") is not None

"""Reading and writing one file's unified diff."""

import re
from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

from wherewasi.model.snapshots import ChangedFile, SnippetLine
from wherewasi.model.text import encode, shorten

SECTION = re.compile(r"^(?=diff --git )", re.M)
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")
_NEW_HASH = re.compile(r"^(index [0-9a-f]+\.\.)([0-9a-f]+)", re.M)
_HEADING = re.compile(r"^(@@ -[\d,]+ \+[\d,]+ @@) (.*)", re.M)
# git cuts at 80 bytes, and then drops any space or half a character from the end.
_CUT_HEADING_BYTES = 72
_FUNCTION_NAME = re.compile(r"[\w <>\[\],.*&]+\(")
_NEEDS_QUOTES = re.compile(r'[\x00-\x1f\x7f"\\]')
_SHORT_ESCAPES = dict(zip('\a\b\t\n\v\f\r"\\', 'abtnvfr"\\', strict=True))
_SNIPPET_CHANGES = 3
_SNIPPET_WIDTH = 160


class ChangedLine(NamedTuple):
    old_number: int
    """Its line in the old file. An added line has the number of the line that it goes before."""
    text: str
    """It starts with `+` or `-`."""


def header(old_path: str, new_path: str) -> str:
    """The line with which git opens this file's part of a patch."""
    return f"diff --git {_quoted('a/' + old_path)} {_quoted('b/' + new_path)}"


def by_path(diff: str, files: Iterable[ChangedFile]) -> dict[str, str]:
    """Take a snapshot's diff apart into one patch for each file."""
    return {path: "".join(sections) for path, sections in sections_by_path(diff, files).items()}


def sections_by_path(diff: str, files: Iterable[ChangedFile]) -> dict[str, list[str]]:
    """Return each file's sections of a diff. It has two where git sees a deletion and an addition."""
    owners = {}
    # The old name of a renamed file may since have been given to another.
    for file in sorted(files, key=lambda each: each.old_path is None):
        for old, new in product(filter(None, (file.old_path, file.path)), repeat=2):
            owners[header(old, new)] = file.path
    sections: dict[str, list[str]] = {}
    for section in SECTION.split(diff)[1:]:
        if path := owners.get(section.partition("\n")[0]):
            sections.setdefault(path, []).append(section)
    return sections


def new_file_patch(path: str, content: str, mode: str) -> str:
    """What `git diff` would print for an untracked file, were it added."""
    opening = f"{header(path, path)}\nnew file mode {mode}\n"
    if not content:
        return opening
    lines = content.removesuffix("\n").split("\n")
    span = "1" if len(lines) == 1 else f"1,{len(lines)}"
    name = _quoted("b/" + path) + ("\t" if " " in path else "")
    ending = "" if content.endswith("\n") else "\\ No newline at end of file\n"
    added = "".join(f"+{line}\n" for line in lines)
    return f"{opening}--- /dev/null\n+++ {name}\n@@ -0,0 +{span} @@\n{added}{ending}"


def changed_file_patch(old_path: str, path: str, index_line: str, hunks: str) -> str:
    """Put git's opening lines before a tracked file's hunks."""
    renaming = f"rename from {_quoted(old_path)}\nrename to {_quoted(path)}\n" if old_path != path else ""
    names = f"{index_line}\n--- {_quoted('a/' + old_path)}\n+++ {_quoted('b/' + path)}\n" if hunks else ""
    return f"{header(old_path, path)}\n{renaming}{names}{hunks}" if renaming or hunks else ""


def hunk_lines(patch: str) -> Iterator[SnippetLine]:
    """Each line of each hunk. A removed line has the number of the line that now stands in its place."""
    number = None
    for line in patch.split("\n"):
        if hunk := _HUNK.match(line):
            number = max(int(hunk[2]), 1)
        elif line.startswith("diff --git "):
            number = None
        elif number is not None and line[:1] in ("+", "-", " "):
            yield SnippetLine(number, line[0], line[1:].removesuffix("\r"))
            number += line[0] != "-"


def changed_lines(patch: str) -> list[ChangedLine]:
    """List the lines that a patch adds and removes, in order."""
    lines = []
    number = None
    for line in patch.split("\n"):
        if hunk := _HUNK.match(line):
            number = max(int(hunk[1]), 1)
        elif line.startswith("diff --git "):
            number = None
        elif number is not None and line[:1] in ("+", "-", " "):
            if line[0] != " ":
                lines.append(ChangedLine(number, line.removesuffix("\r")))
            number += line[0] != "+"
    return lines


def added_text(patch: str) -> str:
    """Return the text of a new file from its patch."""
    return patch.partition("\n@@ ")[2].partition("\n+")[2].replace("\n+", "\n")


def without_cut_headings(patch: str) -> str:
    """Shorten each line that git quotes after `@@` and has cut, since no rule knows a part of a secret."""

    def name_only(found: re.Match[str]) -> str:
        if len(encode(found[2])) < _CUT_HEADING_BYTES:
            return found[0]
        function = _FUNCTION_NAME.match(found[2])
        return f"{found[1]} {function[0]}" if function else found[1]

    return _HEADING.sub(name_only, patch)


def without_new_hash(patch: str) -> str:
    """Blank git's hash of the changed file, against which a guess at a masked secret could be tried."""
    return _NEW_HASH.sub(lambda found: found[1] + "0" * len(found[2]), patch)


def first_changed_line(patch: str) -> int | None:
    return next((line.number for line in hunk_lines(patch) if line.mark != " "), None)


def main_edit(patch: str) -> list[SnippetLine]:
    """The longest run of changed lines, with a line on each side. The first is often just an import."""
    return max(
        _runs(patch), key=lambda run: sum(bool(x.mark != " " and x.text.strip()) for x in run), default=[]
    )


def edit_at(patch: str, number: int) -> list[SnippetLine]:
    """The run of changed lines that is nearest to a line, from that line on."""
    run = min(
        _runs(patch), key=lambda it: min(abs(x.number - number) for x in it if x.mark != " "), default=[]
    )
    start = next((index for index, x in enumerate(run) if (x.number, x.mark) == (number, "+")), 0)
    return run[start:] if sum(x.mark == "+" for x in run[:start]) >= _SNIPPET_CHANGES else run


def _runs(patch: str) -> list[list[SnippetLine]]:
    runs: list[list[SnippetLine]] = []
    previous: SnippetLine | None = None
    for line in hunk_lines(patch):
        after_change = previous is not None and previous.mark != " " and line.number - previous.number <= 1
        if after_change:
            runs[-1].append(line)
        elif line.mark != " ":
            adjacent = previous is not None and previous.number == line.number - 1
            runs.append([previous, line] if previous and adjacent else [line])
        previous = line
    return runs


def snippet(edit: list[SnippetLine]) -> tuple[SnippetLine, ...]:
    """A few lines of an edit, showing what is there now unless it only removed lines."""
    shown_mark = "+" if any(line.mark == "+" and line.text.strip() for line in edit) else "-"
    changed = [line for line in edit if line.mark == shown_mark and line.text.strip()]
    if not changed:
        return ()
    before = edit[:1] if edit[0].mark == " " else []
    after = edit[-1:] if edit[-1].mark == " " and len(changed) <= _SNIPPET_CHANGES else []
    lines = [line for line in before + changed[:_SNIPPET_CHANGES] + after if line.text.strip()]
    texts = [line.text.expandtabs(4).rstrip() for line in lines]
    margin = min(len(text) - len(text.lstrip()) for text in texts)
    return tuple(
        SnippetLine(line.number, line.mark, shorten(text[margin:], _SNIPPET_WIDTH))
        for line, text in zip(lines, texts, strict=True)
    )


def _quoted(path: str) -> str:
    def escape(match: re.Match[str]) -> str:
        return "\\" + _SHORT_ESCAPES.get(match[0], f"{ord(match[0]):03o}")

    return f'"{_NEEDS_QUOTES.sub(escape, path)}"' if _NEEDS_QUOTES.search(path) else path

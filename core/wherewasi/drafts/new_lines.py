"""The lines that some edits really add and remove, without those that only moved."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import islice

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.git.changed_files import Edit
from wherewasi.model.drafts import name_parts
from wherewasi.model.file_kinds import is_changelog, is_notebook, is_test_file
from wherewasi.model.patches import hunk_lines
from wherewasi.model.snapshots import SnippetLine
from wherewasi.model.symbols import CODE_SUFFIXES

# These bound the time that a draft takes, whatever the size of the diff.
_FILES = 8
_LINES = 700
_LINES_OF_A_FILE = 300
_PATCH_CHARS = 20_000
_LINE_CHARS = 240
_STEM_CHARS = 5
_IDENTIFIER = re.compile(r"[A-Za-z_]\w{2,}")


class FileLines(Struct, frozen=True):
    edit: Edit
    lines: Sequence[SnippetLine]
    """All that were read of its hunks, stripped. An added line that only moved counts as unchanged."""

    @property
    def path(self) -> str:
        return self.edit.file.path

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]

    @property
    def is_code(self) -> bool:
        return f".{self.name.rpartition('.')[2]}" in CODE_SUFFIXES or is_notebook(self.path)

    @property
    def is_prose(self) -> bool:
        return self.path.endswith((".md", ".mdx", ".rst", ".adoc")) or is_changelog(self.path)

    @property
    def is_test(self) -> bool:
        return is_test_file(self.path)

    def marked(self, mark: str) -> list[SnippetLine]:
        return [line for line in self.lines if line.mark == mark and line.text]


def read_new_lines(edits: Sequence[Edit]) -> list[FileLines]:
    """Read the first typed files, and any changelog, which comes late in the list."""
    typed = [edit for edit in edits if edit.patch and edit.is_typed and not edit.file.unverified]
    chosen = typed[:_FILES] + [edit for edit in typed[_FILES:] if edit.remoteness][:1]
    share = min(_LINES // max(len(chosen), 1), _LINES_OF_A_FILE)
    files = [(edit, _read(edit, share)) for edit in chosen]
    removed = {line.text for _, lines in files for line in lines if line.mark == "-"}
    return [FileLines(edit, _without_moves(lines, removed)) for edit, lines in files]


def _without_moves(lines: Sequence[SnippetLine], removed_anywhere: Collection[str]) -> list[SnippetLine]:
    added_here = {line.text for line in lines if line.mark == "+"}
    kept = (line for line in lines if not (line.mark == "-" and line.text in added_here))
    return [replace(it, mark=" ") if it.mark == "+" and it.text in removed_anywhere else it for it in kept]


def _read(edit: Edit, most: int) -> list[SnippetLine]:
    lines: Iterable[SnippetLine] = hunk_lines(edit.patch[:_PATCH_CHARS])
    if is_notebook(edit.file.path):
        from wherewasi.model.notebooks import source_lines  # late, as few repositories have a notebook

        lines = source_lines(lines)
    # A long line is left empty, since a cut through it could leave half a word or half a string.
    return [
        SnippetLine(line.number, line.mark, line.text.strip() if len(line.text) <= _LINE_CHARS else "")
        for line in islice(lines, most)
    ]


def identifiers(lines: Iterable[SnippetLine]) -> list[str]:
    return _IDENTIFIER.findall("\n".join(line.text for line in lines))


def stems(text: str) -> set[str]:
    """Return the starts of its words, by which `escapes` and `escapeId` are alike."""
    return {part[:_STEM_CHARS].lower() for part in name_parts(text) if len(part) > 2}

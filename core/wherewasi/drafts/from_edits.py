"""The drafts that edits give: from the words written in them, or else from what they do to the code."""

from collections.abc import Callable, Sequence
from functools import cached_property

from msgspec import Struct

from wherewasi.drafts.code_changes import describe_change
from wherewasi.drafts.new_lines import FileLines, read_new_lines
from wherewasi.drafts.new_tests import new_tests
from wherewasi.drafts.written_words import best_words
from wherewasi.git.changed_files import Edit
from wherewasi.model import drafts
from wherewasi.model.drafts import Draft, make_draft
from wherewasi.model.patches import main_edit
from wherewasi.model.snapshots import SnippetLine, TrailStep
from wherewasi.model.symbols import enclosing_symbol
from wherewasi.model.text import HOUR

_LINES_UNDER_A_COMMENT = 12
_PATCH_CHARS = 20_000
# The class or function around one of these says more.
_VAGUE_SYMBOLS = ("__init__()", "constructor()", "handler()", "wrapper()", "decorator()", "inner()", "new()")


class EditReader(Struct, frozen=True, dict=True):
    edits: Sequence[Edit]
    """The most relevant first."""
    read_file: Callable[[str], Sequence[str]]
    trail: Sequence[TrailStep] = ()
    in_front: str | None = None
    """The file that the user was last looking at."""

    def from_words(self) -> Draft | None:
        if (words := best_words(self._files)) is None:
            return None
        text, source = words.text, words.source
        if source == drafts.TODO:
            return make_draft(text, source)
        if source == drafts.NEW_TEST:
            subject = self._subject if self._subject and not self._subject.is_test else None
            place = self._place_tested(subject) or words.file.name
            return make_draft(text, source, "Testing “{}”", f" in {place}")
        if source in (drafts.CHANGELOG, drafts.DOCUMENT):
            return make_draft(_capitalised(text), source)
        place = self._symbol_at(words.file, words.line) or words.file.name
        if source == drafts.MESSAGE:
            return make_draft(text, source, "Adding the message “{}”", f" to {place}")
        return make_draft(_capitalised(text), source, ending=f", in {place}")

    def from_code(self) -> Draft | None:
        if not (file := self._subject) or file.edit.file.status in ("deleted", "renamed"):
            return None
        symbol = self._symbol_edited(file)
        if phrase := describe_change(file, self._files, symbol):
            return make_draft(phrase, drafts.EDITS)
        place = f"{symbol} in {file.path}" if symbol else file.path
        form = "Writing {}" if file.edit.file.is_new else "Editing {}"
        return make_draft(place, drafts.EDITS, form, self._step_before(file))

    def sole_new_test(self, paths: Sequence[str]) -> str | None:
        """Return the name of the one test that is new in these files."""
        files = [file for file in self._files if file.is_code and file.path in paths]
        names = [name for file in files for _, name in new_tests(file)]
        return names[0] if len(names) == 1 else None

    @cached_property
    def _files(self) -> list[FileLines]:
        return read_new_lines(self.edits)

    @cached_property
    def _subject(self) -> FileLines | None:
        """Return the file that the work is about: code before its tests and documents."""
        recency = {step.path: number for number, step in enumerate(self.trail, 1)}

        def rank(file: FileLines) -> tuple[bool, bool, bool, int, int]:
            changed = sum(line.mark != " " for line in file.lines)
            return (
                file.is_code,
                not file.is_test,
                file.path == self.in_front,
                recency.get(file.path, 0),
                changed,
            )

        return max(self._files, key=rank, default=None)

    def _place_tested(self, file: FileLines | None) -> str | None:
        """Name the code under test. A new file without a function is more likely the test's own input."""
        if file is None:
            return None
        return self._symbol_edited(file) or (None if file.edit.file.is_new else file.name)

    def _step_before(self, file: FileLines) -> str:
        match self.trail:
            case [*_, before, last] if last.path == file.path and last.at - before.at < HOUR:
                return f", after {before.symbol}" if before.symbol not in (None, last.symbol) else ""
        return ""

    def _symbol_edited(self, file: FileLines) -> str | None:
        if step := next((each for each in reversed(self.trail) if each.path == file.path), None):
            return step.symbol
        run = [line for line in main_edit(file.edit.patch[:_PATCH_CHARS]) if line.text.strip()]
        if not any(line.mark == "+" or (line.mark == "-" and line.text[0].isspace()) for line in run):
            return None  # what was removed stood at the top level
        present = [line for line in run if line.mark == "+"] or [line for line in run if line.mark == " "]
        return next(filter(None, (self._symbol_of(file, line) for line in present[:3])), None)

    def _symbol_at(self, file: FileLines, number: int) -> str | None:
        """Return the symbol of the first code from a line on, since a comment stands above its subject."""
        below = (
            it for it in file.lines if it.mark != "-" and 0 <= it.number - number < _LINES_UNDER_A_COMMENT
        )
        code = (line for line in below if line.text and not line.text.startswith(("#", "//", "*", "/*", "@")))
        if (following := next(code, None)) is None:
            return None
        lines = self.read_file(file.path)
        # A comment at the end of a function is deeper than the next one's first line.
        if following.number <= len(lines) and _depth(lines[number - 1]) > _depth(lines[following.number - 1]):
            return enclosing_symbol(file.path, lines, number, _VAGUE_SYMBOLS)
        return self._symbol_of(file, following)

    def _symbol_of(self, file: FileLines, line: SnippetLine) -> str | None:
        lines = self.read_file(file.path)
        # After a switch, the file on disk is another branch's.
        is_same = [text.strip() for text in lines[line.number - 1 : line.number]] == [line.text.strip()]
        return enclosing_symbol(file.path, lines, line.number, _VAGUE_SYMBOLS) if is_same else None


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _capitalised(text: str) -> str:
    """Start with a capital, unless the first word is a name from the code."""
    first = text.split()[0].rstrip(",")
    return text[0].upper() + text[1:] if first.replace("'", "").isalpha() and first.islower() else text

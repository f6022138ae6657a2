"""An entry as the lines that the reader shows, and which of them the search found."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from wherewasi.entries.read import Entry
from wherewasi.model import patches
from wherewasi.model.cards import file_location, file_remark
from wherewasi.model.entry_fields import KINDS, entry_facts
from wherewasi.model.findings import FINDING, Finding
from wherewasi.model.ids import short_id
from wherewasi.model.search_results import Passage
from wherewasi.model.snapshots import Snapshot
from wherewasi.model.text import one_line, printable
from wherewasi_desktop.search.reader_lines import ReaderLine, Style

# Qt lays a line out in one go, and one of a minified file would take seconds.
_PIECE_CHARS = 4_000
_MOST_LINES = 200_000
_THOUGHTS = ("Hypothesis", "Draft", "Next")
_MARKS = {"+": Style.ADDED, "-": Style.REMOVED, " ": Style.CONTEXT}
_NO_PASSAGE = Passage("", "")
_PLUMBING = ("index ", "--- ", "+++ ")
# Qt would start a new block at each of these, and every label below would be one line out.
_SEPARATORS = str.maketrans(dict.fromkeys("\u2029\ufdd0\ufdd1", "\ufffd"))


@dataclass
class EntryPage:
    lines: list[ReaderLine] = field(default_factory=list)
    target: int | None = None

    def add(self, style: Style, text: str, label: str = "") -> None:
        for whole in printable(text).translate(_SEPARATORS).split("\n", _MOST_LINES):
            for start in range(0, len(whole) or 1, _PIECE_CHARS):
                if len(self.lines) > _MOST_LINES:
                    return
                self.lines.append(ReaderLine(style, whole[start : start + _PIECE_CHARS], label, bool(start)))
                label = ""

    def skip(self) -> None:
        if self.lines and self.lines[-1].text:
            self.add(Style.REMARK, "")

    def finish(self, name: str) -> None:
        if len(self.lines) > _MOST_LINES:
            rest = f"The rest is not shown. `wherewasi show {name}` prints it."
            self.lines.append(ReaderLine(Style.WARNING, rest))
        self.skip()


def entry_page(entry: Entry, passage: Passage) -> EntryPage:
    page, name = EntryPage([ReaderLine(Style.REMARK, "")]), short_id(entry.revision.entry_id)
    facts = entry_facts(entry.revision, entry.project, entry.earlier)
    if entry.memory:
        _add_text(page, "Memory", entry.memory.text, passage)
    elif entry.revision.kind == FINDING:
        _add_text(page, "Passage", Finding.from_revision(entry.revision).text, passage)
    elif entry.revision.kind not in KINDS:
        page.add(
            Style.WARNING, f"A newer release wrote this entry. `wherewasi show {name} --json` has it all."
        )
    for label, value in facts:
        if label in _THOUGHTS:
            page.add(Style.PROSE, value, label)
    page.skip()
    for label, value in (*facts, ("Id", name)):
        if label not in _THOUGHTS:
            page.add(Style.FACT, value, label)
    if entry.snapshot:
        add_work(page, entry, entry.snapshot, passage)
    page.finish(name)
    return page


def add_work(page: EntryPage, entry: Entry, snapshot: Snapshot, passage: Passage = _NO_PASSAGE) -> None:
    page.skip()
    for number, file in enumerate(snapshot.files):
        change = file_remark(file) or f"+{file.added:,} -{file.removed:,}"
        page.add(Style.FILE, f"{one_line(file_location(file))}\t{change}", "" if number else "Files")
    for cut in snapshot.cuts:
        page.add(Style.WARNING, cut)
    if entry.long_note:
        page.skip()
        _add_text(page, "Whole note", entry.long_note, passage)
    paths = {patches.header(file.old_path or file.path, file.path): file.path for file in snapshot.files}
    for header, patch in _patches(entry.diff):
        page.skip()
        page.add(Style.HEADING, one_line(path := paths.get(header, header)))
        _add_patch(page, path, patch, passage)


def add_hunks(page: EntryPage, diff: str) -> None:
    """Add the diff of one file, whose name is shown elsewhere."""
    for _, patch in _patches(diff):
        _add_patch(page, "", patch, _NO_PASSAGE)


def _add_text(page: EntryPage, label: str, text: str, passage: Passage) -> None:
    """The line with most of the matched words is the target, unless the text opens with it."""
    first = len(page.lines)
    page.add(Style.PROSE, text, label)
    words = {passage.text[start:end] for start, end in passage.matches}
    counts = [sum(word in line.text for word in words) for line in page.lines[first:]]
    if passage.label in ("memory", "note") and counts and (best := counts.index(max(counts))):
        page.target = first + best


def _patches(diff: str) -> Iterator[tuple[str, list[str]]]:
    for piece in f"\n{diff}".removesuffix("\n").split("\ndiff --git ")[1:]:
        header, *patch = piece.split("\n")
        yield f"diff --git {header}", patch


def _add_patch(page: EntryPage, path: str, patch: list[str], passage: Passage) -> None:
    numbered, in_hunk = patches.hunk_lines("\n".join(patch)), False
    found_in, _, found_at = passage.label.rpartition(":")
    sought = found_at if found_in == path else None
    for text in patch:
        in_hunk = in_hunk or text.startswith("@@")
        if in_hunk and text[:1] in _MARKS and (line := next(numbered, None)):
            # Removed lines share a number with the line that took their place.
            if str(line.number) == sought and line.mark != " " and _is_passage(text, passage):
                page.target, sought = len(page.lines), None
            page.add(_MARKS[line.mark], line.mark + line.text, "" if line.mark == "-" else str(line.number))
        elif in_hunk or not text.startswith(_PLUMBING):
            page.add(Style.REMARK, text.removesuffix("\r"))


def _is_passage(line: str, passage: Passage) -> bool:
    return "".join(passage.text.strip("…").split()) in "".join(printable(line).split())

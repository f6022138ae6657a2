"""A snapshot as another program describes it, with no look at git: over HTTP, or in br8n's files."""

from pathlib import PurePosixPath, PureWindowsPath
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model import limits
from wherewasi.model.diff_stats import read_diff_stat
from wherewasi.model.errors import InvalidError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.notes import TypedNote
from wherewasi.model.places import Branch
from wherewasi.model.snapshots import CHECKOUT, FOCUS, MANUAL, ChangedFile, Note, Snapshot
from wherewasi.model.text import counted, one_line, printable, shorten

THREAD_ID, TERMINAL_TAIL = "thread_id", "terminal_tail"
_TRIGGERS = {"blur": FOCUS, "git_checkout": CHECKOUT, "note": MANUAL, "": MANUAL}
_TRIGGER_CHARS = 40
_LAST_LINE = 10**9


class Report(Struct, frozen=True):
    at: float
    trigger: str
    note: TypedNote | None = None
    folder: str | None = None
    open_files: tuple[str, ...] = ()
    cursor_file: str | None = None
    cursor_line: int | None = None
    diff_stat: str = ""
    terminal_tail: str = ""
    thread_id: str = ""

    @property
    def own_trigger(self) -> str:
        given = shorten(one_line(self.trigger).strip(), _TRIGGER_CHARS)
        return _TRIGGERS.get(given, given)

    def only_repeats(self, last: Note | None) -> bool:
        """br8n's hook sends the last note again with each commit, though nobody has typed it again."""
        typed = self.note
        if not typed or not last or typed.overflow or self.own_trigger == MANUAL:
            return False
        return typed.hypothesis == last.hypothesis and typed.next in (None, last.next)

    def extras(self) -> dict[str, Any]:
        """For the revision's body. Of a terminal the end is kept, since that is where the error is."""
        tail = mask_secrets(printable(self.terminal_tail)).strip()[-limits.TERMINAL_TAIL_CHARS :]
        thread = shorten(mask_secrets(one_line(self.thread_id)).strip(), limits.LABEL_CHARS)
        return {name: text for name, text in ((TERMINAL_TAIL, tail), (THREAD_ID, thread)) if text}

    def snapshot(self, entry_id: str, project_id: str, branch: Branch, note: Note | None) -> Snapshot:
        """It names no checkout, and so counts for every checkout of its branch."""
        changed, totals = read_diff_stat(printable(self.diff_stat))
        files = self._arranged(changed)
        left = len(files) - limits.SNAPSHOT_FILES
        return Snapshot(
            entry_id,
            self.at,
            project_id,
            self.own_trigger,
            branch.id,
            branch.name,
            worktree=absolute_folder(self.folder),
            files=tuple(files[: limits.SNAPSHOT_FILES]),
            totals=totals,
            cuts=(f"{counted(left, 'more file')} left out.",) if left > 0 else (),
            note=note,
        )

    def _arranged(self, changed: list[ChangedFile]) -> list[ChangedFile]:
        """The cursor's file, then the changed ones, then those that were only open."""
        cursor = self._relative(self.cursor_file or "")
        tabs = dict.fromkeys(filter(None, (cursor, *map(self._relative, self.open_files))))
        files = {file.path: file for file in changed}
        for tab, path in enumerate(tabs):
            files[path] = replace(files.get(path, ChangedFile(path, "open")), tab=tab)
        if cursor and 0 < (self.cursor_line or 0) < _LAST_LINE:
            files[cursor] = replace(files[cursor], line=self.cursor_line)
        return sorted(files.values(), key=lambda file: file.path != cursor)

    def _relative(self, given: str) -> str:
        path, root = (
            shorten(one_line(given).strip(), limits.REPORTED_PATH_CHARS),
            absolute_folder(self.folder),
        )
        if root and PureWindowsPath(root).is_absolute():
            path, root = path.replace("\\", "/"), root.replace("\\", "/")
        return path.removeprefix(f"{root}/" if root else "").removeprefix("./")


def absolute_folder(given: str | None) -> str | None:
    """In one spelling, by the rules of the system that it is from. A relative path says nothing."""
    text = one_line(given or "").strip()
    if len(text) > limits.REPORTED_PATH_CHARS:
        return None
    spellings = (each(text) for each in (PureWindowsPath, PurePosixPath))
    return next((str(each) for each in spellings if each.is_absolute()), None)


def reported_name(given: str, what: str) -> str:
    name = one_line(given).strip()
    if not name or len(name) > limits.LABEL_CHARS:
        raise InvalidError(
            f"The {what}'s name is {'too long' if name else 'empty'}.",
            f"Give one of 1 to {limits.LABEL_CHARS} characters.",
        )
    return name

"""A worktree's state: everything read from a checkout at once, before any of it is stored."""

import hashlib
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property

from msgspec import Struct, field
from msgspec.structs import replace

from wherewasi.git.changed_files import Edit
from wherewasi.git.head import Head, read_head
from wherewasi.git.reflog import BranchReflog, read_branch_reflog
from wherewasi.git.repository import Repository
from wherewasi.git.uncommitted_work import read_worktree_edits
from wherewasi.model import limits
from wherewasi.model.cursors import Cursor
from wherewasi.model.reading import FileRead
from wherewasi.model.snapshots import Command, Totals, TrailStep
from wherewasi.model.text import counted, encode, size

_ATTEMPTS = 3


class FilePosition(Struct, frozen=True):
    """A place in a file. Its fields are those of `ChangedFile`."""

    line: int | None = None
    column: int | None = None
    anchor: str | None = None
    tab: int | None = None
    editor_line: int | None = None


class EditorContext(Struct, frozen=True):
    """What the editor and the shell add to the files: cursors, the edit trail and the last command."""

    editor: str | None = None
    positions: Mapping[str, FilePosition] = {}
    trail: tuple[TrailStep, ...] = ()
    command: Command | None = None
    left_behind: Cursor | None = None
    """Where the editor stood at a switch. Until it moves, it shows the other branch's place."""
    reads: tuple[FileRead, ...] = ()
    """The files that have been in front of the user, the last first."""
    left_open: frozenset[str] = frozenset()
    """The files that are open only because another branch's work was in them."""


class WorktreeState(Struct, frozen=True, dict=True):
    """A checkout's branch, commit and uncommitted work. Saving it makes a snapshot."""

    head: Head
    reflog: BranchReflog | None
    edits: tuple[Edit, ...]
    """The most relevant first, within the limits."""
    totals: Totals
    cuts: tuple[str, ...]
    worktree_hash: str
    editor_context: EditorContext = field(default_factory=EditorContext)
    committed: tuple[Edit, ...] = ()
    """With nothing uncommitted, the files of the branch's own latest commits. Saving fills it in."""
    was_left: bool = False
    """Another branch is checked out by now."""

    @property
    def fingerprint(self) -> str:
        """Return a hash that is equal for the same commit and work, on whichever branch."""
        state = "" if self.head.state == "detached" else self.head.state or ""
        return hashlib.sha256(f"{self.head.commit} {state} {self.worktree_hash}".encode()).hexdigest()[:32]

    def may_have_cut(self, path: str) -> bool:
        """Say whether this file may have changes that found no room, as they would had it been open."""
        if edit := next((each for each in self.edits if each.file.path == path), None):
            return edit.file.left_out == "limit" and not edit.patch and not edit.is_open
        floods = tuple(edit.file.path.removeprefix("./") for edit in self.edits if edit.file.count)
        return path.startswith(floods) or len(self.edits) == limits.SNAPSHOT_FILES

    @cached_property
    def by_path(self) -> dict[str, Edit]:
        return {edit.file.path: edit for edit in self.edits}

    @cached_property
    def diff(self) -> str:
        return "".join(edit.patch for edit in sorted(self.edits, key=lambda edit: edit.file.path))


def read_worktree_state(
    repository: Repository,
    focused_file: str | None = None,
    head: Head | None = None,
    open_files: Collection[str] = (),
) -> WorktreeState:
    """Read a checkout's state from git. `head`, if the caller has just read it, saves reading it again."""
    head = head or read_head(repository)
    open_files = {*open_files, focused_file} if focused_file else open_files
    for _ in range(_ATTEMPTS):
        edits = read_worktree_edits(repository, head.commit, open_files)
        # A switch half-way through would mix one branch's name with another's files.
        before, head = head, read_head(repository)
        if head == before:
            break
    reflog = read_branch_reflog(repository, head.branch) if head.branch else None
    return compose_worktree_state(head, reflog, edits, focused_file)


def compose_worktree_state(
    head: Head,
    reflog: BranchReflog | None,
    edits: Iterable[Edit],
    focused_file: str | None = None,
) -> WorktreeState:
    """Put the edits in order, and cut them to a snapshot's limits."""
    ranked = sorted(
        edits, key=lambda edit: (edit.file.path != focused_file or bool(edit.file.unverified), edit.relevance)
    )
    kept = _within_limits(ranked)
    totals = Totals(
        files=sum(edit.file.count or 1 for edit in ranked),
        added=sum(edit.file.added for edit in ranked),
        removed=sum(edit.file.removed for edit in ranked),
    )
    return WorktreeState(head, reflog, kept, totals, _describe_cuts(ranked, kept), _hash(ranked))


def _within_limits(ranked: list[Edit]) -> tuple[Edit, ...]:
    """Keep as many files and patches as there is room for, in the order that they came in."""
    by_claim = sorted(ranked, key=lambda edit: edit.claim_to_room)[: limits.SNAPSHOT_FILES]
    sizes = {edit.file.path: len(encode(edit.patch)) for edit in by_claim}
    # Small patches go first, so that a few huge ones cannot push out the edit that matters.
    by_claim.sort(key=lambda edit: (edit.claim_to_room, sizes[edit.file.path] > limits.FILE_DIFF_BYTES // 4))
    room = limits.DIFF_BYTES
    kept = {}
    for edit in by_claim:
        path = edit.file.path
        if sizes[path] <= room:
            room -= sizes[path]
            kept[path] = edit
        else:
            kept[path] = replace(edit, patch="", file=replace(edit.file, left_out="limit"))
    return tuple(kept[edit.file.path] for edit in ranked if edit.file.path in kept)


def _describe_cuts(ranked: list[Edit], kept: tuple[Edit, ...]) -> tuple[str, ...]:
    cuts = []
    if len(ranked) > len(kept):
        cuts.append(f"The list was cut to {len(kept):,} of {len(ranked):,} files.")
    if short := sum(edit.file.left_out == "limit" for edit in kept) + len(ranked) - len(kept):
        cuts.append(
            f"The diff of {counted(short, 'file')} was cut: a snapshot keeps {size(limits.DIFF_BYTES)}, "
            f"and {size(limits.FILE_DIFF_BYTES)} of one file."
        )
    if uncounted := sum(not edit.counted for edit in ranked):
        cuts.append(
            f"The lines of {counted(uncounted, 'file')} were not counted: that is done in files of up to "
            f"{size(limits.COMPARED_FILE_BYTES)} and {limits.COMPARED_FILE_LINES:,} lines, "
            f"and in {limits.COUNTED_NEW_FILES:,} new ones."
        )
    return tuple(cuts)


def _hash(edits: list[Edit]) -> str:
    digest = hashlib.sha256()
    for edit in sorted(edits, key=lambda edit: edit.file.path):
        file = edit.file
        # Content that was not read is known by its size and time.
        unread = (file.count or edit.size, edit.modified_at) if file.left_out else ()
        digest.update(
            encode(f"{file.path}\0{file.status} {file.added} {file.removed} {unread}\0{edit.patch}\0")
        )
    return digest.hexdigest()

"""Uncommitted work, file by file: counted in full, read within the limits, and masked."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from wherewasi.git.diffs import Comparison, filtered_paths
from wherewasi.git.repository import Repository, memoised
from wherewasi.git.status import ListedFile, list_between, list_worktree
from wherewasi.git.untracked import read_untracked
from wherewasi.model import limits
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.patches import first_changed_line
from wherewasi.model.private_files import is_secret_file
from wherewasi.model.snapshots import ChangedFile
from wherewasi.model.text import decode, encode

_GENERATED_ENDINGS = (
    ".lock",
    "-lock.json",
    "-lock.yaml",
    "go.sum",
    ".min.js",
    ".min.css",
    ".map",
    ".log",
    ".pyc",
)
# A file past either mark is read by a git of its own, so that it cannot crowd out the others.
_BULKY_LINES = 5_000
_BULKY_BYTES = limits.MIB
_BULKY_FILES_READ = 3
_GUESSED_LINE_BYTES = 20
# An edit this small was probably typed, and has room of its own beside generated ones.
_SMALL_LINES = 100
_SMALL_BYTES = 32 * limits.KIB


@dataclass(frozen=True)
class Edit:
    file: ChangedFile
    patch: str = ""
    modified_at: float = 0
    size: int = 0
    counted: bool = True

    @property
    def is_by_machine(self) -> bool:
        path = self.file.path
        is_editors_own = PurePosixPath(path).name.startswith((".#", "#")) or path.endswith("~")
        return (
            is_editors_own or self.file.left_out in ("secret", "binary") or path.endswith(_GENERATED_ENDINGS)
        )

    @property
    def relevance(self) -> tuple[bool, float, str]:
        """Sorts what was touched last to the front, and what nobody edits by hand to the back."""
        return self.is_by_machine, -self.modified_at, self.file.path


def read_worktree_edits(repository: Repository, commit: str | None) -> list[Edit]:
    return _read(Comparison(repository, commit), list_worktree(repository))


@memoised
def count_worktree_edits(repository: Repository, commit: str | None) -> tuple[ChangedFile, ...]:
    """The same files and counts, without fetching and masking their patches."""
    edits = _read(Comparison(repository, commit), list_worktree(repository), with_patches=False)
    return tuple(each.file for each in edits)


def read_stashed_edits(repository: Repository, stash: str, parents: Sequence[str]) -> list[Edit]:
    """A stash's first parent is the commit it was made on; a third holds its untracked files."""
    edits = _read(Comparison(repository, parents[0], stash), list_between(repository, parents[0], stash))
    for holder in parents[2:]:
        paths = repository.git.read("ls-tree", "-r", "-z", "--name-only", holder).split("\0")[:-1]
        edits += _read(
            Comparison(repository, None, holder), [ListedFile(path, "untracked") for path in paths]
        )
    return edits


def _read(comparison: Comparison, listed: list[ListedFile], with_patches: bool = True) -> list[Edit]:
    secret = {file.path for file in listed if any(map(is_secret_file, file.paths))}
    withheld = dict.fromkeys(filtered_paths(comparison.repository, listed), "filtered") | dict.fromkeys(
        secret, "secret"
    )
    edits = {file.path: _unread(comparison, file, withheld.get(file.path)) for file in listed}
    readable = sorted(
        (file for file in listed if file.path not in withheld), key=lambda f: edits[f.path].relevance
    )
    on_disk = {file.path for file in readable if file.status == "untracked" and not comparison.new}
    in_git = [file for file in readable if file.path not in on_disk]
    ordinary, bulky = _count_in_git(comparison, in_git, edits)
    if with_patches:
        _read_from_git(comparison, ordinary, bulky, edits)
    new = [file for file in readable if file.path in on_disk]
    _read_from_disk(comparison.repository, new, edits, limits.DIFF_BYTES if with_patches else 0)
    return list(edits.values())


def _unread(comparison: Comparison, listed: ListedFile, left_out: str | None) -> Edit:
    file = ChangedFile(listed.path, listed.status, old_path=listed.old_path, left_out=left_out)
    if comparison.new:
        return Edit(file)
    try:
        found = (comparison.repository.root / listed.path).lstat()
    except OSError:
        return Edit(file)
    return Edit(file, modified_at=found.st_mtime, size=found.st_size)


def _count_in_git(
    comparison: Comparison, files: list[ListedFile], edits: dict[str, Edit]
) -> tuple[list[ListedFile], list[ListedFile]]:
    """Returns the ordinary files that there is room for, and the bulky ones."""
    counts = comparison.count_lines(files)
    ordinary: list[ListedFile] = []
    bulky: list[ListedFile] = []
    lines_left = limits.DIFF_BYTES // _GUESSED_LINE_BYTES
    for file in files:
        edit, counted = edits[file.path], counts.get(file.path, (0, 0))
        added, removed = counted or (0, 0)
        # A file that was rewritten after `git mv` is a removal and an addition to the diff.
        removed += (counts.get(file.old_path or "") or (0, 0))[1]
        left_out = "limit" if counted else "binary"
        edits[file.path] = replace(
            edit, file=replace(edit.file, added=added, removed=removed, left_out=left_out)
        )
        if counted and (added + removed > _BULKY_LINES or edit.size > _BULKY_BYTES):
            bulky.append(file)
        elif (
            counted
            and len(ordinary) < limits.SNAPSHOT_FILES
            and (lines_left > 0 or _is_small(edits[file.path]))
        ):
            ordinary.append(file)
            lines_left -= added + removed
    return ordinary, bulky


def _read_from_git(
    comparison: Comparison, ordinary: list[ListedFile], bulky: list[ListedFile], edits: dict[str, Edit]
) -> None:
    # git answers in the order of paths, so large patches can crowd out a small one that comes after them.
    crowded_out = _read_patches(comparison, ordinary, 4 * limits.DIFF_BYTES, edits)
    _read_patches(
        comparison, [file for file in crowded_out if _is_small(edits[file.path])], limits.DIFF_BYTES, edits
    )
    for file in bulky[:_BULKY_FILES_READ]:
        _read_patches(comparison, [file], limits.FILE_DIFF_BYTES, edits)


def _read_patches(
    comparison: Comparison, files: list[ListedFile], most_bytes: int, edits: dict[str, Edit]
) -> list[ListedFile]:
    """Returns the files that there was no room for."""
    patches, cut = comparison.patches(files, most_bytes)
    for file in files:
        edits[file.path] = _with_patch(edits[file.path], patches.get(file.path, ""), file.path in cut)
    return [file for file in files if file.path in cut]


def _is_small(edit: Edit) -> bool:
    return edit.file.added + edit.file.removed <= _SMALL_LINES


def _read_from_disk(
    repository: Repository, files: list[ListedFile], edits: dict[str, Edit], most_bytes: int
) -> None:
    bytes_left = {True: most_bytes, False: most_bytes}
    for rank, file in enumerate(files):
        edit = edits[file.path]
        if rank >= limits.COUNTED_NEW_FILES:
            edits[file.path] = replace(edit, file=replace(edit.file, left_out="limit"), counted=False)
            continue
        is_small = edit.size <= _SMALL_BYTES
        room = (
            min(max(bytes_left[is_small], 0), limits.FILE_DIFF_BYTES) if rank < limits.SNAPSHOT_FILES else 0
        )
        new = read_untracked(repository.root, file.path, room)
        edit = replace(edit, file=replace(edit.file, added=new.lines, left_out=new.left_out))
        edits[file.path] = _with_patch(edit, new.patch, new.left_out == "limit") if new.patch else edit
        bytes_left[is_small] -= len(new.patch)


def _with_patch(edit: Edit, patch: str, cut: bool) -> Edit:
    if len(raw := encode(patch)) > limits.FILE_DIFF_BYTES:
        patch, cut = decode(raw[: raw.rfind(b"\n", 0, limits.FILE_DIFF_BYTES) + 1]), True
    line = None if edit.file.status == "deleted" else first_changed_line(patch)
    return replace(
        edit, file=replace(edit.file, line=line, left_out="limit" if cut else None), patch=mask_secrets(patch)
    )

"""Uncommitted work, file by file: counted in full, read within the limits, and masked."""

from collections.abc import Collection, Sequence

from msgspec.structs import replace

from wherewasi.git.changed_files import Edit, fold_floods, list_edits
from wherewasi.git.diffs import Comparison
from wherewasi.git.repository import Repository
from wherewasi.git.runner import OUT_OF_MEMORY, GitError
from wherewasi.git.status import ListedFile, list_between, list_stashed_new_files, list_worktree
from wherewasi.git.untracked import ends_lines_with_crlf, has_more_lines, read_untracked
from wherewasi.model import limits
from wherewasi.model.data_files import has_data_content
from wherewasi.model.file_kinds import is_notebook
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.patches import (
    added_text,
    changed_lines,
    first_changed_line,
    without_cut_headings,
    without_new_hash,
)
from wherewasi.model.text import decode, encode

# A file past either mark is read by a git of its own, so that it cannot crowd out the others.
_BULKY_LINES = 5_000
_BULKY_BYTES = limits.MIB
_BULKY_FILES_READ = 8
_GUESSED_LINE_BYTES = 20
# An edit this small was probably typed, and has room of its own beside generated ones.
_SMALL_LINES = 100
_SMALL_BYTES = 32 * limits.KIB
# Each notebook takes a run of git, however small it is.
_LEAST_NOTEBOOK_BYTES = 512 * limits.KIB


def read_worktree_edits(
    repository: Repository, commit: str | None, open_files: Collection[str] = ()
) -> list[Edit]:
    """Read what `git status` shows. `open_files` get room first, and are never part of a flood."""
    return fold_floods(read_edits(Comparison(repository, commit), list_worktree(repository), open_files))


def read_stashed_edits(repository: Repository, stash: str, parents: Sequence[str]) -> list[Edit]:
    """Read the edits in a stash.

    A stash's first parent is the commit it was made on; a third holds its untracked files.
    """
    edits = read_edits(Comparison(repository, parents[0], stash), list_between(repository, parents[0], stash))
    for holder in parents[2:]:
        edits += read_edits(Comparison(repository, None, holder), list_stashed_new_files(repository, holder))
    return fold_floods(edits)


def read_edits(
    comparison: Comparison, listed: list[ListedFile], open_files: Collection[str] = ()
) -> list[Edit]:
    """Read the listed files of a comparison, with each file of a flood by itself."""
    edits = {edit.file.path: edit for edit in list_edits(comparison, listed, open_files)}
    readable = [file for file in listed if not edits[file.path].file.left_out]
    readable.sort(key=lambda file: (edits[file.path].claim_to_room, edits[file.path].relevance))
    on_disk: list[ListedFile] = []
    in_git: list[ListedFile] = []
    for file in _read_notebooks(comparison, readable, edits):
        # git holds several copies of a file that it compares, so it is never asked about a huge one.
        is_huge = file.status != "untracked" and _is_huge(comparison.repository, edits[file.path])
        if not comparison.new and (file.status == "untracked" or (file.is_new and is_huge)):
            on_disk.append(file)
        elif is_huge:
            edits[file.path] = _uncounted(edits[file.path])
        else:
            in_git.append(file)
    ordinary, bulky = _count_in_git(comparison, in_git, edits)
    _read_from_git(comparison, ordinary, bulky, edits)
    _read_from_disk(comparison.repository, on_disk, edits)
    return list(edits.values())


def _read_notebooks(
    comparison: Comparison, files: list[ListedFile], edits: dict[str, Edit]
) -> list[ListedFile]:
    """Read the notebooks without their outputs, and return the other files."""
    others = []
    bytes_left = limits.NOTEBOOK_BYTES
    for file in files:
        edit = edits[file.path]
        if not is_notebook(file.path) or file.status == "deleted":
            others.append(file)
        elif bytes_left <= 0:
            edits[file.path] = _uncounted(edit)
        elif read := _read_notebook(comparison, file, edit):
            edits[file.path] = read
            bytes_left -= max(edit.size, _LEAST_NOTEBOOK_BYTES)
        else:
            others.append(file)
    return others


def _read_notebook(comparison: Comparison, file: ListedFile, edit: Edit) -> Edit | None:
    # Late, as few repositories have a notebook.
    from wherewasi.git.notebook_patches import NotebookTooLargeError, notebook_patch

    try:
        patch = notebook_patch(comparison, file)
    except NotebookTooLargeError:
        return _uncounted(edit)
    if patch is None:
        return None
    marks = [line.text[0] for line in changed_lines(patch)]
    counted = replace(edit.file, added=marks.count("+"), removed=marks.count("-"))
    was_only_run = not patch
    return _with_patch(
        replace(edit, file=counted, is_generated=edit.is_generated or was_only_run), patch, False
    )


def _is_huge(repository: Repository, edit: Edit) -> bool:
    if edit.size > limits.COMPARED_FILE_BYTES:
        return True
    location = repository.root / edit.file.path
    return edit.size > limits.COMPARED_FILE_LINES and has_more_lines(location, limits.COMPARED_FILE_LINES)


def _count_lines(
    comparison: Comparison, files: list[ListedFile], changed: Collection[str]
) -> dict[str, tuple[int, int] | None]:
    """Halve a batch that git runs out of memory on, and leave out the one file that it cannot compare."""
    paths = [file.path for file in files]
    try:
        return dict.fromkeys(paths, (0, 0)) | comparison.count_lines(files, others={*changed} - {*paths})
    except GitError as error:
        if error.reason != OUT_OF_MEMORY:
            raise
    if not (half := len(files) // 2):
        return {}
    return _count_lines(comparison, files[:half], changed) | _count_lines(comparison, files[half:], changed)


def _uncounted(edit: Edit) -> Edit:
    return replace(edit, file=replace(edit.file, left_out="limit"), counted=False)


def _count_in_git(
    comparison: Comparison, files: list[ListedFile], edits: dict[str, Edit]
) -> tuple[list[ListedFile], list[ListedFile]]:
    """Count the lines of each file. Return the ordinary files that there is room for, and the bulky ones."""
    counts = _count_lines(comparison, files, edits.keys())
    huge = comparison.huge_files([file for file in files if counts.get(file.path, (0, 0)) is None])
    ordinary: list[ListedFile] = []
    bulky: list[ListedFile] = []
    lines_left = limits.DIFF_BYTES // _GUESSED_LINE_BYTES
    for file in files:
        edit = edits[file.path]
        if file.path in huge or file.path not in counts:
            edits[file.path] = _uncounted(edit)
            continue
        if (counted := counts[file.path]) is None:
            edits[file.path] = replace(edit, file=replace(edit.file, left_out="binary"))
            continue
        added, removed = counted
        # A file that was rewritten after `git mv` is a removal and an addition to the diff.
        removed += (counts.get(file.old_path or "") or (0, 0))[1]
        edit = replace(edit, file=replace(edit.file, added=added, removed=removed, left_out="limit"))
        edits[file.path] = edit
        if added + removed > _BULKY_LINES or edit.size > _BULKY_BYTES:
            bulky.append(file)
        elif len(ordinary) < limits.SNAPSHOT_FILES and (lines_left > 0 or _is_small(edit)):
            ordinary.append(file)
            lines_left -= added + removed
    return ordinary, bulky


def _read_from_git(
    comparison: Comparison, ordinary: list[ListedFile], bulky: list[ListedFile], edits: dict[str, Edit]
) -> None:
    # git answers in the order of paths, so large patches can crowd out one that matters more.
    crowded_out = _read_patches(comparison, ordinary, 4 * limits.DIFF_BYTES, edits)
    foremost = [file for file in crowded_out if not edits[file.path].is_one_of_many]
    if len(foremost) <= limits.FEW_NEW_FILES:
        bulky = foremost + bulky
    else:
        small = [file for file in foremost if _is_small(edits[file.path])]
        _read_patches(comparison, small, limits.DIFF_BYTES, edits)
    bulky.sort(key=lambda file: (edits[file.path].claim_to_room, not _is_small(edits[file.path])))
    for file in bulky[:_BULKY_FILES_READ]:
        _read_patches(comparison, [file], limits.FILE_DIFF_BYTES, edits)


def _read_patches(
    comparison: Comparison, files: list[ListedFile], most_bytes: int, edits: dict[str, Edit]
) -> list[ListedFile]:
    """Return the files that there was no room for."""
    patches, cut = comparison.patches(files, most_bytes)
    for file in files:
        edit = _with_patch(edits[file.path], patches.get(file.path, ""), file.path in cut)
        if edit.patch and not comparison.new:
            crlf = ends_lines_with_crlf(comparison.repository.root / file.path)
            edit = replace(edit, file=replace(edit.file, crlf=crlf))
        edits[file.path] = edit
    return [file for file in files if file.path in cut]


def _is_small(edit: Edit) -> bool:
    return edit.file.added + edit.file.removed <= _SMALL_LINES


def _read_from_disk(repository: Repository, files: list[ListedFile], edits: dict[str, Edit]) -> None:
    bytes_left = {True: limits.DIFF_BYTES, False: limits.DIFF_BYTES}
    for rank, file in enumerate(files):
        edit = edits[file.path]
        if rank >= limits.COUNTED_NEW_FILES:
            edits[file.path] = _uncounted(edit)
            continue
        is_small = edit.size <= _SMALL_BYTES
        room = min(max(bytes_left[is_small], 0), limits.FILE_DIFF_BYTES)
        new = read_untracked(repository.root, file.path, room if rank < limits.SNAPSHOT_FILES else 0)
        edit = replace(edit, file=replace(edit.file, added=new.lines, left_out=new.left_out))
        edits[file.path] = _with_patch(edit, new.patch, new.left_out == "limit") if new.patch else edit
        bytes_left[is_small] -= len(new.patch)


def _with_patch(edit: Edit, patch: str, cut: bool) -> Edit:
    """Put the patch on the edit, cut to size and masked, unless it shows that the file must not be kept."""
    file = edit.file
    if any(mask_secrets(path) != path for path in (file.path, file.old_path or "")):
        return replace(edit, file=replace(file, left_out="secret"), patch="")
    if file.is_new and has_data_content(file.path, added_text(patch)):
        return replace(edit, file=replace(file, left_out="data"), patch="")
    if len(raw := encode(patch)) > limits.FILE_DIFF_BYTES:
        patch = decode(raw[: raw.rfind(b"\n", 0, limits.FILE_DIFF_BYTES) + 1])
        cut = True
    patch = without_cut_headings(patch)
    line = None if file.status == "deleted" else first_changed_line(patch)
    if (masked := mask_secrets(patch)) != patch:
        masked = without_new_hash(masked)
    return replace(edit, file=replace(file, line=line, left_out="limit" if cut else None), patch=masked)

"""The worktree's files as they are now, and whether a snapshot taken now could give each back whole."""

from collections.abc import Collection, Iterable

from msgspec import Struct

from wherewasi.card.recover.disk import LeftAloneError, read_text
from wherewasi.card.recover.saved_files import Loss, SavedFile, files_at, read_saved_work
from wherewasi.git.scratch import Blob, Scratch
from wherewasi.git.worktree_state import WorktreeState
from wherewasi.model.file_kinds import is_notebook

_CANNOT_KEEP = "a snapshot cannot keep what is there now"
_WHY_NOT_KEPT = {
    "secret": "it looks like a secrets file",
    "data": "it is a new data file",
    "binary": "it is binary",
    "filtered": "it has a git filter",
    "limit": "it is too large",
}


class PresentFile(Struct, frozen=True):
    text: str | None = None
    """As it is on disk. None if there is no such file, or it cannot be read."""
    stored: SavedFile | None = None
    """As git has it, in the commit and with the uncommitted changes."""
    obstacle: str | None = None
    """Why it must be left alone."""

    @property
    def crlf(self) -> bool | None:
        line, ending, _ = (self.text or "").partition("\n")
        return line.endswith("\r") if ending else None


def read_present(scratch: Scratch, now: WorktreeState, paths: Collection[str]) -> dict[str, PresentFile]:
    """Prove that each file can be kept whole, by rebuilding it from the snapshot and comparing the bytes."""
    files = [edit.file for edit in now.edits]
    work = read_saved_work(scratch, now.head.commit, files, now.diff)
    stored = files_at(scratch, now.head.commit, work, paths)
    left_out = {file.path: file.left_out or "" for file in files}
    present = {}
    for path in paths:
        known = stored[path]
        try:
            text = read_text(scratch.repository.root, path)
        except LeftAloneError as error:
            present[path] = PresentFile(obstacle=str(error))
        else:
            present[path] = PresentFile(text, None if isinstance(known, Loss) else known)
    rebuilt = texts_on_disk(
        scratch, [_to_write(path, it) for path, it in present.items() if it.stored and it.stored.saved]
    )
    for path, file in present.items():
        if file.text is not None and file.text != rebuilt.get(path):
            why = _WHY_NOT_KEPT.get(left_out.get(path, "")) or _why_it_differs(file)
            present[path] = PresentFile(file.text, None, f"{_CANNOT_KEEP}, as {why}")
    return present


def texts_on_disk(scratch: Scratch, files: Iterable[SavedFile]) -> dict[str, str]:
    """Return the bytes that each file would have in the worktree. git's refusals of a path are left out."""
    by_path = {file.path: file for file in files}
    blobs = {path: file.saved for path, file in by_path.items() if file.saved}
    texts = scratch.checked_out(blobs) if blobs else {}
    return {path: _with_its_endings(text, blobs[path], by_path[path]) for path, text in texts.items()}


def _with_its_endings(checked_out: str, blob: Blob, file: SavedFile) -> str:
    if file.is_as_on_disk:
        return blob.text
    # Where git converts line endings, it checks out what its settings say, whatever the file had.
    if file.crlf is None or "\r\n" in blob.text or "\0" in checked_out:
        return checked_out
    plain = checked_out.replace("\r\n", "\n")
    return plain.replace("\n", "\r\n") if file.crlf else plain


def _to_write(path: str, file: PresentFile) -> SavedFile:
    assert file.stored
    return SavedFile(path, None, file.stored.saved, is_as_on_disk=file.stored.is_as_on_disk, crlf=file.crlf)


def _why_it_differs(file: PresentFile) -> str:
    if file.stored and file.stored.masks:
        return "it has a secret in it"
    if file.stored and is_notebook(file.stored.path):
        return "it has outputs that are not committed"
    return "git ignores it, or hides its changes or its mixed line endings"

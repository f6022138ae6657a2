"""The whole files that a snapshot's diff stands for, and what it lacks."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from msgspec import Struct

from wherewasi.card.recover.rebuild import PatchMismatchError, rebuild, whole_hunks
from wherewasi.git.scratch import FILE, SUBMODULE, Blob, Scratch, read_blobs
from wherewasi.model.masking.mask import MASK
from wherewasi.model.patches import sections_by_path
from wherewasi.model.snapshots import ChangedFile
from wherewasi.model.text import counted
from wherewasi.system.paths import stays_inside

_NAMED_LINES = 10
_NEVER_SAVED = {
    "secret": "it looks like a secrets file, and was never read",
    "data": "it is a new data file, and was only listed",
    "hidden": "git no longer tracked it, and it was never read",
    "binary": "it is binary, and was not saved",
    "filtered": "it has a git filter, such as LFS, and was not saved",
    "unreadable": "it could not be read at the time",
    "limit": "it was over the size limit",
}
CUT_SHORT = "only its first changes are there, since the rest was over the size limit"
_OLD_HASH = re.compile(r"^index ([0-9a-f]+)\.\.", re.M)
_OLD_MODE = re.compile(r"^(?:old mode|deleted file mode|index \S+) (\d{6})$", re.M)
_NEW_MODE = re.compile(r"^(?:new mode|new file mode|index \S+) (100644|100755|120000|160000)$", re.M)
_SUBMODULE_COMMIT = re.compile(r"^\+Subproject commit ([0-9a-f]{40,64})", re.M)


class Loss(Struct, frozen=True):
    """Something that did not come back, and why."""

    path: str | None
    reason: str


class SavedFile(Struct, frozen=True):
    path: str
    base: Blob | None
    """As the snapshot's commit has it. None for a new file."""
    saved: Blob | None
    """None if it had been deleted."""
    old_path: str | None = None
    """The name that it had in the commit, if it was renamed and nothing took that name."""
    is_as_on_disk: bool = False
    """Its text was read from the disk, where git gives text with its line endings converted."""
    crlf: bool | None = None
    is_cut: bool = False
    masks: tuple[str, ...] = ()
    """Remarks on the lines that masking changed."""


@dataclass
class SavedWork:
    files: list[SavedFile] = field(default_factory=list)
    losses: list[Loss] = field(default_factory=list)
    """The files of which nothing was saved."""


def read_saved_work(
    scratch: Scratch, commit: str | None, files: Sequence[ChangedFile], diff: str
) -> SavedWork:
    """Rebuild each changed file. `commit` is the snapshot's, or None if this repository lacks it."""
    changed = sorted((file for file in files if file.is_uncommitted), key=lambda file: file.path)
    sections = sections_by_path(diff, changed)
    paths = {file.path for file in changed}
    if commit:
        bases = scratch.committed(commit, (it.old_path or it.path for it in changed if it.path in sections))
    else:
        bases = _bases_by_hash(scratch, changed, sections)
    work = SavedWork()
    for file in changed:
        patch = _last_word(file, sections.get(file.path, []))
        if file.left_out and not _deletes(patch):
            patch = whole_hunks(patch)
        if not patch:
            if loss := never_saved(file):
                work.losses.append(loss)
        elif MASK in file.path or not all(map(stays_inside, (file.path, file.old_path or ""))):
            work.losses.append(Loss(file.path, "its name was masked, or leads out of the repository"))
        else:
            try:
                work.files.append(_saved_file(file, patch, bases, paths))
            except PatchMismatchError:
                reason = "this clone lacks the text that it was edited from; `wherewasi show` has its diff"
                work.losses.append(Loss(file.path, reason))
    return work


def files_at(
    scratch: Scratch, commit: str | None, work: SavedWork, paths: Collection[str]
) -> dict[str, SavedFile | Loss]:
    """Return each path as it was at the snapshot, whether it had changes, had none, or was not there."""
    known: dict[str | None, SavedFile | Loss] = {loss.path: loss for loss in work.losses}
    known |= {it.old_path: SavedFile(it.old_path, it.base, None) for it in work.files if it.old_path}
    known |= {file.path: file for file in work.files}
    committed = scratch.committed(commit, (path for path in paths if path not in known))
    files: dict[str, SavedFile | Loss] = {}
    for path in paths:
        blob = committed.get(path)
        if not stays_inside(path) or (blob is None and path in committed):
            files[path] = Loss(path, _NEVER_SAVED["unreadable"])
        else:
            files[path] = known.get(path) or SavedFile(path, blob, blob)
    return files


def never_saved(file: ChangedFile) -> Loss | None:
    """Say why a file has no patch. Return None if it had no change, as when a staged edit was undone."""
    if file.count:
        return Loss(file.path, f"its {counted(file.count, 'new file')} were only counted")
    if file.status == "modified" and not (file.left_out or file.added or file.removed):
        return None
    return Loss(file.path, _NEVER_SAVED.get(file.left_out or "", "its content was not saved"))


def name_lines(numbers: Sequence[int]) -> str:
    """Return `line 4`, or `lines 4, 9`."""
    listed = ", ".join(map(str, numbers[:_NAMED_LINES]))
    if len(numbers) > _NAMED_LINES:
        listed += " and more"
    return f"line {listed}" if len(numbers) == 1 else f"lines {listed}"


def _last_word(file: ChangedFile, sections: Sequence[str]) -> str:
    """A file that became a link, or was rewritten after a rename, is a deletion and an addition to git."""
    wanted = [each for each in sections if _deletes(each) == (file.status == "deleted")]
    if wanted:
        return wanted[-1]
    # Where a merge stopped, the status does not say which it is.
    return sections[-1] if sections and file.status == "conflicted" else ""


def _deletes(patch: str) -> bool:
    return "\ndeleted file mode " in _header(patch)


def _header(patch: str) -> str:
    return patch.partition("\n@@ ")[0]


def _bases_by_hash(
    scratch: Scratch, files: Sequence[ChangedFile], sections: Mapping[str, Sequence[str]]
) -> dict[str, Blob | None]:
    """A commit that was rebased away, or made in another clone, has most of its files in some other."""
    named = {}
    for file in files:
        for header in map(_header, sections.get(file.path, [])):
            name, mode = _OLD_HASH.search(header), _OLD_MODE.search(header)
            if name and mode:
                named[file.old_path or file.path] = mode[1], name[1]
    texts = read_blobs(scratch.git, (name for _, name in named.values()))
    return {path: Blob(mode, texts[name]) if name in texts else None for path, (mode, name) in named.items()}


def _saved_file(
    file: ChangedFile, patch: str, bases: Mapping[str, Blob | None], other_paths: Collection[str]
) -> SavedFile:
    base = bases.get(file.old_path or file.path)
    header = _header(patch)
    is_whole_text = "\nnew file mode " in header
    if base is None and not is_whole_text:
        raise PatchMismatchError
    if _deletes(patch):
        return SavedFile(file.path, base, None)
    old_path = file.old_path if file.old_path not in other_paths else None
    stated = _NEW_MODE.search(header)
    mode = stated[1] if stated else base.mode if base else FILE
    if mode == SUBMODULE:
        moved_to = _SUBMODULE_COMMIT.search(patch)
        return SavedFile(file.path, base, Blob(mode, moved_to[1]) if moved_to else base, old_path)
    rebuilt = rebuild(base.text if base else "", patch)
    masks = []
    if rebuilt.masked_lines:
        masks.append(f"{MASK} stands for a secret on {name_lines(rebuilt.masked_lines)}")
    if rebuilt.committed_lines:
        masks.append(
            f"a secret was masked, so the committed text stays on {name_lines(rebuilt.committed_lines)}"
        )
    return SavedFile(
        file.path,
        base,
        Blob(mode, rebuilt.text),
        old_path,
        is_as_on_disk=file.status == "untracked",
        crlf=file.crlf,
        is_cut=bool(file.left_out),
        masks=tuple(masks),
    )

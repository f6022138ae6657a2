"""Bringing back a snapshot's uncommitted changes as a patch, or on a new branch."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.card.recover.rebuild import whole_hunks
from wherewasi.card.recover.saved_files import (
    CUT_SHORT,
    Loss,
    SavedFile,
    SavedWork,
    name_lines,
    never_saved,
    read_saved_work,
)
from wherewasi.engine import Engine
from wherewasi.entries.read import show
from wherewasi.git.repository import Repository
from wherewasi.git.scratch import Blob, Scratch, scratch_space
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError, WherewasiError
from wherewasi.model.ids import short_id
from wherewasi.model.masking.mask import MASK
from wherewasi.model.patches import by_path, hunk_lines
from wherewasi.model.snapshots import VERSION, Snapshot, Totals
from wherewasi.model.text import counted, encode, one_line
from wherewasi.projects.from_folder import locate


class LostWork(Struct, frozen=True):
    """A snapshot to recover from."""

    snapshot: Snapshot
    diff: str
    repository: Repository | None
    """One that has the snapshot's commit."""
    replaces: bool = False
    """Its files are to take the place of the present ones, and not be merged with them."""
    chosen: tuple[str, ...] = ()
    """The files and folders that were asked for, if not all."""

    def only(self, paths: Sequence[str]) -> "LostWork":
        """Return the work in these files and folders alone."""
        if not paths or "." in paths:
            return self
        folders = tuple(f"{path}/" for path in paths)

        def is_chosen(*names: str | None) -> bool:
            return any(name and (name in paths or name.startswith(folders)) for name in names)

        snapshot = self.snapshot
        files = tuple(it for it in snapshot.files if it.is_uncommitted and is_chosen(it.path, it.old_path))
        narrowed = replace(
            snapshot,
            files=files,
            totals=Totals(sum(file.count or 1 for file in files)),
            recovered=tuple(file for file in snapshot.recovered if is_chosen(file.path)),
        )
        return replace(self, snapshot=narrowed, chosen=tuple(paths))


class Recovered(Struct, frozen=True):
    files: list[str]
    patch: str
    losses: list[Loss]
    commit: str | None = None
    """The last commit of the branch that was made."""
    already_there: list[str] = []
    undo: str | None = None
    """The id of the snapshot that was taken before the worktree was changed."""

    @property
    def remarks(self) -> list[str]:
        """Return a sentence on each thing that did not come back."""
        return [f"{one_line(it.path)}: {it.reason}." if it.path else f"{it.reason}." for it in self.losses]


def find_lost_work(engine: Engine, folder: Path, wanted: str) -> LostWork:
    entry = show(engine, wanted)
    if not (snapshot := entry.snapshot):
        raise InvalidError(
            f"{wanted} is a {entry.revision.kind}, not a snapshot.", "`wherewasi log` lists snapshots."
        )
    repository = _repository_with(engine, folder, snapshot)
    return LostWork(snapshot, entry.diff, repository, replaces=snapshot.trigger == VERSION)


def require_changes(lost: LostWork) -> None:
    snapshot, name = lost.snapshot, short_id(lost.snapshot.id)
    if snapshot.totals.files or any(file.is_uncommitted for file in snapshot.files):
        return
    if lost.chosen:
        raise NotFoundError(
            f"Snapshot {name} has no changes in {', '.join(lost.chosen)}.",
            f"`wherewasi show {name}` lists its files.",
        )
    raise NotFoundError(
        f"Snapshot {name} has no uncommitted changes.",
        "Try an earlier one from `wherewasi log`. `--branch NAME` brings back its commit.",
    )


def as_patch(lost: LostWork) -> Recovered:
    require_changes(lost)
    if not lost.repository:
        return _as_stored(lost)
    with scratch_space(lost.repository) as scratch:
        work = read_saved_work(scratch, lost.snapshot.commit, lost.snapshot.files, lost.diff)
        return Recovered(_paths(work), patch_of(scratch, work.files), _losses(lost.snapshot, work))


def write_patch(patch: str, file: Path) -> None:
    try:
        with file.open("xb") as written:
            written.write(encode(patch))
    except FileExistsError as error:
        raise InvalidError(f"{file} is there already, and was left as it is.", "Name a new file.") from error
    except OSError as error:
        raise UnavailableError(f"Cannot write {file}: {error.strerror}.", "Name another place.") from error


def onto_branch(lost: LostWork, name: str) -> Recovered:
    """Commit the changes on a new branch. The worktree, the index and every other ref stay as they are."""
    snapshot = lost.snapshot
    if lost.chosen:
        require_changes(lost)
    if not (repository := lost.repository):
        raise NotFoundError(
            f"No repository here has the commit that {short_id(snapshot.id)} was taken on.",
            "Run this in a clone that has it, or leave out `--branch` to get a patch.",
        )
    git, reference = repository.git, f"refs/heads/{name}"
    if name.startswith("-") or name == "HEAD" or git.probe("check-ref-format", reference) is None:
        raise InvalidError(f"“{name}” cannot be a branch's name.", "See `git help check-ref-format`.")
    if git.probe("show-ref", "--verify", reference):
        raise InvalidError(f"There is a branch named “{name}” already.", "Choose a new name.")
    with scratch_space(repository, keep_objects=True) as scratch:
        work = read_saved_work(scratch, snapshot.commit, snapshot.files, lost.diff)
        commit = snapshot.commit
        if work.files or not commit:
            changes: dict[str, Blob | None] = {file.old_path: None for file in work.files if file.old_path}
            changes |= {file.path: file.saved for file in work.files}
            message = f"Recover uncommitted work\n\nFrom snapshot {snapshot.id}: {snapshot.summary}"
            commit = scratch.commit(scratch.tree(commit, changes), commit, message)
        patch = patch_of(scratch, work.files)
    if (made := git.run("branch", "--no-track", name, commit)).status:
        raise InvalidError(git.failure("branch", made).message, "Choose another name.")
    return Recovered(_paths(work), patch, _losses(snapshot, work), commit)


def patch_of(scratch: Scratch, files: Sequence[SavedFile]) -> str:
    """Return the patch from the committed files to the saved ones."""
    committed = {file.old_path or file.path: file.base for file in files if file.base}
    return scratch.patch(committed, {file.path: file.saved for file in files if file.saved})


def unlisted_files(snapshot: Snapshot) -> list[Loss]:
    listed = sum(file.count or 1 for file in snapshot.files if file.is_uncommitted)
    if (unlisted := snapshot.totals.files - listed) > 0:
        return [Loss(None, f"{counted(unlisted, 'more file')} had changed than a snapshot lists")]
    return []


def _paths(work: SavedWork) -> list[str]:
    return [file.path for file in work.files if file.saved != file.base or file.old_path]


def _losses(snapshot: Snapshot, work: SavedWork) -> list[Loss]:
    losses = list(work.losses)
    for file in work.files:
        if file.is_cut:
            losses.append(Loss(file.path, CUT_SHORT))
        losses += [Loss(file.path, remark) for remark in file.masks]
    return losses + unlisted_files(snapshot)


def _as_stored(lost: LostWork) -> Recovered:
    """With no commit to rebuild the files from, the patch is the stored one, masks and all."""
    stored = by_path(lost.diff, lost.snapshot.files)
    patches = {}
    losses = []
    for file in sorted(lost.snapshot.files, key=lambda each: each.path):
        patch = stored.get(file.path, "")
        if patch := whole_hunks(patch) if file.left_out else patch:
            patches[file.path] = patch
        elif file.is_uncommitted and (loss := never_saved(file)):
            losses.append(loss)
        if patch and file.left_out:
            losses.append(Loss(file.path, CUT_SHORT))
        if masked := sorted({line.number for line in hunk_lines(patch) if MASK in line.text}):
            losses.append(Loss(file.path, f"{MASK} stands for a secret on {name_lines(masked)}"))
    return Recovered(list(patches), "".join(patches.values()), losses + unlisted_files(lost.snapshot))


def _repository_with(engine: Engine, folder: Path, snapshot: Snapshot) -> Repository | None:
    for candidate in (folder, Path(snapshot.worktree or folder)):
        with suppress(WherewasiError):
            found = locate(engine, candidate)
            is_its_project = found.place.checkout.project.id == snapshot.project_id
            if found.repository.has_commit(snapshot.commit) if snapshot.commit else is_its_project:
                return found.repository
    return None

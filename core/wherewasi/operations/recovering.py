"""Bringing back a snapshot's uncommitted changes, as a patch or on a new branch."""

from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.errors import InvalidError, NotFoundError, UnavailableError, WherewasiError
from wherewasi.git import restoring
from wherewasi.git.repository import Repository
from wherewasi.model.ids import short_id
from wherewasi.model.masking.mask import MASK
from wherewasi.model.patches import by_path, hunk_lines
from wherewasi.model.snapshots import ChangedFile, Snapshot
from wherewasi.model.text import counted, encode
from wherewasi.operations import history
from wherewasi.operations.locating import locate

_NAMED_LINES = 10
_NEVER_SAVED = {
    "secret": "it looks like a secrets file, and was never read",
    "binary": "it is binary, and was not saved",
    "filtered": "it has a git filter, such as LFS, and was not saved",
    "unreadable": "it could not be read at the time",
    "limit": "it was over the size limit",
}


@dataclass(frozen=True)
class Loss:
    path: str | None
    reason: str


@dataclass(frozen=True)
class Recovered:
    snapshot: Snapshot
    patches: dict[str, str]
    losses: list[Loss]
    repository: Repository | None
    """One that has the snapshot's commit."""

    @property
    def patch(self) -> str:
        return "".join(self.patches.values())


def read_changes(engine: Engine, folder: Path, wanted: str) -> Recovered:
    entry = history.show(engine, wanted)
    if not (snapshot := entry.snapshot):
        raise InvalidError(
            f"{wanted} is a {entry.revision.kind}, not a snapshot.", "`wherewasi log` lists snapshots."
        )
    repository = _repository_with(engine, folder, snapshot)
    stored, patches, losses = by_path(entry.diff, snapshot.files), dict[str, str](), []
    changed = [file for file in snapshot.files if file.status != "open"]
    for file in sorted(changed, key=lambda each: each.path):
        patch = stored.get(file.path, "")
        patch = restoring.whole_hunks(patch) if file.left_out else patch
        if repository and snapshot.commit:
            patch = restoring.unmasked(repository, snapshot.commit, file.old_path or file.path, patch)
        patches |= {file.path: patch} if patch else {}
        losses += [Loss(file.path, reason) for reason in _reasons(file, patch, repository is not None)]
    if (unlisted := snapshot.totals.files - len(changed)) > 0:
        losses.append(Loss(None, f"{counted(unlisted, 'more file')} had changed than a snapshot lists"))
    return Recovered(snapshot, patches, losses, repository)


def require_changes(found: Recovered) -> None:
    if not found.patches and not found.losses:
        raise NotFoundError(
            f"Snapshot {short_id(found.snapshot.id)} has no uncommitted changes.",
            "Try an earlier one from `wherewasi log`. `--branch NAME` brings back its commit.",
        )


def write_patch(found: Recovered, file: Path) -> None:
    try:
        with file.open("xb") as written:
            written.write(encode(found.patch))
    except FileExistsError as error:
        raise InvalidError(f"{file} is there already, and was left as it is.", "Name a new file.") from error
    except OSError as error:
        raise UnavailableError(f"Cannot write {file}: {error.strerror}.", "Name another place.") from error


def into_worktree(engine: Engine, folder: Path, found: Recovered) -> tuple[Recovered, list[str]]:
    """Of the checkout around `folder`, file by file. Also returns those that had their changes still."""
    here = locate(engine, folder)
    is_its_project = here.place.checkout.project.id == found.snapshot.project_id
    if not is_its_project and not (found.repository and found.repository.root == here.repository.root):
        raise InvalidError("That snapshot is of another project.", "Run this in that project's repository.")
    present, unfit = restoring.apply_to_worktree(here.repository, found.patches)
    patches = {path: patch for path, patch in found.patches.items() if path not in {*present, *unfit}}
    losses = [Loss(path, "it has changed since, and was left alone; `--branch` has it") for path in unfit]
    return replace(found, patches=patches, losses=found.losses + losses), present


def onto_branch(found: Recovered, name: str) -> tuple[Recovered, str]:
    """With the branch's commit. The worktree, the index and every other ref stay as they are."""
    snapshot = found.snapshot
    if not (repository := found.repository):
        raise NotFoundError(
            f"No repository here has the commit that {short_id(snapshot.id)} was taken on.",
            "Run this in a clone that has it, or leave out `--branch` to get a patch.",
        )
    git, reference = repository.git, f"refs/heads/{name}"
    if name.startswith("-") or name == "HEAD" or git.probe("check-ref-format", reference) is None:
        raise InvalidError(f"“{name}” cannot be a branch's name.", "See `git help check-ref-format`.")
    if git.probe("show-ref", "--verify", reference):
        raise InvalidError(f"There is a branch named “{name}” already.", "Choose a new name.")
    message = f"Recover uncommitted work\n\nFrom snapshot {snapshot.id}: {snapshot.summary}"
    commit, failed = restoring.commit_patches(repository, snapshot.commit, found.patches, message)
    if (made := git.run("branch", "--no-track", name, commit)).status:
        raise InvalidError(git.failure("branch", made).message, "Choose another name.")
    patches = {path: patch for path, patch in found.patches.items() if path not in failed}
    losses = [Loss(path, "its patch did not apply; `wherewasi show` has it") for path in failed]
    return replace(found, patches=patches, losses=found.losses + losses), commit


def _repository_with(engine: Engine, folder: Path, snapshot: Snapshot) -> Repository | None:
    for candidate in (folder, Path(snapshot.worktree or folder)):
        with suppress(WherewasiError):
            found = locate(engine, candidate)
            is_its_project = found.place.checkout.project.id == snapshot.project_id
            if found.repository.has_commit(snapshot.commit) if snapshot.commit else is_its_project:
                return found.repository
    return None


def _reasons(file: ChangedFile, patch: str, has_commit: bool) -> list[str]:
    if not patch:
        return [_NEVER_SAVED.get(file.left_out or "", "its content was not saved")]
    reasons = ["only its first changes are there, since the rest was over the size limit"] * bool(
        file.left_out
    )
    masked = [it.number for it in hunk_lines(patch) if MASK in it.text and (it.mark == "+" or not has_commit)]
    if numbers := list(dict.fromkeys(masked)):
        listed = ", ".join(map(str, numbers[:_NAMED_LINES])) + " and more" * bool(numbers[_NAMED_LINES:])
        reasons.append(f"{MASK} stands for a secret on line{'s' * bool(numbers[1:])} {listed}")
    return reasons

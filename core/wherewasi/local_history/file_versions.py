"""A file's versions: listing them, and the difference between two, or between one and the file as it is."""

from pathlib import Path

from wherewasi.card.recover.disk import LeftAloneError, read_text
from wherewasi.card.recover.patch_or_branch import LostWork, find_lost_work
from wherewasi.card.recover.present import texts_on_disk
from wherewasi.card.recover.saved_files import read_saved_work
from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.git.scratch import FILE, Blob, Scratch, scratch_space
from wherewasi.local_history.restore import checkout_of
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.patches import without_cut_headings, without_new_hash
from wherewasi.model.snapshots import VERSION, SnapshotSummary
from wherewasi.model.versions import Version
from wherewasi.projects.from_folder import locate
from wherewasi.store import versions
from wherewasi.store.snapshots import LoggedSnapshot
from wherewasi.system.paths import real_path


def path_in(root: Path, location: Path) -> str:
    """Return a file's or a folder's path in a checkout. It need not be there, and a link is not followed."""
    resolved = real_path(location) if location.name == ".." else real_path(location.parent) / location.name
    if not resolved.is_relative_to(root):
        raise InvalidError(f"{location} is not in {root}.", "Name a file of this repository.")
    return resolved.relative_to(root).as_posix()


def log(engine: Engine, folder: Path, location: Path, branch: str | None, most: int) -> list[LoggedSnapshot]:
    """Return a file's versions, the newest first: of one branch, or with None, of the whole project."""
    place = locate(engine, folder, branch).place
    if location.is_dir() and not location.is_symlink():
        raise InvalidError(f"{location} is a folder.", "Name one file in it.")
    path, project_id = path_in(place.checkout.path, location), place.checkout.project.id
    with engine.store.reading() as connection:
        found = versions.of_file(connection, project_id, path, most, place.branch.id if branch else None)
    return [
        LoggedSnapshot(
            SnapshotSummary(each.id, each.at, VERSION, None, each.as_snapshot().summary), each.branch
        )
        for each in found
    ]


def edition(engine: Engine) -> object:
    """Return what changes whenever a version comes or goes, or None if there are none."""
    with engine.store.reading() as connection:
        newest, count = versions.newest_id(connection), versions.count(connection)
    return (newest, count) if count else None


def files_with_versions(engine: Engine, project_id: str | None) -> list[Version]:
    """Return the last version of each file in a project, or in all, the newest first."""
    with engine.store.reading() as connection:
        return versions.latest_of_each_file(connection, project_id, limits.LISTED_VERSIONS)


def versions_of(engine: Engine, project_id: str, path: str) -> list[Version]:
    with engine.store.reading() as connection:
        return versions.of_file(connection, project_id, path, limits.LISTED_VERSIONS)


def difference(engine: Engine, older: Version, newer: Version | None) -> str:
    """Return the masked patch from one version to another, or with None, to the file as it is now."""
    path, repository = older.file.path, Repository.at(checkout_of(engine, older.as_snapshot()))
    with scratch_space(repository) as scratch:
        old = _text_of(scratch, find_lost_work(engine, repository.root, older.id))
        if newer:
            new = _text_of(scratch, find_lost_work(engine, repository.root, newer.id))
        else:
            new = _present_text(repository, path)
        old_files, new_files = ({} if text is None else {path: Blob(FILE, text)} for text in (old, new))
        return without_new_hash(mask_secrets(without_cut_headings(scratch.patch(old_files, new_files))))


def _text_of(scratch: Scratch, version: LostWork) -> str | None:
    """Return the bytes that the file had on disk, or None if it had been deleted."""
    snapshot = version.snapshot
    commit = snapshot.commit if snapshot.commit and scratch.repository.has_commit(snapshot.commit) else None
    work = read_saved_work(scratch, commit, snapshot.files, version.diff)
    if work.losses:
        raise NotFoundError(f"That version cannot be rebuilt: {work.losses[0].reason}.", "Choose another.")
    return texts_on_disk(scratch, work.files).get(snapshot.files[0].path)


def _present_text(repository: Repository, path: str) -> str | None:
    try:
        text = read_text(repository.root, path)
    except LeftAloneError as error:
        raise InvalidError(f"{path} cannot be compared, since {error}.", "Compare two versions.") from error
    if text and "\0" in text:
        raise InvalidError(f"{path} is binary now.", "Compare two versions.")
    return text

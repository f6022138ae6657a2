"""The work that has lately vanished from a project, and is not back."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from wherewasi.card.load import fresh_card
from wherewasi.card.recover.disk import LeftAloneError, read_text
from wherewasi.engine import Engine
from wherewasi.entries.read import show
from wherewasi.git.runner import Git
from wherewasi.git.scratch import read_blobs
from wherewasi.model.errors import WherewasiError
from wherewasi.model.masking.mask import MASK
from wherewasi.model.patches import by_path, changed_lines
from wherewasi.model.text import DAY
from wherewasi.model.work import DISCARDED
from wherewasi.store import snapshots

LOST_DAYS = 14
_MOST_LISTED = 50


class LostFiles(Struct, frozen=True):
    id: str
    """Of the snapshot that has them."""
    at: float
    branch: str | None
    files: list[str]


def lately_lost(engine: Engine, folder: Path) -> list[LostFiles]:
    """List what the tray saw vanish, the newest first, and what the card finds missing from this branch."""
    card = fresh_card(engine, folder)
    project_id, since = card.place.checkout.project.id, engine.now() - LOST_DAYS * DAY
    with engine.store.reading() as connection:
        paths_by_id = {
            it.id: it.lost_paths for it in snapshots.discards(connection, project_id, since, _MOST_LISTED)
        }
    paths_by_id = {each: _not_back(engine, each, paths) for each, paths in paths_by_id.items()}
    if card.work.state == DISCARDED and card.work.ref:
        paths_by_id[card.work.ref] = list(card.work.paths)
    found = []
    for snapshot_id, paths in paths_by_id.items():
        if paths and (snapshot := show(engine, snapshot_id).snapshot):
            found.append(LostFiles(snapshot_id, snapshot.at, snapshot.branch, sorted(paths)))
    return sorted(found, key=lambda each: -each.at)


def _not_back(engine: Engine, snapshot_id: str, paths: list[str]) -> list[str]:
    entry = show(engine, snapshot_id)
    assert entry.snapshot
    patches, root = by_path(entry.diff, entry.snapshot.files), Path(entry.snapshot.worktree or "")
    # One from another machine may have come without its diff.
    missing = [path for path in paths if path in patches and not _holds(_on_disk(root, path), patches[path])]
    committed = _on_branch(root, entry.snapshot.branch, missing)
    return [path for path in missing if not _holds(committed.get(path), patches[path])]


def _on_disk(root: Path, path: str) -> str | None:
    with suppress(LeftAloneError):
        return read_text(root, path)
    return None


def _on_branch(root: Path, branch: str | None, paths: list[str]) -> dict[str, str]:
    """Return the files as a branch has them, since another may be checked out by now."""
    names = {f"refs/heads/{branch}:{path}": path for path in paths if branch and path.isprintable()}
    with suppress(WherewasiError):  # the folder is gone, or on another machine
        if names and root.is_absolute():
            return {names[name]: text for name, text in read_blobs(Git(root), names).items()}
    return {}


def _holds(text: str | None, patch: str) -> bool:
    """Say whether a file has every line that a patch adds, or if it adds none, lacks one it removes."""
    if text is None:
        return False
    present = {line.strip() for line in text.split("\n")}
    changed = [line.text for line in changed_lines(patch) if MASK not in line.text and line.text[1:].strip()]
    added = {line[1:].strip() for line in changed if line[0] == "+"}
    return added <= present if added else not {line[1:].strip() for line in changed} <= present

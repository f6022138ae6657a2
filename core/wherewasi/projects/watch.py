"""Choosing which repositories the tray follows."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.git.repository import (
    Repository,
    enclosing_root,
    is_submodule,
    linked_worktrees,
    repositories_under,
)
from wherewasi.git.worktree_state import read_worktree_state
from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.places import Checkout
from wherewasi.projects.from_folder import locate
from wherewasi.projects.project_identity import identify_checkout
from wherewasi.projects.watch_offers import settle
from wherewasi.store import repositories, visits
from wherewasi.system import wsl
from wherewasi.system.paths import real_path
from wherewasi.system.tray_client import RELOAD, tell_tray


class Watched(Struct, frozen=True):
    checkouts: list[Checkout]
    skipped: list[tuple[Path, WherewasiError]]


def watch(engine: Engine, folder: Path) -> Watched:
    """Watch a repository, or a folder of them. One that cannot be read does not stop the others."""
    roots = roots_meant_by(real_path(folder))
    watched = Watched([], [])
    for root in roots:
        try:
            watched.checkouts.append(_watch_one(engine, root))
        except WherewasiError as error:
            watched.skipped.append((root, error))
    if not watched.checkouts:
        raise watched.skipped[0][1]
    tell_tray(engine.home, RELOAD)
    return watched


def unwatch(engine: Engine, folder: Path) -> list[Checkout]:
    """Stop watching, even if the folder is gone or git cannot read it.

    The history stays, and no offer follows.
    """
    folder = real_path(folder)
    root = enclosing_root(folder) if folder.exists() else None
    if root:
        # It may be known under another path: moved, or a new worktree of a watched clone.
        with suppress(WherewasiError):
            identify_checkout(engine.store, Repository.at(root), engine.now())
    with engine.store.writing() as connection:
        watched = repositories.watched_checkouts(connection)
        meant = (
            [each for each in watched if each.path == folder]
            or [each for each in watched if each.path.is_relative_to(folder)]
            or [each for each in watched if each.path == root]
        )
        for checkout in meant:
            repositories.set_watched(connection, checkout.repository_id, False)
    if not meant and not root:
        raise NotFoundError(f"Nothing at {folder} is being watched.", "`wherewasi projects` lists what is.")
    settle(engine, [each.path for each in meant] or [root or folder])
    tell_tray(engine.home, RELOAD)
    return [each for each in watched if any(each.repository_id == other.repository_id for other in meant)]


def watched_checkouts(engine: Engine) -> list[Checkout]:
    with engine.store.reading() as connection:
        return repositories.watched_checkouts(connection)


def adopt_new_worktrees(engine: Engine) -> None:
    """Record the worktrees that were added to a watched clone. It runs git only for a new one."""
    with engine.store.reading() as connection:
        known = {checkout.path for checkout in repositories.watched_checkouts(connection)}
        clones = [
            Path(each.common_dir)
            for each in repositories.every(connection)
            if each.watched and each.common_dir
        ]
    for common_dir in clones:
        main = [common_dir.parent] if common_dir.name == ".git" and common_dir.is_dir() else []
        for root in {*main, *linked_worktrees(common_dir)} - known:
            try:
                identify_checkout(engine.store, Repository.at(root), engine.now())
            except WherewasiError:
                continue  # half made, or bare: the next change in the clone brings another try


def roots_meant_by(folder: Path) -> list[Path]:
    wsl.refuse_its_folders(folder)
    if not folder.exists():
        raise NotFoundError(f"{folder} does not exist.", "Name a repository, or a folder of repositories.")
    root = enclosing_root(folder)
    # A home folder that is itself a repository must not hide the projects in `~/code`.
    if root != folder and (found := [each for each in repositories_under(folder) if not is_submodule(each)]):
        return found
    if root is None:
        raise NotFoundError(
            f"{folder} is not in a git repository, and has none within {limits.FOLDER_SCAN_DEPTH} levels.",
            "Name a repository, or a folder of repositories. `git init` starts one.",
        )
    return [root]


def _watch_one(engine: Engine, root: Path) -> Checkout:
    found = locate(engine, root)
    fingerprint = read_worktree_state(found.repository, head=found.head).fingerprint
    with engine.store.writing() as connection:
        repositories.set_watched(connection, found.place.checkout.repository_id, True)
        if visits.load(connection, found.place).baseline is None:
            visits.record(connection, found.place, baseline=fingerprint)
    return found.place.checkout

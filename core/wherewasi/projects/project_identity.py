"""Which project and checkout a repository is, however it was moved, cloned or given a remote."""

from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.git.repository import Repository, creation_key
from wherewasi.model.ids import new_id
from wherewasi.model.places import Checkout
from wherewasi.projects.aliased_origins import join_aliased
from wherewasi.store import projects, reported_names, repositories
from wherewasi.store.database import Store
from wherewasi.store.repositories import KnownRepository
from wherewasi.system.paths import as_on_disk, real_path


def identify_checkout(store: Store, repository: Repository, now: float) -> Checkout:
    """Return the repository's checkout and project, recording them if they are new or have changed."""
    join_aliased(store, repository)
    with store.reading() as connection:
        resident = repositories.at_folder(connection, repository.common_dir)
        checkout = resident and repositories.checkout(connection, resident.id, repository.worktree_key)
    mark = creation_key(repository.common_dir)
    known = resident if resident and _is_same(resident, repository, mark) else None
    root_commit = (known and known.root_commit) or repository.root_commit()
    facts = KnownRepository("", "", str(repository.common_dir), mark, root_commit, repository.origin, False)
    if known and checkout and checkout.path == repository.root and _updated(known, facts) == known:
        return checkout
    with store.writing() as connection:
        # Another process may have got here first.
        if (latest := repositories.at_folder(connection, repository.common_dir)) != resident:
            known = latest
        known = known or _moved_here(connection, facts, repository.name)
        saved = (
            _follow(connection, known, facts, repository)
            if known
            else _new(connection, facts, repository, now)
        )
        repositories.save(connection, saved)
        _take_in_reported(connection, saved.project_id, repository.root)
        return repositories.save_checkout(connection, saved.id, repository.worktree_key, repository.root, now)


def _take_in_reported(connection: Connection, project_id: str, root: Path) -> None:
    """Join to this project one that was known only from reports of the same folder."""
    for waiting in reported_names.without_repository(connection):
        if waiting.folder and Path(waiting.folder).is_absolute() and real_path(waiting.folder) == root:
            projects.unite(connection, waiting.project_id, project_id)


def _is_same(known: KnownRepository, repository: Repository, mark: str | None) -> bool:
    """Say whether the folder still holds what it did, or the same again, as a fresh clone or a backup."""
    if mark is not None and mark == known.birthmark:
        return True
    if known.root_commit is None:
        return mark == known.birthmark
    # With no template there is no creation_key, and then a changed origin says nothing.
    same_origin = known.origin == repository.origin or mark is known.birthmark is None
    return same_origin and repository.has_commit(known.root_commit)


def _updated(known: KnownRepository, facts: KnownRepository) -> KnownRepository:
    return replace(facts, id=known.id, project_id=known.project_id, watched=known.watched)


def _moved_here(connection: Connection, facts: KnownRepository, name: str) -> KnownRepository | None:
    def has_left(known: KnownRepository) -> bool:
        folder = known.common_dir
        if folder is None or folder == facts.common_dir:
            return folder is None
        # Where case is ignored, a folder that was renamed from `shop` to `Shop` is still found by both.
        is_renamed = str(as_on_disk(Path(folder))) == facts.common_dir
        return is_renamed or not Path(folder).is_dir() or creation_key(Path(folder)) != known.birthmark

    everything = repositories.every(connection)
    born_together = [each for each in everything if facts.birthmark and each.birthmark == facts.birthmark]
    # A move to another disk may not keep file times.
    same_history = [
        each
        for each in everything
        if facts.root_commit and (each.root_commit, each.origin) == (facts.root_commit, facts.origin)
    ]
    # Copies of one repository share their root commit, so the name decides between them.
    same_history.sort(key=lambda each: projects.name_of(connection, each.project_id) != name)
    return next(filter(has_left, born_together + same_history), None)


def _new(
    connection: Connection, facts: KnownRepository, repository: Repository, now: float
) -> KnownRepository:
    project_id = facts.origin and projects.with_origin(connection, facts.origin)
    if not project_id:
        project_id = projects.create(connection, repository.name, now)
        if facts.origin:
            projects.add_origin(connection, project_id, facts.origin)
    return replace(facts, id=new_id(now), project_id=project_id)


def _follow(
    connection: Connection, known: KnownRepository, facts: KnownRepository, repository: Repository
) -> KnownRepository:
    """Keep a known repository's history with it through a move or a new origin."""
    updated = _updated(known, facts)
    siblings = [
        each
        for each in repositories.every(connection)
        if each.project_id == known.project_id and each.id != known.id
    ]
    shares_origin = any(each.origin == known.origin for each in siblings)
    if facts.origin and facts.origin != known.origin:
        upstream = repository.remotes.get("upstream")
        became_fork = upstream and projects.with_origin(connection, upstream) == known.project_id
        if upstream and became_fork and all(each.origin != upstream for each in siblings):
            projects.drop_origin(connection, upstream)
        owner = projects.with_origin(connection, facts.origin)
        if owner is None:
            projects.add_origin(connection, known.project_id, facts.origin)
        elif owner != known.project_id:
            if known.origin and shares_origin:  # the old project lives on in its other clones
                repositories.forget_seen_branches(connection, known.id)
            else:
                projects.join(connection, known.project_id, owner)
            return replace(updated, project_id=owner)
    if not siblings:
        projects.rename(connection, known.project_id, repository.name)
    return updated

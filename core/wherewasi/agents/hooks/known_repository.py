"""Hooks fire in every folder, and only the repositories that the journal knows are any of its business."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.git.repository import Repository, enclosing_root
from wherewasi.model.errors import WherewasiError
from wherewasi.store import repositories
from wherewasi.system.paths import from_uri_path


def known_repository(engine: Engine, folder: str, must_be_watched: bool) -> Repository | None:
    """Open the repository around an agent's folder, if the journal knows it. Nothing is recorded."""
    path = Path(from_uri_path(folder))
    if not path.is_absolute() or not enclosing_root(path):
        return None
    with suppress(WherewasiError):
        repository = Repository.at(path)
        with engine.store.reading() as connection:
            known = repositories.at_folder(connection, repository.common_dir)
        return repository if known and (known.watched or not must_be_watched) else None
    return None


def working_folder(engine: Engine, folders: Sequence[str]) -> str:
    """Choose among a workspace's folders: the first that is watched, or else the first."""
    if len(folders) == 1:
        return folders[0]
    watched = (folder for folder in folders if known_repository(engine, folder, must_be_watched=True))
    return next(watched, folders[0])


def is_in_unwatched_repository(engine: Engine, folder: str) -> bool:
    is_in_repository = enclosing_root(Path(from_uri_path(folder))) is not None
    return is_in_repository and known_repository(engine, folder, must_be_watched=True) is None

"""Indexing a checkout's code, and naming its features."""

import json
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath
from sqlite3 import Connection
from typing import TypeVar

from msgspec import Struct

from wherewasi.code_index import features, write_summaries
from wherewasi.code_index.cache import Cache, drop_abandoned, read_mark
from wherewasi.code_index.progress import WorkProgress
from wherewasi.code_index.results import Feature
from wherewasi.code_index.update import Indexed, Options, indexed_files, refresh
from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.model import limits
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.masking.mask import mask_secrets
from wherewasi.model.text import one_line, shorten
from wherewasi.projects.from_name import ResolvedProject
from wherewasi.store import project_settings

T = TypeVar("T")

FEATURE_OWNERS = "feature owners"
_FEATURE = "feature"
_USUAL = Options()


class Index(Struct, frozen=True):
    """A checkout's index, up to date and held by this caller alone."""

    db: Connection
    repository: Repository
    indexed: Indexed
    files: dict[str, int]
    """How many definitions each has."""
    features: list[Feature]

    def note_features(self) -> None:
        owners = json.loads(read_mark(self.db, FEATURE_OWNERS) or "{}")
        write_summaries.note_features(self.db, self.features, self.files, owners)


def with_index(
    engine: Engine,
    resolved: ResolvedProject,
    progress: WorkProgress,
    work: Callable[[Index], T],
    options: Options = _USUAL,
) -> T:
    repository, named = Repository.at(resolved.root), named_features(engine, resolved)
    cache = Cache.of_checkout(engine.home, resolved.root)
    if not cache.path.exists():
        drop_abandoned(engine.home, progress)

    def refreshed(db: Connection) -> T:
        indexed = refresh(db, repository, progress, options)
        files = indexed_files(db)
        index = Index(db, repository, indexed, files, features.group(files, named))
        index.note_features()
        db.commit()
        return work(index)

    return cache.use(refreshed, progress)


def index_code(
    engine: Engine, resolved: ResolvedProject, progress: WorkProgress, options: Options = _USUAL
) -> tuple[Indexed, list[Feature]]:
    return with_index(engine, resolved, progress, lambda index: (index.indexed, index.features), options)


def clear(engine: Engine, resolved: ResolvedProject, progress: WorkProgress) -> bool:
    """This checkout's index and the project's lessons. Named features stay."""
    caches = Cache.of_checkout(engine.home, resolved.root), Cache.of_project(engine.home, resolved.project.id)
    return sum(each.clear(progress) for each in caches) > 0


def named_features(engine: Engine, resolved: ResolvedProject) -> dict[str, list[str]]:
    with engine.store.reading() as connection:
        return dict(map(json.loads, project_settings.values(connection, resolved.project.id, _FEATURE)))


def name_feature(
    engine: Engine, resolved: ResolvedProject, name: str, paths: Sequence[str], progress: WorkProgress
) -> Feature:
    """Paths are from the checkout's root. A name that is in use gets these in place of its own."""
    name = one_line(mask_secrets(name[: 4 * limits.FEATURE_NAME_CHARS])).strip()
    if not 0 < len(name) <= limits.FEATURE_NAME_CHARS or not 0 < len(paths) <= limits.FEATURE_PATHS:
        raise InvalidError(
            f"A feature has a name of up to {limits.FEATURE_NAME_CHARS} characters, "
            f"and 1 to {limits.FEATURE_PATHS} paths.",
            "Name a folder, or quote a glob so that the shell leaves it whole.",
        )
    patterns = list(dict.fromkeys(map(checked_path, paths)))
    _replace(engine, resolved, name, json.dumps([name, patterns]))
    return next(each for each in index_code(engine, resolved, progress)[1] if each.name == name)


def drop_feature(engine: Engine, resolved: ResolvedProject, name: str, progress: WorkProgress) -> None:
    if not _replace(engine, resolved, name.strip(), None):
        raise NotFoundError(
            f"You have named no feature “{shorten(one_line(name), 80)}”.",
            "`wherewasi code features` lists them.",
        )
    if Cache.of_checkout(engine.home, resolved.root).path.exists():
        index_code(engine, resolved, progress)  # or briefings would go on naming it


def checked_path(given: str) -> str:
    path = PurePosixPath(given)
    is_inside = given.strip() and not path.is_absolute() and ".." not in path.parts
    if not is_inside or len(given) > limits.LABEL_CHARS or mask_secrets(given) != given:
        raise InvalidError(
            f"“{shorten(one_line(mask_secrets(given)), 80)}” is not a path in this repository.",
            "Give a file, a folder or a glob inside it, such as src/billing or '*.sql'.",
        )
    return str(path)


def _replace(engine: Engine, resolved: ResolvedProject, name: str, value: str | None) -> bool:
    """They are kept in the journal's file, since no cache could make them again."""
    project_id = resolved.project.id
    with engine.store.writing() as connection:
        old = [
            it
            for it in project_settings.values(connection, project_id, _FEATURE)
            if json.loads(it)[0] == name
        ]
        for each in old:
            project_settings.mark(connection, project_id, _FEATURE, each, False)
        if value:
            project_settings.mark(connection, project_id, _FEATURE, value, True)
    return bool(old)

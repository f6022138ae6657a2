"""Moving in from br8n. All of it is read before anything is written, so a damaged file imports nothing."""

from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.model.errors import InvalidError
from wherewasi.model.places import Branch
from wherewasi.projects import reported_names
from wherewasi.projects.from_name import ResolvedProject, resolve_id
from wherewasi.store import projects
from wherewasi.transfer.br8n.database import read_database
from wherewasi.transfer.br8n.save import file_items
from wherewasi.transfer.br8n.stage import Stage, new_stage
from wherewasi.transfer.br8n.vault import is_vault, read_vault
from wherewasi.transfer.database_copy import private_copy
from wherewasi.transfer.import_result import Imported, Unplaced
from wherewasi.transfer.json_lines import Progress, Source, open_source

_DATABASE, _VAULT = "brain.db", "vault"


def import_database(engine: Engine, source: Source, copy: Path, progress: Progress) -> Imported:
    with new_stage() as stage:
        _stage_database(engine, stage, source, copy, progress)
        return _file(engine, stage, progress)


def import_folder(engine: Engine, folder: Path, progress: Progress) -> Imported:
    """A vault, or br8n's own folder, which holds the database and perhaps a vault."""
    vault = next(filter(is_vault, (folder, folder / _VAULT)), None)
    has_database = _is_database(folder / _DATABASE)
    if not vault and not has_database:
        raise InvalidError(
            f"{folder} is a folder, but holds neither br8n's {_DATABASE} nor its vault.",
            "Name ~/.br8n, a vault whose files have a `br8n_id`, an export, or a file of JSON Lines.",
        )
    with new_stage() as stage:
        if has_database:
            with open_source(folder / _DATABASE) as source, private_copy(source) as copy:
                _stage_database(engine, stage, source, copy, progress)
        if vault:
            stage.take(read_vault(vault, progress), engine.now())
        return _file(engine, stage, progress)


def _is_database(file: Path) -> bool:
    """One that may not be looked at is tried, for the error to name the cause."""
    try:
        return file.is_file()
    except OSError:
        return True


def _stage_database(engine: Engine, stage: Stage, source: Source, copy: Path, progress: Progress) -> None:
    with closing(read_database(source, copy, progress)) as rows:
        stage.take(rows, engine.now())


def _file(engine: Engine, stage: Stage, progress: Progress) -> Imported:
    places = _Places(engine)
    # Also where every entry is here already: a vault that came first could not say where its projects are.
    for name, folder in stage.folders.pairs():
        places.target(name, folder)
    count = file_items(engine.store, stage, places.place, engine.now(), progress)
    return Imported(
        count,
        skipped=stage.count - count,
        unreadable=stage.unreadable,
        problems=tuple(stage.problems),
        unplaced=places.unplaced(),
    )


@dataclass
class _Places:
    """Asks git once for each project and branch, and never inside a transaction."""

    engine: Engine
    _targets: dict[tuple[str, str | None], ResolvedProject] = field(default_factory=dict)
    _branches: dict[tuple[str, str | None, str], tuple[str, Branch]] = field(default_factory=dict)

    def target(self, name: str, folder: str | None) -> ResolvedProject:
        if (name, folder) not in self._targets:
            self._targets[name, folder] = reported_names.project_regardless(self.engine, name, folder)
        return self._targets[name, folder]

    def place(self, name: str, folder: str | None, branch_name: str) -> tuple[str, Branch]:
        if (key := (name, folder, branch_name)) not in self._branches:
            project, branch = reported_names.branch_in_git(
                self.engine, self.target(name, folder), branch_name
            )
            with self.engine.store.writing() as connection:
                project_id = projects.follow(connection, project.id)
                branch = branch or reported_names.branch_named(
                    connection, project_id, branch_name, self.engine.now()
                )
            self._branches[key] = project_id, branch
        return self._branches[key]

    def unplaced(self) -> tuple[Unplaced, ...]:
        found: dict[str, Unplaced] = {}
        with self.engine.store.reading() as connection:
            for (_, folder), first in self._targets.items():
                target = resolve_id(connection, projects.follow(connection, first.project.id))
                if target.folder is None:
                    found.setdefault(
                        target.project.id, Unplaced(target.project.id, target.project.name, folder)
                    )
        return tuple(found.values())

"""Which project a search or a memory is for, and filters that could never match."""

import difflib
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.model.entry_fields import KINDS
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.given_times import read_time
from wherewasi.model.ids import short_id
from wherewasi.model.places import Place, Project
from wherewasi.model.search_results import TEAM_KINDS, Filters
from wherewasi.model.text import one_line, well_formed
from wherewasi.projects.from_folder import locate
from wherewasi.projects.from_name import resolve_name
from wherewasi.projects.project_identity import identify_checkout
from wherewasi.store import place_names, projects


def project_at(engine: Engine, folder: Path, instead: str) -> Project:
    """Return the project around a folder. `instead` is what the user can do outside a repository."""
    with _suggesting(instead):
        return identify_checkout(engine.store, Repository.at(folder), engine.now()).project


def place_at(engine: Engine, folder: Path, instead: str) -> Place:
    with _suggesting(instead):
        return locate(engine, folder).place


def project_named(engine: Engine, wanted: str) -> Project:
    if "/" in wanted or Path(wanted).is_absolute():
        return resolve_name(engine, wanted).project
    with engine.store.reading() as connection:
        every = projects.every(connection)
    found = [
        each for each in every if wanted.casefold() in (each.name.casefold(), each.id, short_id(each.id))
    ]
    if len(found) > 1:
        ids = ", ".join(short_id(each.id) for each in found)
        raise InvalidError(
            f"More than one project is named “{wanted}”.", f"Give one's id ({ids}), or use -C PATH."
        )
    if not found:
        close = difflib.get_close_matches(wanted, [each.name for each in every], n=1)
        hint = f"Did you mean “{close[0]}”?" if close else "`wherewasi projects` lists them."
        raise NotFoundError(f"There is no project named “{wanted}”.", hint)
    return found[0]


def read_filters(
    engine: Engine,
    project_id: str | None,
    branch: str | None = None,
    kinds: Iterable[str] = (),
    tags: Iterable[str] = (),
    since: str | None = None,
    as_of: str | None = None,
) -> Filters:
    """Check a search's filters, as the command line, MCP and HTTP all take them.

    An empty one is not given.
    """
    return Filters(
        project_id,
        one_line(branch or "").strip() or None,
        _checked_kinds(engine, kinds),
        tuple(tags),
        read_time("The “since” time", since or None, engine.now()),
        read_time("The “as of” time", as_of or None, engine.now(), end=True),
    )


def _checked_kinds(engine: Engine, given: Iterable[str]) -> tuple[str, ...]:
    """Refuse a misspelt kind, which would otherwise look like an empty journal."""
    kinds = tuple(well_formed(kind).strip().lower() for kind in given)
    if unusual := set(kinds) - {*KINDS, *TEAM_KINDS}:
        with engine.store.reading() as connection:
            known = {*KINDS, *TEAM_KINDS, *place_names.kinds(connection)}
        if unknown := sorted(unusual - known):
            raise InvalidError(
                f"“{unknown[0]}” is not a kind of entry.", f"Use one of: {', '.join(sorted(known))}."
            )
    return kinds


@contextmanager
def _suggesting(instead: str) -> Iterator[None]:
    try:
        yield
    except NotFoundError as error:
        raise NotFoundError(error.message, f"{error.hint} {instead}".strip()) from error

"""Finding the branch that `back NAME` means: by its name, by a part of it, or as the one before."""

from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.git.default_branch import branch_names
from wherewasi.git.head import read_head
from wherewasi.git.repository import Repository, enclosing_root
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.text import one_line, shorten
from wherewasi.projects.from_folder import locate, no_such_branch
from wherewasi.store import repositories, visits
from wherewasi.threads.read_clones import list_threads

PREVIOUS = "-"
_NAMED_IN_AN_ERROR = 8
_VISITS_CONSIDERED = 20


class Wanted(Struct, frozen=True):
    folder: Path
    branch: str | None
    is_elsewhere: bool = False
    """Whether it is in another repository than the one that the command was run in."""


def find_branch(engine: Engine, folder: Path, typed: str) -> Wanted:
    """Look first in the repository around `folder`, if any, and then among every project's threads."""
    repository = Repository.at(folder) if enclosing_root(folder) else None
    if typed == PREVIOUS:
        return _previous(engine, folder, repository)
    names = branch_names(repository) if repository else []
    if typed in names:
        return Wanted(folder, typed)
    threads = [it for it in list_threads(engine, in_depth=False)["threads"] if it.place.checkout.id]
    project_id = locate(engine, folder).place.checkout.project.id if repository else None
    own = {
        it.branch: Wanted(folder, it.branch) for it in threads if it.branch and it.project.id == project_id
    }
    others = {
        f"{it.project.name}:{it.place.branch.label}": Wanted(
            it.place.checkout.path, it.branch, is_elsewhere=True
        )
        for it in threads
        if it.project.id != project_id
    }
    project, _, part = typed.casefold().rpartition(":")
    if project:
        every = others | {f"{repository.name}:{it}": Wanted(folder, it) for it in names if repository}
        in_project = {
            label: it for label, it in every.items() if project in label.casefold().partition(":")[0]
        }
        groups = [_named(in_project, part), _containing(in_project, part)]
    else:
        # The many branches that are not threads come after those that are.
        here = {name: Wanted(folder, name) for name in names}
        groups = [
            _named(others, part),
            _containing(own, part),
            _containing(others, part),
            _containing(here, part),
        ]
        groups.append({label: it for label, it in others.items() if part in label.casefold()})
    if found := next(filter(None, groups), None):
        return _only(typed, found)
    if repository:
        with suppress(NotFoundError):  # a deleted branch, of which the way back has more to say
            return Wanted(folder, locate(engine, folder, typed).place.branch.name)
        raise no_such_branch(typed, names)
    raise NotFoundError(f"No thread is named “{_shown(typed)}”.", "`wherewasi threads` lists them.")


def _named(choices: dict[str, Wanted], name: str) -> dict[str, Wanted]:
    return {label: it for label, it in choices.items() if name == (it.branch or "").casefold()}


def _containing(choices: dict[str, Wanted], part: str) -> dict[str, Wanted]:
    return {label: it for label, it in choices.items() if part in (it.branch or "").casefold()}


def _only(typed: str, found: dict[str, Wanted]) -> Wanted:
    if len(found) > 1:
        labels = ", ".join(list(found)[:_NAMED_IN_AN_ERROR]) + (
            ", …" if len(found) > _NAMED_IN_AN_ERROR else ""
        )
        raise InvalidError(
            f"“{_shown(typed)}” is part of {len(found):,} names: {labels}.", "Type more of one."
        )
    return next(iter(found.values()))


def _previous(engine: Engine, folder: Path, repository: Repository | None) -> Wanted:
    """Return the branch that `git switch -` would go to, or with none, the last one that the user was on."""
    before = repository.git.probe("rev-parse", "--symbolic-full-name", "@{-1}") if repository else None
    here = (repository.root, read_head(repository).branch) if repository else None
    if before and here and before.startswith("refs/heads/") and before != f"refs/heads/{here[1]}":
        return Wanted(folder, before.removeprefix("refs/heads/"))
    with engine.store.reading() as connection:
        for checkout_id, branch, _ in visits.latest(connection, _VISITS_CONSIDERED):
            checkout = repositories.checkout_with_id(connection, checkout_id)
            if checkout is None or (checkout.path, branch.name) == here:
                continue
            # The user named no other checkout, so none may be switched.
            if (here and checkout.path == here[0]) or _has_checked_out(checkout.path, branch.name):
                return Wanted(checkout.path, branch.name, is_elsewhere=True)
    raise NotFoundError("There is no branch before this one.", "Name one; `wherewasi threads` lists them.")


def _has_checked_out(folder: Path, branch: str | None) -> bool:
    return enclosing_root(folder) == folder and read_head(Repository.at(folder)).branch == branch


def _shown(typed: str) -> str:
    return shorten(one_line(typed), 100)

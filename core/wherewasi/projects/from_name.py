"""The project that a client means by a path, an `owner/repo` or a name."""

import os
from pathlib import Path

from msgspec.structs import replace
from sqlalchemy import Connection

from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.model.errors import InvalidError, NotFoundError
from wherewasi.model.ids import SHORT_COMMIT, short_id
from wherewasi.model.places import Branch, Checkout, Place, Project
from wherewasi.model.text import one_line, shorten
from wherewasi.model.values import ComparedInPart
from wherewasi.projects.from_folder import CheckoutContext, locate, locate_in, no_such_branch
from wherewasi.projects.project_identity import identify_checkout
from wherewasi.store import activity, branches, projects, reported_names, repositories, snapshots, visits

_BY_PATH = "Pass the repository's absolute path."


class ResolvedProject(ComparedInPart, frozen=True):
    """A project that a client named, with its checkout on this machine."""

    project: Project
    folder: Path | None
    """The root of its checkout. None for a project that has none on this machine."""
    is_exact: bool = False
    """The client named this very checkout, and not only its project."""
    repository: Repository | None = None
    """The one in `folder`, if git has just been asked about it."""

    not_compared = ("repository",)

    @property
    def root(self) -> Path:
        if self.folder is None:
            raise NotFoundError(f"{self.project.name} has no known checkout on this machine.", _BY_PATH)
        return self.folder


def resolve_folder(engine: Engine, folder: Path) -> ResolvedProject:
    """Return the project of the checkout around a folder."""
    repository = Repository.at(folder)
    checkout = identify_checkout(engine.store, repository, engine.now())
    return ResolvedProject(checkout.project, checkout.path, is_exact=True, repository=repository)


def resolve_name(engine: Engine, wanted: str) -> ResolvedProject:
    """Find a project by its path, `owner/repo`, name or id.

    A name leads to the checkout that was used last. A relative path is a name: nothing is guessed.
    """
    shown = shorten(one_line(wanted), 200)
    if (path := Path(os.path.expanduser(wanted))).is_absolute():  # noqa: PTH111 - pathlib's can raise
        if not os.path.isdir(path):  # noqa: PTH112 - likewise
            raise NotFoundError(f"{shown} is not a folder.", _BY_PATH)
        try:
            return resolve_folder(engine, path)
        except NotFoundError as error:
            raise NotFoundError(error.message, _BY_PATH) from error
    name = wanted.casefold().removesuffix(".git")
    with engine.store.reading() as connection:
        found = [
            project
            for project in projects.every(connection)
            if name in (project.name.casefold(), project.id, short_id(project.id))
            or any(
                f"/{it.casefold()}".endswith(f"/{name}") for it in projects.origins(connection, project.id)
            )
        ]
        if not found:
            raise NotFoundError(
                f"No project is known as “{shown}”.", f"{_BY_PATH} `projects` lists the known."
            )
        return _only(connection, [each.id for each in found], shown)


def resolve_reported_name(engine: Engine, wanted: str) -> ResolvedProject:
    """Find a project for a program that reports snapshots. The name that it gave one comes first."""
    with engine.store.reading() as connection:
        if found := {each.project_id for each in reported_names.every(connection) if each.name == wanted}:
            return _only(connection, sorted(found), shorten(wanted, 200))
    return resolve_name(engine, wanted)


def resolve_id(connection: Connection, project_id: str) -> ResolvedProject:
    """Return a project with the checkout that was used last."""
    clones = [it for it in repositories.every(connection) if it.project_id == project_id and it.common_dir]
    checkouts = [each for clone in clones for each in repositories.checkouts_of(connection, clone.id)]
    checkouts.sort(key=lambda each: -(visits.checkout_seen_at(connection, each.id) or 0))
    folder = next((each.path for each in checkouts if os.path.lexists(each.path / ".git")), None)
    return ResolvedProject(Project(project_id, projects.name_of(connection, project_id) or ""), folder)


def _only(connection: Connection, project_ids: list[str], shown: str) -> ResolvedProject:
    if len(project_ids) > 1:
        ids = ", ".join(map(short_id, project_ids))
        raise InvalidError(
            f"More than one project is named “{shown}”.", f"{_BY_PATH} Or give one's id: {ids}."
        )
    return resolve_id(connection, project_ids[0])


def find_place(
    engine: Engine, resolved: ResolvedProject, wanted: str | None
) -> tuple[Place, CheckoutContext | None]:
    """Find a branch by its name or id, in the checkout that last had it, and ask git about it if possible.

    With none named, it is the one that is checked out, or else the one with the newest snapshot.
    The id of a branch that was deleted and made again leads to the one that has its name now.
    """
    with engine.store.reading() as connection:
        stored = _stored_branch(connection, resolved, wanted)
        branch = with_label(connection, stored) if stored else None
        checkout_id = snapshots.newest_checkout_id(connection, branch.id) if branch else None
        checkout = repositories.checkout_with_id(connection, checkout_id)
        is_current = branch and (
            (wanted and branch.name == wanted)
            or (branch.name and branches.named(connection, resolved.project.id, branch.name) == branch)
        )
        names = [] if branch else [each.name for each in branches.current_in(connection, resolved.project.id)]
    is_there = checkout and not resolved.is_exact and os.path.lexists(checkout.path / ".git")
    folder = checkout.path if checkout and is_there else resolved.folder
    if folder and (is_current or not branch):
        repository = resolved.repository or Repository.at(folder)
        found = locate_in(engine, repository, branch.name if branch else wanted)
        return found.place, found
    if branch is None:
        raise no_such_branch(shorten(one_line(wanted or ""), 200), list(filter(None, names)))
    if folder and branch.name is None:
        # Git has no name to look detached work up by, so it can be asked only while HEAD is on it.
        found = locate_in(engine, resolved.repository or Repository.at(folder), None)
        if found.place.branch == branch:
            return found.place, found
    return Place(checkout, branch) if checkout else place_elsewhere(resolved.project, branch), None


def with_label(connection: Connection, branch: Branch) -> Branch:
    """Give detached work the commit of its newest snapshot to be known by."""
    commit = None if branch.name else snapshots.newest_text(connection, branch.id, "commit")
    return replace(branch, detached_at=commit[:SHORT_COMMIT]) if commit else branch


def place_elsewhere(project: Project, branch: Branch) -> Place:
    """Make a stand-in place, for reading the journal of a project that has no checkout here."""
    return Place(Checkout("", Path(), "", project), branch)


def _stored_branch(connection: Connection, resolved: ResolvedProject, wanted: str | None) -> Branch | None:
    if wanted is None:
        latest = () if resolved.folder else activity.newest(connection, 1, project_id=resolved.project.id)
        return next((each.branch for each in latest), None)
    project_id = resolved.project.id
    if named := branches.named(connection, project_id, wanted):
        return named
    branch = branches.with_id(connection, project_id, wanted)
    if branch and branch.name and branch not in branches.current_in(connection, project_id):
        return branches.named(connection, project_id, branch.name) or branch
    return branch


def place_of(engine: Engine, resolved: ResolvedProject) -> Place | None:
    return locate(engine, resolved.folder).place if resolved.folder else None

"""From a folder to the project, checkout and branch that it stands for."""

import difflib
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.engine import Engine
from wherewasi.git.default_branch import branch_names
from wherewasi.git.head import Head, read_head
from wherewasi.git.reflog import BranchReflog, read_branch_reflog
from wherewasi.git.repository import Repository
from wherewasi.git.worktrees import worktree_of
from wherewasi.model.errors import NotFoundError
from wherewasi.model.places import Place
from wherewasi.projects.branch_identity import identify_place
from wherewasi.projects.project_identity import identify_checkout
from wherewasi.store import branches


class CheckoutContext(Struct, frozen=True):
    """A checkout and one of its branches, as git and the journal know them."""

    repository: Repository
    place: Place
    reflog: BranchReflog | None
    head: Head | None
    """None for a branch that is not the one checked out."""


def locate(engine: Engine, folder: Path, branch: str | None = None) -> CheckoutContext:
    """Identify the checkout around `folder`, and the named branch or else the one checked out."""
    return locate_in(engine, Repository.at(folder), branch)


def locate_in(engine: Engine, repository: Repository, branch: str | None) -> CheckoutContext:
    """Do as `locate` does, in a repository that git has already been asked about."""
    checkout = identify_checkout(engine.store, repository, engine.now())
    head = read_head(repository)
    name = head.branch if branch is None else branch
    is_local = name == head.branch or repository.git.probe("show-ref", "--verify", f"refs/heads/{name}")
    if name is not None and not is_local:
        with engine.store.reading() as connection:
            remembered = branches.named(connection, checkout.project.id, name)
        if remembered:
            return CheckoutContext(repository, Place(checkout, remembered), BranchReflog(name), None)
        if name not in (names := branch_names(repository)):
            raise no_such_branch(name, names)
    reflog = read_branch_reflog(repository, name) if name else None
    place = identify_place(engine.store, repository, checkout, head, reflog, engine.now())
    return CheckoutContext(repository, place, reflog, head if name == head.branch else None)


def where_checked_out(found: CheckoutContext) -> CheckoutContext:
    """Look through the worktree that has the branch checked out, if another one does."""
    name = found.place.branch.name
    if found.head or not name or not (root := worktree_of(found.repository, name)):
        return found
    repository = Repository.at(root)
    return replace(found, repository=repository, head=read_head(repository))


def no_such_branch(name: str, names: list[str]) -> NotFoundError:
    close = difflib.get_close_matches(name, names, n=1)
    return NotFoundError(
        f"There is no branch named “{name}”.",
        f"Did you mean “{close[0]}”?" if close else "`git branch --all` lists the branches.",
    )

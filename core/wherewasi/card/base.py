"""Showing and correcting a branch's base."""

from pathlib import Path

from msgspec import Struct

from wherewasi.capture.branch_state import branch_commit
from wherewasi.capture.followed_tips import FollowedTips, read_tips
from wherewasi.engine import Engine
from wherewasi.git.branch_refs import LOCAL, is_long_lived
from wherewasi.git.last_fetch import HEAD
from wherewasi.model.errors import InvalidError
from wherewasi.projects.from_folder import CheckoutContext, locate, no_such_branch
from wherewasi.store import project_settings
from wherewasi.store.project_settings import CHOSEN_BASE, PROPOSED_BASE


class BranchBase(Struct, frozen=True):
    branch: str | None
    base: str | None
    source: str | None
    """`chosen`, `pull_request`, `fork` or `default`."""
    candidates: tuple[str, ...]
    """The other branches, the long-lived ones first."""


def read_base(engine: Engine, folder: Path, branch: str | None) -> BranchBase:
    return _describe(engine, locate(engine, folder, branch))


def choose_base(engine: Engine, folder: Path, branch: str | None, typed: str | None) -> BranchBase:
    """Set a branch's base. With None it is worked out again."""
    found = locate(engine, folder, branch)
    name = None if typed is None else _branch_named(_tips(engine, found), typed)
    with engine.store.writing() as connection:
        project_settings.set_for_branch(connection, found.place, CHOSEN_BASE, name)
    return _describe(engine, found)


def _branch_named(tips: FollowedTips, typed: str) -> str:
    """Return the branch's name, or its full ref if a remote was named with it."""
    refs, repository = tips.refs, tips.refs.repository
    if typed.startswith("-") or repository.git.probe("check-ref-format", LOCAL + typed) is None:
        raise InvalidError(f"“{typed}” cannot be a branch's name.", "`git branch --all` lists the branches.")
    if refs.named(name := typed.removeprefix(LOCAL), tips.remotes) and name != HEAD:
        return name
    reference = "refs/remotes/" + typed.removeprefix("refs/remotes/")
    remote = refs.remote_of(reference)
    # A bare or single-branch clone has not fetched every branch, and explore will ask for this one.
    may_be_unfetched = not repository.mirrored_remotes.issuperset([remote] if remote else tips.remotes)
    if refs.branch_of(reference) and (reference in refs.tips or may_be_unfetched):
        return reference
    if may_be_unfetched and not remote and name != HEAD:
        return name
    raise no_such_branch(typed, list(_candidates(tips)))


def _describe(engine: Engine, found: CheckoutContext) -> BranchBase:
    tips = _tips(engine, found)
    with engine.store.reading() as connection:
        chosen, proposed = (
            project_settings.of_branch(connection, found.place, it) for it in (CHOSEN_BASE, PROPOSED_BASE)
        )
    if tips.base is None:
        source = None
    elif chosen or proposed:
        source = "chosen" if chosen else "pull_request"
    else:
        source = "default" if tips.base.name == tips.default else "fork"
    return BranchBase(tips.branch, tips.base.name if tips.base else None, source, _candidates(tips))


def _candidates(tips: FollowedTips) -> tuple[str, ...]:
    names = tips.refs.names(tips.remotes) - {tips.branch}
    return tuple(sorted(names, key=lambda name: (name != tips.default, not is_long_lived(name), name)))


def _tips(engine: Engine, found: CheckoutContext) -> FollowedTips:
    return read_tips(engine.store, found.repository, found.place, found.reflog, branch_commit(found))

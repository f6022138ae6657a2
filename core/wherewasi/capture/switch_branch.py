"""Switching branch on the user's behalf, with a snapshot of the one being left."""

from pathlib import Path

from wherewasi.capture.read_editor import add_editor_and_shell
from wherewasi.capture.save import Captured, CaptureRequest, save_snapshot
from wherewasi.capture.take_snapshot import read_state_for_note
from wherewasi.engine import Engine
from wherewasi.git.default_branch import branch_names
from wherewasi.git.head import read_head
from wherewasi.git.repository import Repository
from wherewasi.git.submodule_clashes import overwritten_in_submodules
from wherewasi.git.worktree_state import read_worktree_state
from wherewasi.model.errors import InvalidError
from wherewasi.model.snapshots import BRANCH, CHECKOUT
from wherewasi.model.text import shorten
from wherewasi.projects.from_folder import locate, no_such_branch
from wherewasi.store import visits

PREVIOUS = "-"


def prepare_switch(engine: Engine, folder: Path, branch: str, create: bool) -> Captured:
    """Refuse a name that cannot work before any question is asked, then save the branch being left."""
    found = locate(engine, folder)
    repository = found.repository
    if create:
        if branch.startswith("-") or repository.git.probe("check-ref-format", f"refs/heads/{branch}") is None:
            raise InvalidError(f"“{branch}” cannot be a branch's name.", "See `git help check-ref-format`.")
    elif branch != PREVIOUS and branch not in (names := branch_names(repository)):
        raise no_such_branch(branch, names)
    worktree = add_editor_and_shell(engine, repository, found.place.checkout, read_state_for_note(repository))
    left = save_snapshot(
        engine.store, repository, found.place.checkout, worktree, CaptureRequest(BRANCH), engine.now()
    )
    with engine.store.writing() as connection:
        # The user is being asked here, so the tray need not ask again.
        visits.record(connection, left.place, baseline=worktree.fingerprint)
    return left


def switch(engine: Engine, left: Captured, branch: str, create: bool) -> str:
    """Run `git switch`, and return what git and its hooks said."""
    repository = Repository.at(left.place.checkout.path)
    before = read_head(repository)
    if not create and (files := overwritten_in_submodules(repository, branch)):
        names = shorten(", ".join(file.relative_to(repository.root).as_posix() for file in files), 500)
        raise InvalidError(
            f"Switching to “{branch}” would overwrite these files in submodules: {names}.",
            "Your snapshot and any note are saved. Move the files away, then switch again.",
        )
    # By default git would overwrite an ignored file, such as `.env`, that the other branch tracks.
    options = ["--no-overwrite-ignore", "--create"] if create else ["--no-overwrite-ignore"]
    # No time-out: a checkout that is killed half-way leaves a broken worktree.
    result = repository.git.run_with_hooks("switch", *options, branch)
    said = result.output.strip()
    # git also fails when it has switched and the post-checkout hook then fails.
    if result.status and read_head(repository) == before:
        raise InvalidError(
            f"git did not switch to “{branch}”:\n{said}",
            "Your snapshot and any note are saved. Follow git's advice, then switch again.",
        )
    if create:
        worktree = add_editor_and_shell(
            engine, repository, left.place.checkout, read_worktree_state(repository)
        )
        save_snapshot(
            engine.store, repository, left.place.checkout, worktree, CaptureRequest(CHECKOUT), engine.now()
        )
    return said

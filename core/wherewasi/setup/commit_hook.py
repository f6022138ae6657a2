"""The optional post-commit hook, for people who do not run the tray."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import chain
from pathlib import Path

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.git.repository import Repository
from wherewasi.model.errors import InvalidError, NotFoundError, UnavailableError, WherewasiError
from wherewasi.projects.watch import watch
from wherewasi.setup import commit_hook_file
from wherewasi.store import repositories
from wherewasi.system.home import HOME_VARIABLE
from wherewasi.system.own_processes import module_command


class HookChange(Struct, frozen=True):
    file: Path
    changed: bool
    in_worktree: bool
    """Whether `git status` will show it."""


def install(engine: Engine, folder: Path) -> HookChange:
    """Also starts watching the repository: `unwatch` silences the hook too."""
    repository = Repository.at(folder)
    hook = commit_hook_file.hook_file(repository)
    launcher = commit_hook_file.launcher_file(repository.common_dir)
    with _explained():
        changed = not (commit_hook_file.has_block(hook) and launcher.exists())
        commit_hook_file.add_block(hook)
        commit_hook_file.write_script(launcher, _launcher_text(engine))
    watch(engine, repository.root)
    return _describe(repository, hook, changed)


def uninstall(engine: Engine, folder: Path) -> HookChange:
    repository = Repository.at(folder)
    hook = commit_hook_file.hook_file(repository)
    launcher = commit_hook_file.launcher_file(repository.common_dir)
    with _explained():
        changed = commit_hook_file.has_block(hook) or launcher.exists()
        launcher.unlink(missing_ok=True)
        if not _used_elsewhere(engine, hook):
            commit_hook_file.remove_block(hook)
    return _describe(repository, hook, changed)


def hooked_clones(engine: Engine) -> dict[Path, list[Path]]:
    """The git folders that hold our launcher, each with its checkouts."""
    with engine.store.reading() as connection:
        return {
            Path(clone.common_dir): [each.path for each in repositories.checkouts_of(connection, clone.id)]
            for clone in repositories.every(connection)
            if clone.common_dir and os.path.lexists(commit_hook_file.launcher_file(Path(clone.common_dir)))
        }


def clear_clone(common_dir: Path, checkouts: list[Path]) -> None:
    """Even from a hook that others share. The launcher goes last, so that a failure is found again."""
    with _explained():
        # The usual place too, since core.hooksPath may have been set after the hook was added.
        commit_hook_file.remove_block(common_dir / "hooks" / "post-commit")
        for checkout in checkouts:
            with suppress(NotFoundError, InvalidError):  # it is gone, or its hooks are turned off
                if (repository := Repository.at(checkout)).common_dir == common_dir:
                    commit_hook_file.remove_block(commit_hook_file.hook_file(repository))
        commit_hook_file.launcher_file(common_dir).unlink(missing_ok=True)


def _launcher_text(engine: Engine) -> str:
    # With `/` throughout, since Git for Windows' sh takes a word without one for a name to look up.
    program, *arguments = module_command("wherewasi")
    command = shlex.join([Path(program).as_posix(), *arguments])
    home = shlex.quote(engine.home.data_dir.as_posix())
    lines = [
        "#!/bin/sh",
        # A rebase commits many times over, and none of those is the user's work.
        'here=$(git rev-parse --git-dir); [ -d "$here/rebase-merge" ] || [ -d "$here/rebase-apply" ] && exit',
        *(
            [f'[ -n "${HOME_VARIABLE}" ] || export {HOME_VARIABLE}={home}']
            if os.getenv(HOME_VARIABLE)
            else []
        ),
        f'exec {command} hooks post-commit -- "$1"',
    ]
    return "\n".join(lines) + "\n"


def _used_elsewhere(engine: Engine, hook: Path) -> bool:
    """With core.hooksPath, many repositories can share one hook."""
    for checkout in chain.from_iterable(hooked_clones(engine).values()):
        try:
            if commit_hook_file.hook_file(Repository.at(checkout)) == hook:
                return True
        except WherewasiError:
            continue
    return False


def _describe(repository: Repository, hook: Path, changed: bool) -> HookChange:
    in_worktree = hook.is_relative_to(repository.root) and not hook.is_relative_to(repository.common_dir)
    return HookChange(hook, changed, in_worktree)


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UnavailableError(
            f"Cannot change the hook at {error.filename}: {error.strerror}.",
            "Check that you may write there and that the disk has space.",
        ) from error

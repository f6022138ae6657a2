"""The optional post-commit hook, for people who do not run the tray."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from wherewasi.engine import Engine
from wherewasi.errors import UnavailableError, WherewasiError
from wherewasi.git import hooks
from wherewasi.git.repository import Repository
from wherewasi.home import HOME_VARIABLE
from wherewasi.operations.watching import watch
from wherewasi.store import repositories


@dataclass(frozen=True)
class HookChange:
    file: Path
    changed: bool
    in_worktree: bool
    """Whether `git status` will show it."""


def install(engine: Engine, folder: Path) -> HookChange:
    """Also starts watching the repository: `unwatch` silences the hook too."""
    repository = Repository.at(folder)
    hook, launcher = hooks.hook_file(repository), hooks.launcher_file(repository.common_dir)
    with _explained():
        changed = not (hooks.has_block(hook) and launcher.exists())
        hooks.add_block(hook)
        hooks.write_script(launcher, _launcher_text(engine))
    watch(engine, repository.root)
    return _describe(repository, hook, changed)


def uninstall(engine: Engine, folder: Path) -> HookChange:
    repository = Repository.at(folder)
    hook, launcher = hooks.hook_file(repository), hooks.launcher_file(repository.common_dir)
    with _explained():
        changed = hooks.has_block(hook) or launcher.exists()
        launcher.unlink(missing_ok=True)
        if not _used_elsewhere(engine, hook):
            hooks.remove_block(hook)
    return _describe(repository, hook, changed)


def _launcher_text(engine: Engine) -> str:
    home, python = shlex.quote(str(engine.home.data_dir)), shlex.quote(sys.executable)
    lines = [
        "#!/bin/sh",
        # A rebase commits many times over, and none of those is the user's work.
        'here=$(git rev-parse --git-dir); [ -d "$here/rebase-merge" ] || [ -d "$here/rebase-apply" ] && exit',
        *(
            [f'[ -n "${HOME_VARIABLE}" ] || export {HOME_VARIABLE}={home}']
            if os.getenv(HOME_VARIABLE)
            else []
        ),
        # Without -P, a module in the repository would be imported in place of ours.
        f'exec {python} -P -m wherewasi hooks post-commit -- "$1"',
    ]
    return "\n".join(lines) + "\n"


def _used_elsewhere(engine: Engine, hook: Path) -> bool:
    """With core.hooksPath, many repositories can share one hook."""
    with engine.store.reading() as connection:
        checkouts = [
            checkout
            for clone in repositories.every(connection)
            if clone.common_dir and hooks.launcher_file(Path(clone.common_dir)).exists()
            for checkout in repositories.checkouts_of(connection, clone.id)
        ]
    for checkout in checkouts:
        try:
            if hooks.hook_file(Repository.at(checkout.path)) == hook:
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

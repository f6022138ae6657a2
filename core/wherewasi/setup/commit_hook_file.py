"""Adding a post-commit hook beside whatever is there, and taking it out again.

The hook itself names no path of this machine, since it may be shared with a team or with other repositories.
It starts a launcher in the clone's git folder, and does nothing in a clone that has none.
"""

import os
import re
import sys
from contextlib import suppress
from pathlib import Path

from wherewasi.git.repository import Repository
from wherewasi.model.errors import InvalidError
from wherewasi.model.text import decode, encode
from wherewasi.system.atomic_write import write_atomically
from wherewasi.system.paths import as_on_disk

_LAUNCHER = "wherewasi-hook"
_HOOK = "post-commit"
_KEPT = "post-commit.before-wherewasi"
_NAMESAKE_FOLDER = "before-wherewasi"
# The branch is read before going into the background, since a `git switch` may follow at once.
_BLOCK = f"""\
# >>> wherewasi: snapshots the commit in the background. `wherewasi hooks uninstall` removes this.
( exec </dev/null >/dev/null 2>&1; branch=$(git symbolic-ref -q HEAD)
  sh "$(git rev-parse --git-common-dir)/{_LAUNCHER}" "$branch" & ) || :
# <<< wherewasi
"""
_ANY_BLOCK = re.compile(r"^# >>> wherewasi.*?^# <<< wherewasi.*?(?:\n|\Z)", re.M | re.S)
_OWN_HEADER = "#!/bin/sh\n# This file was made by wherewasi.\n"
_HANDOVER = 'kept="$(dirname "$0")/{}"; [ ! -x "$kept" ] || exec "$kept" "$@"\n'
_SHELL_HEADER = re.compile(r"#![^\n]*[/ ](?:ba|da|z|k)?sh(?: [^\n]*)?\n")


def launcher_file(common_dir: Path) -> Path:
    return common_dir / _LAUNCHER


def hook_file(repository: Repository) -> Path:
    found = repository.git.run_as_user("rev-parse", "--path-format=absolute", "--git-path", "hooks")
    if found.status:
        raise repository.git.failure("rev-parse", found)
    folder = as_on_disk(Path(found.output.removesuffix("\n")))
    if (folder.exists() and not folder.is_dir()) or _is_null_device(folder):
        raise InvalidError(
            f"Hooks are turned off here: core.hooksPath is {folder}.",
            "Run `git config --unset core.hooksPath` to allow them, or use the tray, which needs no hook.",
        )
    # husky rewrites its `_` folder on every install, and runs the user's hooks from the one above.
    return (folder.parent if folder.name == "_" and (folder / "h").is_file() else folder) / _HOOK


def has_block(hook: Path) -> bool:
    return hook.is_file() and bool(_ANY_BLOCK.search(decode(hook.read_bytes())))


def add_block(hook: Path) -> None:
    """At the top, since the rest of a hook may end in `exit` or `exec`."""
    if has_block(hook):
        return
    hook.parent.mkdir(parents=True, exist_ok=True)
    if not hook.exists() and not hook.is_symlink():
        write_script(hook, _OWN_HEADER + _BLOCK)
        return
    text = decode(hook.read_bytes()) if hook.exists() else ""
    header = _SHELL_HEADER.match(text)
    is_shell = header or not (text.startswith("#!") or "\0" in text)
    is_live = hook.exists() and (_is_executable(hook) or (hook.parent / "_/h").is_file())
    if is_shell and is_live and not hook.is_symlink():
        top = header.end() if header else 0
        write_script(hook, text[:top] + _BLOCK + text[top:], hook.stat().st_mode)
    else:
        _wrap(hook, goes_by_its_name=hook.is_symlink() or "basename" in text)


def remove_block(hook: Path) -> None:
    if not has_block(hook):
        return
    rest = _ANY_BLOCK.sub("", decode(hook.read_bytes()))
    kept = hook.with_name(_KEPT)
    wrappers = [_OWN_HEADER + _HANDOVER.format(name) for name in (_KEPT, f"{_NAMESAKE_FOLDER}/{_HOOK}")]
    if rest in wrappers and (kept.exists() or kept.is_symlink()):
        _remove_namesake(hook)
        kept.replace(hook)
    elif rest == _OWN_HEADER:
        hook.unlink()
    else:
        write_script(hook.resolve(), rest, hook.stat().st_mode)


def write_script(path: Path, text: str, mode: int = 0o755) -> None:
    """Write it whole or not at all: half a hook would break the user's own."""
    write_atomically(path, encode(text), mode=mode)


def _remove_namesake(hook: Path) -> None:
    """Remove the link that `_wrap` makes, and its folder unless that holds something else."""
    namesake = hook.with_name(_NAMESAKE_FOLDER) / _HOOK
    with suppress(OSError):
        if namesake.is_symlink():
            is_ours = namesake.readlink() == Path("..", _KEPT)
        else:
            is_ours = any(each.exists() and namesake.samefile(each) for each in (hook, hook.with_name(_KEPT)))
        if is_ours:
            namesake.unlink()
            namesake.parent.rmdir()


def _is_executable(hook: Path) -> bool:
    """Git for Windows runs a hook whatever its mode."""
    return sys.platform == "win32" or bool(hook.stat().st_mode & 0o100)


def _is_null_device(folder: Path) -> bool:
    """Windows has no /dev/null, so git takes that usual way of turning hooks off for a folder."""
    return sys.platform == "win32" and (folder.parts[1:] == ("dev", "null") or folder.name.lower() == "nul")


def _wrap(hook: Path, goes_by_its_name: bool) -> None:
    """For a hook that cannot take a line of shell: it moves aside, and ours hands over to it."""
    kept = hook.with_name(_KEPT)
    if kept.exists() or kept.is_symlink():
        raise InvalidError(
            f"{kept} is left from an earlier install, and {hook.name} has been replaced since.",
            f"Delete {kept.name} if you no longer need it, and install again.",
        )
    if goes_by_its_name:
        namesake = hook.with_name(_NAMESAKE_FOLDER) / _HOOK
        _remove_namesake(hook)
        if os.path.lexists(namesake):
            raise InvalidError(f"{namesake} is in the way.", "Move it away, and install again.")
        namesake.parent.mkdir(exist_ok=True)
        if sys.platform == "win32" and not hook.is_symlink():  # making a symbolic link takes a privilege
            namesake.hardlink_to(hook)
        else:
            namesake.symlink_to(Path("..", _KEPT))
    hook.rename(kept)
    try:
        target = f"{_NAMESAKE_FOLDER}/{_HOOK}" if goes_by_its_name else _KEPT
        write_script(hook, _OWN_HEADER + _BLOCK + _HANDOVER.format(target))
    except OSError:
        kept.rename(hook)
        raise

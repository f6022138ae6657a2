"""Running git through GitPython's command runner, with a time-out and a cap on output."""

import os
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from msgspec import Struct
from msgspec.structs import replace

from wherewasi.model import limits
from wherewasi.model.errors import NotFoundError, UnavailableError
from wherewasi.model.text import decode, encode, one_line, shorten
from wherewasi.model.values import ComparedInPart
from wherewasi.system.children import UNSEEN, end_session
from wherewasi.system.environment import set_own
from wherewasi.system.pipes import collect

# Hooks export these, and they would point git at another repository or a temporary index. GitPython can add
# to a child's environment but not remove from it, so they leave ours.
_INHERITED = (
    "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR GIT_OBJECT_DIRECTORY GIT_PREFIX GIT_NAMESPACE "
    "GIT_DIFF_OPTS GIT_EXTERNAL_DIFF GIT_CONFIG_PARAMETERS GIT_GLOB_PATHSPECS GIT_ICASE_PATHSPECS"
).split()
_READ_ONLY_ENVIRONMENT = {
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_LITERAL_PATHSPECS": "1",
    "GIT_TERMINAL_PROMPT": "0",
    # A partial clone would otherwise fetch what it lacks.
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",
}
_READ_ONLY_CONFIG = {
    # git takes a larger file for binary, and so streams it or passes over it.
    "core.bigFileThreshold": str(limits.COMPARED_FILE_BYTES),
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "core.safecrlf": "false",
    "diff.suppressBlankEmpty": "false",
    "i18n.logOutputEncoding": "UTF-8",
    "log.showSignature": "false",
    **({"core.longpaths": "true"} if sys.platform == "win32" else {}),
}
OUT_OF_MEMORY = "out_of_memory"
# /usr/bin/git says these on a new Mac, and after an upgrade of macOS or Xcode.
_NO_DEVELOPER_TOOLS = ("xcrun: error", "xcode-select: ", "You have not agreed to the Xcode")
_KEPT_HOOK_BYTES = 64 * limits.KIB
# For commits that only we see, or where the user has given git no name.
STAND_IN_IDENTITY = {
    f"GIT_{role}_{part}": "wherewasi" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
}


class GitError(UnavailableError):
    """git ran and failed."""


class GitResult(Struct, frozen=True):
    status: int
    output: str
    errors: str
    cut: bool = False


class Git(ComparedInPart, frozen=True):
    """This runs git in one folder."""

    folder: Path
    config: Mapping[str, str] = {}
    """Settings that override the repository's, beside the read-only ones."""
    environment: Mapping[str, str] = {}
    stdin: IO[bytes] | None = None

    not_compared = ("stdin",)

    def read(self, *arguments: str, most_bytes: int | None = None) -> str:
        """Return a command's output, or raise if it fails."""
        result = self.run(*arguments, most_bytes=most_bytes)
        if result.status and not result.cut:
            raise self.failure(arguments[0], result)
        return result.output

    def read_given(self, text: str, *arguments: str, most_bytes: int | None = None) -> str:
        """Run a command with `text` on its standard input."""
        with tempfile.TemporaryFile() as file:
            file.write(encode(text))
            file.seek(0)
            return replace(self, stdin=file).read(*arguments, most_bytes=most_bytes)

    def probe(self, *arguments: str) -> str | None:
        """Return a command's output, or None if it fails, for a question that may have no answer."""
        result = self.run(*arguments)
        return None if result.status else result.output.removesuffix("\n")

    def run(self, *arguments: str, most_bytes: int | None = None, seconds: float | None = None) -> GitResult:
        """Run a command that only looks: with no locks, hooks or network."""
        handle = self._start(arguments, self._read_only_environment())
        return self._finish(handle, arguments[0], most_bytes, seconds or limits.GIT_SECONDS)

    def run_together(self, *commands: tuple[str, ...]) -> list[GitResult]:
        """Run several such commands at once. For a short one, starting git is most of the time."""
        environment = self._read_only_environment()
        started = [(self._start(arguments, environment), arguments[0]) for arguments in commands]
        return [self._finish(handle, name, None, limits.GIT_SECONDS) for handle, name in started]

    def run_as_user(self, *arguments: str) -> GitResult:
        """Run a command with the user's settings as they are.

        It is only for what the user asked to be done.
        """
        return self._finish(self._start(arguments, {}), arguments[0], None, limits.GIT_SECONDS)

    def run_with_hooks(self, *arguments: str) -> GitResult:
        """Run a command as the user, with no time-out, and with all that it says in `output`.

        GitPython insists on a pipe, and a job that a hook leaves running would die of writing to it later.
        """
        command = self._command(arguments)
        with tempfile.TemporaryFile("a+b") as said:
            status = subprocess.call(command, stdin=subprocess.DEVNULL, stdout=said, stderr=said, **UNSEEN)
            said.seek(max(said.seek(0, os.SEEK_END) - _KEPT_HOOK_BYTES, 0))
            return GitResult(status, decode(said.read(_KEPT_HOOK_BYTES)), "")

    def run_remote(self, *arguments: str, seconds: float, stop: threading.Event) -> GitResult:
        """Run a command with no terminal, on which ssh would ask, and in a group that can be ended as one."""
        process = (
            handle := self._start(arguments, {**_config_environment(self.config), **self.environment}, True)
        ).proc
        deadline = time.monotonic() + seconds
        try:
            while not stop.is_set() and time.monotonic() < deadline:
                with suppress(subprocess.TimeoutExpired):
                    output, errors = process.communicate(timeout=0.1)
                    return GitResult(process.returncode, decode(output), decode(errors))
        finally:
            if process.poll() is None:
                end_session(process)
            del handle
        return GitResult(1, "", "" if stop.is_set() else f"no answer in {seconds:g} seconds")

    def failure(self, command: str, result: GitResult) -> GitError:
        cause = (
            shorten(one_line(result.errors.strip()), 400).removeprefix("fatal: ") or f"status {result.status}"
        )
        if cause.startswith(_NO_DEVELOPER_TOOLS):
            return GitError(
                f"Apple's git does not run: {cause}", "Run `xcode-select --install`, or open Xcode."
            )
        error = GitError(
            f"`git {command}` failed in {self.folder}: {cause}", "Run `git status` there to see more."
        )
        # The system ends a process with a signal when a control group's memory runs out.
        is_out_of_memory = result.status < 0 or "memory" in result.errors.lower()
        return error.because(OUT_OF_MEMORY) if is_out_of_memory else error

    def _read_only_environment(self) -> dict[str, str]:
        config = _config_environment({**_READ_ONLY_CONFIG, **self.config})
        return {**_READ_ONLY_ENVIRONMENT, **config, **self.environment}

    def _finish(self, handle: Any, name: str, most_bytes: int | None, seconds: float) -> GitResult:
        try:
            output, errors = collect(handle.proc, most_bytes, seconds)
        except subprocess.TimeoutExpired:
            raise UnavailableError(
                f"`git {name}` took over {seconds:g} seconds in {self.folder} and was stopped.",
                "Check that the disk answers, and add large generated folders to .gitignore.",
            ) from None
        cut = most_bytes is not None and len(output) > most_bytes
        return GitResult(handle.proc.returncode, decode(output[:most_bytes]), decode(errors), cut)

    def _start(self, arguments: tuple[str, ...], environment: dict[str, str], detached: bool = False) -> Any:
        command, gitpython = self._command(arguments), import_gitpython()
        try:
            return gitpython.Git().execute(
                command, istream=self.stdin, as_process=True, env=environment, start_new_session=detached
            )
        except gitpython.GitCommandNotFound as error:
            raise UnavailableError("git is not on the PATH.", "Install git 2.31 or newer.") from error

    def _command(self, arguments: tuple[str, ...]) -> list[str]:
        # GitPython would silently run in our own folder if it cannot enter this one.
        if not self.folder.is_dir() or not os.access(self.folder, os.X_OK):
            raise NotFoundError(
                f"{self.folder} is gone or cannot be entered.",
                "If it moved, run `wherewasi watch` in its new place: the history follows.",
            )
        for name in _INHERITED:
            os.environ.pop(name, None)
        # The folder goes by -C, since GitPython expands `~` and `$NAME` in a working directory.
        return ["git", "-C", str(self.folder), *arguments]


def import_gitpython() -> Any:
    """Import GitPython late, since it takes 70 ms, and quietly, since it would fail where git is missing."""
    os.environ.setdefault("GIT_PYTHON_REFRESH", "quiet")
    if sys.platform == "win32":
        # It keeps a repository's own git.exe from being run. GitPython sets and unsets it around each start,
        # which threads would undo for each other. It also starts git without a console window.
        set_own("NoDefaultCurrentDirectoryInExePath", "1")
    import git

    return git


def _config_environment(config: Mapping[str, str]) -> dict[str, str]:
    """Pass settings by variables, which unlike `-c` take keys with `=`. The user's own keep their numbers."""
    inherited = os.environ.get("GIT_CONFIG_COUNT", "")
    first = int(inherited) if inherited.isdecimal() else 0
    environment = {"GIT_CONFIG_COUNT": str(first + len(config))}
    for number, (key, value) in enumerate(config.items(), first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment

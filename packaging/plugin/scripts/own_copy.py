"""Runs the plugin's own copy of wherewasi, and has it built in the background when it is missing or old."""

import os
import subprocess
import sys
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NoReturn

import environments
import source
from stand_in import StandIn

_NO_SOURCE = (
    "The plugin cannot find the wherewasi repository that it came from. "
    "Add the marketplace again, without --sparse, or install wherewasi yourself."
)


def main(data: Path, arguments: list[str]) -> NoReturn:
    repository = source.find()
    if repository and (repository / ".venv/.set-up").exists():  # a clone in which `make` has run
        _become(_command(data, repository / ".venv", arguments))
    wanted = repository and environments.folder_for(data, repository)
    usable = environments.take(data, wanted)
    log = data / environments.LOG
    if repository and not usable and arguments[:1] == ["mcp"]:
        StandIn(partial(_when_built, data, repository, arguments), log).serve()
    if repository and not (usable == wanted and environments.every(data) == [wanted]):
        environments.start_building(data, repository)
    if usable:
        _become(_command(data, usable, arguments))
    sys.exit(f"wherewasi is still being installed. Its progress is in {log}." if repository else _NO_SOURCE)


def _when_built(data: Path, repository: Path, arguments: list[str]) -> list[str] | None:
    environments.start_building(data, repository).wait()
    built = environments.take(data, environments.folder_for(data, repository))
    return _command(data, built, arguments) if built else None


def _command(data: Path, environment: Path, arguments: list[str]) -> list[str]:
    """Also note the environment for the hooks, which have no time to look for it."""
    python = environments.python_in(environment)
    with suppress(OSError):
        data.mkdir(parents=True, exist_ok=True)
        (data / "python").write_bytes(os.fsencode(python.as_posix()) + b"\n")
    return [str(python), "-I", "-m", "wherewasi", *arguments]


def _become(command: list[str]) -> NoReturn:
    if sys.platform == "win32":  # where exec ends this process, and the client would take that for the end
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    try:
        main(Path(sys.argv[1]).absolute(), sys.argv[2:])
    except OSError as error:
        sys.exit(f"The plugin cannot run its copy of wherewasi: {error}. Install wherewasi yourself.")

"""Running the command line: in this process, which is quick, or as a real one."""

import json
import subprocess
import sysconfig
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import pytest

from tests.support.replies import assert_as_declared, command_schema
from tests.support.repos import Repo
from wherewasi.cli.main import run, wherewasi

PROGRAM = str(Path(sysconfig.get_path("scripts"), "wherewasi"))
PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Outcome:
    status: int
    out: str
    err: str


@dataclass(frozen=True)
class Cli:
    output: pytest.CaptureFixture[str]

    def run(self, where: Repo | Path, *arguments: str | Path) -> Outcome:
        folder = where.path if isinstance(where, Repo) else where
        status = run(["-C", str(folder), *map(str, arguments)])
        return Outcome(status, *self.output.readouterr())

    def text(self, where: Repo | Path, *arguments: str | Path) -> str:
        outcome = self.run(where, *arguments)
        assert outcome.status == 0, outcome
        return outcome.out

    def json(self, where: Repo | Path, *arguments: str | Path) -> Any:
        reply = json.loads(self.text(where, *arguments, "--json"))
        assert_as_declared(reply, command_schema(command_named(arguments)))
        return reply

    def error(self, where: Repo | Path, *arguments: str | Path, status: int = 1) -> dict[str, str]:
        """Also checks that the failure was foreseen, and has a cause and a remedy."""
        outcome = self.run(where, *arguments, "--json")
        assert outcome.status == status, outcome
        error: dict[str, str] = json.loads(outcome.out)["error"]
        assert error.keys() == {"code", "message", "hint"}
        assert all(error.values())
        assert error["code"] != "failed", error
        return error


def command_named(arguments: Sequence[str | Path]) -> click.Command:
    wherewasi.every_command()
    command = wherewasi
    for word in arguments:
        command = getattr(command, "commands", {}).get(word, command)
    return command


def spawn(folder: Path, *arguments: str, **options: Any) -> Outcome:
    options = options if "input" in options else {"stdin": subprocess.DEVNULL} | options
    done = subprocess.run(
        [PROGRAM, *arguments], cwd=folder, capture_output=True, timeout=PATIENCE_SECONDS, **options
    )
    return Outcome(done.returncode, done.stdout.decode(), done.stderr.decode())

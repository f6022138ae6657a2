"""What every command shares: its folder, its engine, and whether it answers in JSON or in words."""

import json
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.model.errors import NotFoundError
from wherewasi.model.text import printable
from wherewasi.model.wire import valid_json
from wherewasi.system.home import Home

if TYPE_CHECKING:
    from wherewasi.engine import Engine


@dataclass
class Invocation:
    as_json: bool = False
    named_folder: Path | None = None

    @property
    def folder(self) -> Path:
        try:
            return _expanded(self.named_folder).absolute()
        except FileNotFoundError as error:
            raise NotFoundError(
                "The current folder has been deleted.", "Change to another, or name one with `-C PATH`."
            ) from error

    def path(self, given: Path | None) -> Path:
        """An argument, as seen from the command's folder."""
        return self.folder / _expanded(given)

    @cached_property
    def home(self) -> Home:
        return Home.from_environment()

    @cached_property
    def engine(self) -> "Engine":
        from wherewasi.engine import Engine

        engine = Engine(self.home)
        if click.get_current_context().command.name != "doctor":
            for problem in engine.settings.problems:
                warn(f"{problem.message} {problem.hint}")
        return engine

    @property
    def may_ask(self) -> bool:
        return not self.as_json and sys.stdin.isatty() and sys.stdout.isatty()

    def confirm(self, question: str, yes: bool) -> None:
        """A no ends the command. Without a terminal it goes on."""
        if not yes and self.may_ask:
            click.confirm(printable(question), abort=True)

    def answer(self, value: object, words: str | Callable[[], None]) -> None:
        if self.as_json:
            print_json(value)
        elif callable(words):
            words()
        else:
            click.echo(printable(words))

    def close(self) -> None:
        if "engine" in vars(self):
            self.engine.close()


def names_a_folder(given: str) -> bool:
    """By its last slash, which a `Path` drops."""
    return os.path.basename(given) in ("", os.curdir)  # noqa: PTH119


def _expanded(path: Path | None) -> Path:
    return Path(os.path.expanduser(path or ""))  # noqa: PTH111 - pathlib's fails on a name such as `~draft`


def _set_json(context: click.Context, _: click.Parameter, given: bool) -> None:
    context.ensure_object(Invocation).as_json |= given


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_set_json, help="Print one JSON value."
)
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")


def warn(text: str) -> None:
    click.echo(f"{click.style('Warning:', fg='yellow')} {printable(text)}", err=True)


def print_json(value: object) -> None:
    click.echo(json.dumps(valid_json(value), indent=2))

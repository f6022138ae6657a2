"""What every command shares: its folder, its engine, and whether it answers in JSON or in words."""

import json
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Never, TypeVar

import click

from wherewasi.model.errors import NotFoundError, WherewasiError
from wherewasi.model.json_output import valid_json
from wherewasi.model.text import printable
from wherewasi.system.home import Home

if TYPE_CHECKING:
    from wherewasi.engine import Engine


_Reply = TypeVar("_Reply", contravariant=True)


@dataclass
class Invocation(Generic[_Reply]):
    """One run of a command. A command declares its JSON by annotating this as `"Invocation[ItsReply]"`.

    mypy holds `answer` to that type, and the reference and the pinned names are made from it.
    """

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
        """Return a path argument as seen from the command's folder."""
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
        """Ask before going on. A no ends the command, and without a terminal nothing is asked."""
        if not yes and self.may_ask:
            click.confirm(printable(question), abort=True)

    def answer(self, reply: _Reply, words: str | Callable[[], None], indent: int | None = 2) -> None:
        if self.as_json:
            print_json(reply, indent)
        elif callable(words):
            words()
        else:
            click.echo(printable(words))

    def close(self) -> None:
        if "engine" in vars(self):
            with self.engine:
                if self.engine.has_upgraded_store:
                    self._finish_upgrade()

    def _finish_upgrade(self) -> None:
        """Convert an older journal's diffs, after the answer. If this is stopped, the worker goes on."""
        from wherewasi.cli.output.progress import progress_bar
        from wherewasi.search.reindex import split_and_index

        with progress_bar() as progress, suppress(WherewasiError):
            split_and_index(self.engine, progress)


AnyInvocation = Invocation[Never]
"""For code that takes the invocation of any command, and sends no reply."""


def names_a_folder(given: str) -> bool:
    """Tell a folder by its last slash, which a `Path` drops."""
    return os.path.basename(given) in ("", os.curdir)  # noqa: PTH119


def _expanded(path: Path | None) -> Path:
    return Path(os.path.expanduser(path or ""))  # noqa: PTH111 - pathlib's fails on a name such as `~draft`


def _set_json(context: click.Context, _: click.Parameter, given: bool) -> None:
    context.ensure_object(Invocation).as_json |= given


json_option = click.option(
    "--json", is_flag=True, expose_value=False, callback=_set_json, help="Print one JSON value."
)
yes_option = click.option("-y", "--yes", is_flag=True, help="Do not ask.")


def with_json(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the --json option, and pass it the invocation."""
    return json_option(click.pass_obj(command))


def run_by_default(command: click.Command, **arguments: Any) -> None:
    """Run `command` if the group was called without one."""
    if (context := click.get_current_context()).invoked_subcommand is None:
        context.invoke(command, **arguments)


def warn(text: str) -> None:
    click.echo(f"{click.style('Warning:', fg='yellow')} {printable(text)}", err=True)


def print_json(value: object, indent: int | None = 2) -> None:
    click.echo(json.dumps(valid_json(value), indent=indent))

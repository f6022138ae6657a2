"""The `wherewasi` command, and the one place where a failure becomes a message and an exit status."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from wherewasi import __version__
from wherewasi.cli import (
    back,
    capture,
    card,
    desktop,
    doctor,
    hooks,
    log,
    projects,
    recover,
    standup,
    threads,
    watch,
)
from wherewasi.cli.command_list import Overview, help_all_option
from wherewasi.cli.invocation import AnyInvocation, Invocation, print_json, run_by_default, with_json
from wherewasi.model.errors import WherewasiError
from wherewasi.model.text import printable
from wherewasi.system import locales
from wherewasi.system.garbage import collecting_seldom
from wherewasi.system.home import HOME_VARIABLE

if TYPE_CHECKING:
    from wherewasi.model.cards import Card
    from wherewasi.model.threads import ThreadList

_DAILY = (capture, card, threads, back, recover, standup, log, projects, doctor, watch, hooks, desktop)
"""The other commands are in `registry`, which is imported only for them."""
_INTERRUPTED = 130


def _name_home(_context: click.Context, _option: click.Parameter, folder: str | None) -> None:
    """For Windows' login entry and shortcut, which cannot set a variable."""
    if folder:
        os.environ[HOME_VARIABLE] = folder


@click.group(
    cls=Overview,
    commands=[command for module in _DAILY for command in module.COMMANDS],
    invoke_without_command=True,
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.option(
    "-C", "folder", type=click.Path(path_type=Path), metavar="PATH", help="Act as if started in PATH."
)
@click.option("--home", hidden=True, expose_value=False, callback=_name_home)
@click.version_option(__version__, prog_name="wherewasi", message="%(prog)s %(version)s")
@help_all_option
@with_json
def wherewasi(invocation: "Invocation[Card | ThreadList]", folder: Path | None) -> None:
    """Save your train of thought, and get it back. With no command, this shows the resume card, or outside
    a repository, your threads.
    """
    invocation.named_folder = folder
    click.get_current_context().call_on_close(invocation.close)
    if click.get_current_context().invoked_subcommand is None:
        from wherewasi.git.repository import enclosing_root

        if invocation.folder.exists() and not enclosing_root(invocation.folder.resolve()):
            run_by_default(threads.threads)
        else:
            run_by_default(card.resume)


def main() -> NoReturn:
    locales.use_utf8_names()
    locales.prepare_output()
    with collecting_seldom():
        status = run(sys.argv[1:])
    sys.exit(status)


def run(arguments: list[str]) -> int:
    invocation: AnyInvocation = Invocation(as_json=arguments[-1:] == ["--json"] and "--" not in arguments)
    name = "wwi" if Path(sys.argv[0]).stem == "wwi" else "wherewasi"
    try:
        return wherewasi.main(arguments, prog_name=name, standalone_mode=False, obj=invocation) or 0
    except click.UsageError as error:
        from wherewasi.model.masking.mask import mask_secrets

        command = error.ctx.command_path if error.ctx else name
        cause = mask_secrets(error.format_message())  # it may repeat an argument, such as a database's URL
        _report(invocation, "invalid", cause, f"`{command} --help` shows how to use it.")
        return 2
    except WherewasiError as error:
        _report(invocation, error.code, error.message, error.hint)
    except click.Abort:
        click.echo(err=True)
        return _INTERRUPTED
    except Exception as error:
        if os.getenv("WHEREWASI_DEBUG"):
            raise
        hint = "Run `wherewasi doctor`. With WHEREWASI_DEBUG=1 the command shows where it failed."
        _report(
            invocation, "failed", f"Something unexpected went wrong: {type(error).__name__}: {error}", hint
        )
    return 1


def _report(invocation: AnyInvocation, code: str, message: str, hint: str) -> None:
    if invocation.as_json:
        print_json({"error": {"code": code, "message": message, "hint": hint}})
    else:
        click.echo(f"{click.style('Error:', fg='red', bold=True)} {printable(message)}", err=True)
        click.echo(printable(hint), err=True)

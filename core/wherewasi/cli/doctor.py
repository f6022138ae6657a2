"""`wherewasi doctor`."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, with_json

if TYPE_CHECKING:
    from wherewasi.cli import replies


@click.command()
@click.option(
    "--live",
    is_flag=True,
    help="Try focus, the hotkey, the card and Take me back. The report holds no title, path or note.",
)
@with_json
def doctor(invocation: "Invocation[replies.Checks]", live: bool) -> None:
    """Check each part, and say how to fix what is not working."""
    from wherewasi.cli.output.lists import print_checks
    from wherewasi.setup.doctor import run_checks
    from wherewasi.setup.live_check import LiveCheck

    if live:
        checks = list(LiveCheck(invocation.home, lambda step: click.echo(step, err=True)).run())
    else:
        checks = run_checks(invocation.engine, invocation.folder)
    invocation.answer({"checks": checks}, lambda: print_checks(checks))


COMMANDS = (doctor,)

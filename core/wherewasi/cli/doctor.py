"""`wherewasi doctor`."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, with_json

if TYPE_CHECKING:
    from wherewasi.cli import replies


@click.command()
@with_json
def doctor(invocation: "Invocation[replies.Checks]") -> None:
    """Check each part, and say how to fix what is not working."""
    from wherewasi.cli.output.lists import print_checks
    from wherewasi.setup.doctor import run_checks

    checks = run_checks(invocation.engine, invocation.folder)
    invocation.answer({"checks": checks}, lambda: print_checks(checks))


COMMANDS = (doctor,)

"""`wherewasi threads`."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, warn, with_json

if TYPE_CHECKING:
    from wherewasi.model.threads import ThreadList


@click.command(short_help="List the branches that you and your agents are working on.")
@click.option("--all", "with_folded", is_flag=True, help="Also print those untouched for two weeks.")
@with_json
def threads(invocation: "Invocation[ThreadList]", with_folded: bool) -> None:
    """List the branches that you are in the middle of, in every project. Those that need you come first."""
    from wherewasi.threads.read_clones import list_threads

    found = list_threads(invocation.engine)

    def print_words() -> None:
        from wherewasi.cli.output.threads import print_threads

        print_threads(found["threads"], invocation.engine.now(), with_folded)
        for sentence in found["unchecked"]:
            warn(sentence)

    invocation.answer(found, print_words)


COMMANDS = (threads,)

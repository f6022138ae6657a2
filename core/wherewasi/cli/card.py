"""`wherewasi resume`."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.completion import branch_option
from wherewasi.cli.invocation import Invocation, with_json

if TYPE_CHECKING:
    from wherewasi.model.cards import Card


@click.command()
@branch_option
@with_json
def resume(invocation: "Invocation[Card]", branch: str | None) -> None:
    """Show the resume card."""
    from wherewasi.card.load import fresh_card

    card = fresh_card(invocation.engine, invocation.folder, branch)

    def print_words() -> None:
        from wherewasi.cli.output.card import print_card

        print_card(card)

    invocation.answer(card, print_words)


COMMANDS = (resume,)

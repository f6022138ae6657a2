"""`wherewasi setup`: the editor plugins and the shell integration."""

import click


@click.group()
def setup() -> None:
    """Install an editor's plugin, or the shell integration."""


COMMANDS: tuple[click.Command, ...] = (setup,)

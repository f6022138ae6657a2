"""`wherewasi setup`: the editor plugins and the shell integration."""

import click

COMMANDS: tuple[click.Command, ...] = ()

"""`wherewasi standup`."""

import click

COMMANDS: tuple[click.Command, ...] = ()

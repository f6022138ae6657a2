"""Finding a command, and listing them so that a newcomer sees only the daily ones."""

from collections.abc import Mapping
from importlib import import_module

import click

DAILY = "tray watch capture resume threads back recover search standup doctor".split()
TOPICS = {
    "Start here": "tray watch capture resume search",
    "Leaving and coming back": "threads switch back done recover standup",
    "What changed": "compare base explore findings pin unpin offline",
    "Your journal": "remember ask log show history restore forget projects",
    "Windows": "prompt card find pause settings welcome demo",
    "Coding agents": "mcp briefing code",
    "Other machines, and teams": "hub sync team ticket serve pair tokens",
    "Setting up": "setup doctor hooks unwatch calendar embeddings keys completion uninstall",
    "Keeping the journal": "backup repair export import thin reindex",
}
_OFTEN_USED_MODULES = ("search", "agents", "entries")
_LISTS_ALL = "lists all commands"


class Overview(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.commands:
            self._load_until(cmd_name)
        return self.commands.get(cmd_name) or self.every_command().get(cmd_name)

    def _load_until(self, wanted: str) -> None:
        """Look among the commands that are used most, which then need not import all the others."""
        for name in _OFTEN_USED_MODULES:
            for command in import_module(f"wherewasi.cli.{name}").COMMANDS:
                self.add_command(command)
            if wanted in self.commands:
                return

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self.every_command())

    def every_command(self) -> Mapping[str, click.Command]:
        from wherewasi.cli.registry import COMMANDS

        for command in COMMANDS:
            self.add_command(command)
        return self.commands

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        if ctx.meta.get(_LISTS_ALL):
            width = max(map(len, self.every_command()))
            for topic, names in TOPICS.items():
                self._write_section(formatter, topic, names.split(), width)
        else:
            self._write_section(formatter, "Commands", DAILY, width=0)
            formatter.write_paragraph()
            formatter.write_text(
                f"`{ctx.command_path} --help-all` lists the rest: agents, teams, setup and more."
            )

    def _write_section(
        self, formatter: click.HelpFormatter, title: str, names: list[str], width: int
    ) -> None:
        commands = self.every_command()
        with formatter.section(title):
            formatter.write_dl(
                [(name.ljust(width), commands[name].get_short_help_str(formatter.width)) for name in names]
            )


def _show_all(context: click.Context, _option: click.Parameter, given: bool) -> None:
    if given and not context.resilient_parsing:
        context.meta[_LISTS_ALL] = True
        click.echo(context.get_help())
        context.exit()


help_all_option = click.option(
    "--help-all", is_flag=True, is_eager=True, hidden=True, expose_value=False, callback=_show_all
)

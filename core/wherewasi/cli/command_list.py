"""Finding a command, and listing them so that a newcomer sees first the five that matter."""

from collections.abc import Mapping

import click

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


class Overview(click.Group):
    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return self.commands.get(cmd_name) or self.every_command().get(cmd_name)

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(self.every_command())

    def every_command(self) -> Mapping[str, click.Command]:
        from wherewasi.cli.registry import COMMANDS

        for command in COMMANDS:
            self.add_command(command)
        return self.commands

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self.every_command()))
        for topic, names in TOPICS.items():
            with formatter.section(topic):
                formatter.write_dl(
                    [
                        (name.ljust(width), self.commands[name].get_short_help_str(formatter.width))
                        for name in names.split()
                    ]
                )

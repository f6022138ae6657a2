"""All but the daily commands, which start sooner and hold less memory without these."""

import click

from wherewasi.cli import (
    agents,
    backups,
    branch,
    calendar,
    code_index,
    completion,
    embeddings,
    entries,
    explore,
    hub,
    keys,
    search,
    serve,
    setup,
    setup_agents,
    sync,
    team,
    team_checkpoints,
    team_members,
    thin,
    ticket,
    tokens,
    transfer,
    uninstall,
)

_GROUPS = (
    branch,
    calendar,
    sync,
    thin,
    tokens,
    explore,
    search,
    serve,
    hub,
    team,
    ticket,
    entries,
    agents,
    code_index,
    transfer,
    backups,
    uninstall,
    setup,
    embeddings,
    keys,
    completion,
)
COMMANDS: list[click.Command] = [command for module in _GROUPS for command in module.COMMANDS]

for _command in setup_agents.SETUP_COMMANDS:
    setup.setup.add_command(_command)
for _command in (*team_checkpoints.TEAM_COMMANDS, *team_members.TEAM_COMMANDS):
    team.team.add_command(_command)

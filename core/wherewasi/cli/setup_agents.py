"""`wherewasi setup claude`, `cursor`, `vscode-mcp` and `codex`."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from wherewasi.cli.agents import TOOL_CHOICES, tool_names
from wherewasi.cli.invocation import AnyInvocation, Invocation, with_json
from wherewasi.model.errors import NotFoundError

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.setup.agent_clients.server_entry import FileChange


Tools = list[str] | None


def _client_command(function: Callable[..., None]) -> click.Command:
    tools_help = f"Choose from {', '.join(TOOL_CHOICES)}, with commas. Without this, an earlier choice stays."
    function = with_json(function)
    function = click.option("--remove", is_flag=True, help="Undo this setup.")(function)
    function = click.option("--tools", metavar="GROUPS", callback=tool_names, help=tools_help)(function)
    return click.command()(function)


@_client_command
def claude(invocation: "Invocation[replies.AgentSetup]", tools: Tools, remove: bool) -> None:
    """Add the MCP server and hooks to Claude Code.

    The Claude Code plugin does the same and adds commands, so use only one of the two.
    """
    invocation.answer(*_server(invocation, "claude", tools, remove))


@_client_command
@click.option("--no-rule", is_flag=True, help="Do not add or remove the rule file in this repository.")
def cursor(invocation: "Invocation[replies.CursorSetup]", tools: Tools, remove: bool, no_rule: bool) -> None:
    """Add the MCP server, hooks and a rule to Cursor.

    The server is for every project. The rule says when to save, and is written in the repository that you
    run this in, as .cursor/rules/wherewasi.mdc.
    """
    root = None if no_rule else _repository_root(invocation.folder)
    reply, words = _server(invocation, "cursor", tools, remove)
    rule, more = (None, []) if no_rule else _rule(invocation, root, remove)
    invocation.answer({**reply, "rule": rule}, "\n".join([words, *more]))


@_client_command
def vscode_mcp(invocation: "Invocation[replies.AgentSetup]", tools: Tools, remove: bool) -> None:
    """Add the MCP server to VS Code's agents."""
    invocation.answer(*_server(invocation, "vscode-mcp", tools, remove))


@_client_command
def codex(invocation: "Invocation[replies.AgentSetup]", tools: Tools, remove: bool) -> None:
    """Add the MCP server and hooks to Codex."""
    invocation.answer(*_server(invocation, "codex", tools, remove))


def _server(
    invocation: AnyInvocation, name: str, tools: Tools, remove: bool
) -> tuple["replies.AgentSetup", str]:
    from wherewasi.setup.agent_clients import server_entry
    from wherewasi.setup.agent_clients.catalog import CLIENTS

    client = CLIENTS[name]
    if remove:
        changes = server_entry.remove(client)
        done, same = "Removed the server from {}.", "{} does not have the server."
    else:
        changes = server_entry.add(client, invocation.home, tools)
        done, same = f"Added the server to {{}}. Restart {client.label}.", "{} has the server already."
    lines = [(done if each.changed else same).format(each.file) for each in changes]
    hooks, more = _hooks(invocation, name, remove)
    return {"client": client.label, "files": changes, "hooks": hooks}, "\n".join([*lines, *more])


def _hooks(invocation: AnyInvocation, name: str, remove: bool) -> tuple["FileChange | None", list[str]]:
    from wherewasi.agents.hooks.events import CODEX, KINDS
    from wherewasi.setup.agent_clients import hook_entries

    if name not in KINDS:
        return None, []
    if remove:
        change = hook_entries.remove(name)
        return change, [f"Removed the hooks from {change.file}."] if change.changed else []
    change = hook_entries.add(name, invocation.home)
    lines = [f"Added hooks to {change.file}." if change.changed else f"{change.file} has the hooks already."]
    if name == CODEX and change.changed:
        lines.append("Codex runs them only once you have trusted them: type /hooks there.")
    return change, [*lines, hook_entries.RECORDED]


def _rule(
    invocation: AnyInvocation, root: Path | None, remove: bool
) -> tuple["FileChange | None", list[str]]:
    from wherewasi.setup.agent_clients import cursor_rules

    home = invocation.home
    rule = None if root is None else (cursor_rules.remove if remove else cursor_rules.add)(home, root)
    if remove:
        lines = [f"Removed {rule.file}."] if rule and rule.changed else []
        lines += [f"{file} stays. Run this there too." for file in cursor_rules.written(home).values()]
    elif rule is None:
        lines = ["Cursor reads rules from each project. Run this in a repository to add the rule there."]
    elif rule.changed:
        lines = [f"Wrote the rule in this repository, as {rule.file}. Commit it, or have git ignore it."]
    else:
        lines = [f"{rule.file} is there already, and was left as it is."]
    return rule, lines


def _repository_root(folder: Path) -> Path | None:
    from wherewasi.git.repository import Repository

    try:
        return Repository.at(folder).root
    except NotFoundError:
        return None


SETUP_COMMANDS = (claude, cursor, vscode_mcp, codex)

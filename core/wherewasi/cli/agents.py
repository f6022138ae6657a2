"""Commands for coding agents: the MCP server and the briefing."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import AnyInvocation, Invocation, with_json
from wherewasi.mcp.groups import DEFAULT_GROUPS, GROUPS
from wherewasi.model import limits

if TYPE_CHECKING:
    from wherewasi.agents.briefing_replies import BriefingReply

_PROJECT_VARIABLES = ("WHEREWASI_PROJECT", "CLAUDE_PROJECT_DIR")
_SETS = {"default": DEFAULT_GROUPS, "all": GROUPS}
TOOL_CHOICES = (*GROUPS, *_SETS)


def tool_names(_context: click.Context, _option: click.Parameter, given: str | None) -> list[str] | None:
    if given is None:
        return None
    names = given.replace(",", " ").split()
    if not names or set(names) - set(TOOL_CHOICES):
        raise click.BadParameter(f"Choose from {', '.join(TOOL_CHOICES)}.")
    return names


@contextmanager
def _schemas_deferred() -> Iterator[None]:
    """The SDK defines hundreds of models, and to build those we never use takes a sixth of the start."""
    from pydantic import BaseModel

    BaseModel.model_config["defer_build"] = True
    yield
    del BaseModel.model_config["defer_build"]


@click.command(short_help="Serve coding agents over MCP.")
@click.option(
    "--tools",
    default="default",
    envvar="WHEREWASI_TOOLS",
    metavar="GROUPS",
    callback=tool_names,
    help=f"Choose from {', '.join(GROUPS)}, default and all, with commas. "
    "The default leaves out code and team.",
)
@click.pass_obj
def mcp(invocation: AnyInvocation, tools: list[str]) -> None:
    """Serve MCP on standard input and output, until the client closes them.

    A call names its project. One that does not gets the folder of -C, WHEREWASI_PROJECT or
    CLAUDE_PROJECT_DIR, and is otherwise refused.
    """
    with _schemas_deferred():
        from wherewasi.mcp.server import Service

    # A client that does not know a placeholder passes it on as it stands.
    named = (value for name in _PROJECT_VARIABLES if (value := os.getenv(name)) and "${" not in value)
    default = str(invocation.folder) if invocation.named_folder else next(named, None)
    groups = dict.fromkeys(group for name in tools for group in _SETS.get(name, (name,)))
    Service(invocation.home, tuple(groups), default).serve()


@click.command(short_help="Print what an agent is told as it starts.")
@click.option("--scope", help="Prefer sessions that mention this.")
@click.option("--since", metavar="TIME", help="Show only what agents recorded since this time or session.")
@click.option(
    "--max-tokens",
    type=int,
    default=limits.BRIEFING_TOKENS,
    show_default=True,
    help="The size limit, in estimated tokens.",
)
@with_json
def briefing(
    invocation: "Invocation[BriefingReply]", scope: str | None, since: str | None, max_tokens: int
) -> None:
    """Print the briefing: your card, and the agents' decisions, open items and next steps."""
    from wherewasi.agents.briefing import BriefingRequest, brief
    from wherewasi.cli.output.briefing import briefing_text
    from wherewasi.projects.from_name import resolve_folder

    engine = invocation.engine
    reply = brief(
        engine, resolve_folder(engine, invocation.folder), BriefingRequest(scope, since, max_tokens)
    )
    invocation.answer(reply, briefing_text(reply))


COMMANDS = (mcp, briefing)

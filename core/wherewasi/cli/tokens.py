"""Commands for the HTTP server's tokens."""

from typing import TYPE_CHECKING

import click

from wherewasi.cli.invocation import Invocation, run_by_default, with_json
from wherewasi.model.json_output import Extended
from wherewasi.model.text import ago, one_line

if TYPE_CHECKING:
    from wherewasi.cli import replies
    from wherewasi.setup.tokens import Token


read_only_option = click.option(
    "--read-only", is_flag=True, help="Allow reading the journal, and no changes."
)


@click.group(invoke_without_command=True)
@with_json
def tokens(invocation: "Invocation[replies.Tokens]") -> None:
    """Make, list and revoke the HTTP server's tokens."""
    run_by_default(list_tokens)


@tokens.command("add")
@click.argument("name")
@read_only_option
@with_json
def add_token(invocation: "Invocation[Extended[Token, replies.Secret]]", name: str, read_only: bool) -> None:
    """Make a token, and print it this once."""
    from wherewasi.setup import tokens

    token, secret = tokens.add(invocation.engine, name, read_only)
    invocation.answer(Extended(token, {"token": secret}), secret)


@tokens.command("list")
@with_json
def list_tokens(invocation: "Invocation[replies.Tokens]") -> None:
    """List the tokens, and the paired phones among them."""
    from wherewasi.setup import tokens

    found, now = tokens.listed(invocation.engine), invocation.engine.now()
    lines = [
        f"{it.id}  {'read-only' if it.read_only else 'full':9}  {ago(now - it.created_at):10}  "
        f"{one_line(it.name)}"
        for it in found
    ]
    words = "\n".join(lines) or "No tokens. `wherewasi tokens add NAME` makes one."
    invocation.answer({"tokens": found}, words)


@tokens.command("revoke")
@click.argument("wanted", metavar="NAME_OR_ID")
@with_json
def revoke_token(invocation: "Invocation[Token]", wanted: str) -> None:
    """Revoke a token. A running server refuses it from the next request on."""
    from wherewasi.setup import tokens

    token = tokens.revoke(invocation.engine, wanted)
    invocation.answer(token, f"Revoked {one_line(token.name)}.")


COMMANDS = (tokens,)

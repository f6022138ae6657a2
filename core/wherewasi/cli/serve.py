"""Commands for the HTTP server: serve, its tokens, and pairing a phone."""

import json
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from wherewasi.cli.invocation import Invocation, json_option, warn
from wherewasi.cli.server_options import listening_options, with_options
from wherewasi.model import limits
from wherewasi.model.json_output import iso_time
from wherewasi.model.text import ago, duration, one_line

if TYPE_CHECKING:
    from wherewasi.api.server import Server

_READ_ONLY = click.option("--read-only", is_flag=True, help="It can read the journal, and change nothing.")


@click.command(short_help="Serve the journal over HTTP, to scripts and to a phone.")
@listening_options(port=8002)
@click.option(
    "--allow-host", "allow_hosts", multiple=True, metavar="NAME", help="A proxy's name. Repeatable."
)
@click.option("--no-token", is_flag=True, help="For br8n's old clients. Loopback only.")
@click.option("--until-eof", is_flag=True, hidden=True)
@json_option
@click.pass_obj
def serve(invocation: Invocation, /, no_token: bool, until_eof: bool, **given: Any) -> None:
    """Serve the journal until stopped. What is not given here comes from [serve] in the settings."""
    from wherewasi.api.server import opened
    from wherewasi.config.settings import ServeSettings

    usual = invocation.engine.settings.serve
    wanted = with_options(ServeSettings(port=usual.port) if no_token else usual, **given)
    with opened(invocation.engine, wanted, needs_token=not no_token) as server:
        if until_eof:
            _when_input_ends(server.listener.stop)
        if no_token:
            warn("Every program and user on this machine can read and change the journal.")
        click.echo(
            json.dumps({"url": server.url, "token": server.token})
            if invocation.as_json
            else _greeting(server)
        )
        server.listener.serve()


def _when_input_ends(stop: Callable[[], None]) -> None:
    """The tray's server must not outlive a tray that was killed."""
    from wherewasi.system.children import take_standard_input

    def wait() -> None:
        with taken:
            taken.read()
        stop()

    taken = take_standard_input()
    threading.Thread(target=wait, daemon=True).start()


def _greeting(server: "Server") -> str:
    lines = [
        f"Serving at {server.url} until Ctrl+C.",
        f"Token, for this run only: {server.token}",
        "`wherewasi tokens add NAME` makes one that lasts, and `wherewasi pair` lets a phone in.",
    ]
    if server.fingerprint:
        lines.append(f"The certificate is self-signed. Its SHA-256 fingerprint is\n{server.fingerprint}")
    return "\n".join(lines)


@click.command(short_help="Show a QR code that lets a phone in.")
@_READ_ONLY
@click.option("--url", metavar="URL", help="Where the phone finds the server, if that is through a proxy.")
@json_option
@click.pass_obj
def pair(invocation: Invocation, read_only: bool, url: str | None) -> None:
    """Show a QR code that lets one phone into the running server."""
    from wherewasi.setup.pair_phone import start_pairing

    if url and not url.startswith(("http://", "https://")):
        raise click.UsageError("--url must start with https:// or http://.")
    pairing = start_pairing(invocation.engine, read_only, url)

    def draw() -> None:
        _print_code(pairing.link)
        click.echo(f"{one_line(pairing.link)}\nIt works once, within {duration(limits.PAIRING_SECONDS)}.")

    invocation.answer({"link": pairing.link, "expires_at": iso_time(pairing.expires_at)}, draw)
    if not pairing.is_reachable:
        warn("Only this machine can open that link. For a phone, serve with --host 0.0.0.0.")


def _print_code(link: str) -> None:
    """In its own colours, since a camera may not read it inverted."""
    import io

    import segno

    if sys.stdout.isatty():
        segno.make_qr(link).terminal(drawn := io.StringIO(), compact=True)
        for line in drawn.getvalue().splitlines():
            click.secho(line, fg="bright_white", bg="black")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def tokens(context: click.Context) -> None:
    """Make, list and revoke the HTTP server's tokens."""
    if context.invoked_subcommand is None:
        context.invoke(list_tokens)


@tokens.command("add")
@click.argument("name")
@_READ_ONLY
@json_option
@click.pass_obj
def add_token(invocation: Invocation, name: str, read_only: bool) -> None:
    """Make a token, and print it this once."""
    from wherewasi.setup import tokens

    token, secret = tokens.add(invocation.engine, name, read_only)
    invocation.answer(token.shape() | {"token": secret}, secret)


@tokens.command("list")
@json_option
@click.pass_obj
def list_tokens(invocation: Invocation) -> None:
    """List the tokens, and the paired phones among them."""
    from wherewasi.setup import tokens

    found, now = tokens.listed(invocation.engine), invocation.engine.now()
    lines = [
        f"{it.id}  {'read-only' if it.read_only else 'full':9}  {ago(now - it.created_at):10}  "
        f"{one_line(it.name)}"
        for it in found
    ]
    words = "\n".join(lines) or "No tokens. `wherewasi tokens add NAME` makes one."
    invocation.answer({"tokens": [each.shape() for each in found]}, words)


@tokens.command("revoke")
@click.argument("wanted", metavar="NAME_OR_ID")
@json_option
@click.pass_obj
def revoke_token(invocation: Invocation, wanted: str) -> None:
    """End a token. A running server refuses it from the next request on."""
    from wherewasi.setup import tokens

    token = tokens.revoke(invocation.engine, wanted)
    invocation.answer(token.shape(), f"Revoked {one_line(token.name)}.")


COMMANDS = (serve, pair, tokens)

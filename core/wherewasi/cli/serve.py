"""Commands for the HTTP server: serve, and pair for a phone."""

import io
import sys
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from wherewasi.cli.invocation import Invocation, warn, with_json
from wherewasi.cli.server_options import listening_options, with_options
from wherewasi.cli.tokens import read_only_option
from wherewasi.model import limits
from wherewasi.model.json_output import iso_time
from wherewasi.model.text import duration, one_line

if TYPE_CHECKING:
    from wherewasi.api.server import Server
    from wherewasi.cli import replies


@click.command(short_help="Serve the journal over HTTP, to scripts and to a phone.")
@listening_options(port=8002)
@click.option(
    "--allow-host",
    "allow_hosts",
    multiple=True,
    metavar="NAME",
    help="Also answer to this host name, such as a proxy's. It may be repeated.",
)
@click.option(
    "--no-token",
    is_flag=True,
    help="Ask for no token, as br8n's clients expect. This works only on loopback.",
)
@click.option("--until-eof", is_flag=True, hidden=True)
@with_json
def serve(
    invocation: "Invocation[replies.Serving]", /, no_token: bool, until_eof: bool, **given: Any
) -> None:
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
        invocation.answer({"url": server.url, "token": server.token}, _greeting(server), indent=None)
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
@read_only_option
@click.option("--url", metavar="URL", help="Where the phone finds the server, if that is through a proxy.")
@with_json
def pair(invocation: "Invocation[replies.Pairing]", read_only: bool, url: str | None) -> None:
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
    import segno

    if sys.stdout.isatty():
        segno.make_qr(link).terminal(drawn := io.StringIO(), compact=True)
        for line in drawn.getvalue().splitlines():
            click.secho(line, fg="bright_white", bg="black")


COMMANDS = (serve, pair)

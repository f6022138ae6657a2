"""The options of a command that serves HTTP."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from msgspec.structs import replace

from wherewasi.cli.arguments import combined

if TYPE_CHECKING:
    from wherewasi.config.settings import ServeSettings

_Command = TypeVar("_Command", bound=Callable[..., None])
_FILE = click.Path(exists=True, dir_okay=False, path_type=Path)


def listening_options(port: int) -> Callable[[_Command], _Command]:
    return combined(
        click.option(
            "--host", metavar="ADDRESS", help="Listen here instead of on loopback. 0.0.0.0 is every network."
        ),
        click.option(
            "--port",
            type=click.IntRange(0, 65535),
            metavar="N",
            help=f"Listen on this port. The default is {port}, and 0 picks a free one.",
        ),
        click.option(
            "--tls-cert",
            type=_FILE,
            help="The certificate. Without one, a self-signed one is made for any address but loopback.",
        ),
        click.option(
            "--tls-key", type=_FILE, help="The private key, if it is not in the certificate's file."
        ),
        click.option("--no-tls", is_flag=True, help="Serve plain HTTP, as on a tailnet or behind a proxy."),
    )


def with_options(usual: "ServeSettings", no_tls: bool, **given: Any) -> "ServeSettings":
    if no_tls and given["tls_cert"]:
        raise click.UsageError("Give --tls-cert or --no-tls, not both.")
    if given["tls_cert"]:
        usual = replace(usual, tls=True, tls_key="")
    changes: dict[str, Any] = {
        name: str(value.absolute()) if isinstance(value, Path) else value
        for name, value in given.items()
        if value not in (None, ())
    }
    return replace(usual, tls=usual.tls and not no_tls, **changes)

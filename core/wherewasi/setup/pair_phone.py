"""The link that lets a phone in, once."""

from urllib.parse import urlsplit

from msgspec import Struct

from wherewasi.engine import Engine
from wherewasi.model.errors import UnavailableError
from wherewasi.model.hosts import is_loopback
from wherewasi.setup import tokens


class Pairing(Struct, frozen=True):
    code_id: str
    link: str
    expires_at: float

    @property
    def is_reachable(self) -> bool:
        """From another machine."""
        return not is_loopback(urlsplit(self.link).hostname or "")


def running_servers(engine: Engine) -> list[str]:
    """Their addresses, with the one that is best for a phone first."""
    urls = [each.server for each in reversed(tokens.listed(engine)) if each.server]
    return sorted(urls, key=lambda url: is_loopback(urlsplit(url).hostname or ""))


def start_pairing(engine: Engine, read_only: bool = False, url: str | None = None) -> Pairing:
    """`url` is where the phone finds the server, if that is through a proxy."""
    if not (servers := running_servers(engine)):
        raise UnavailableError(
            "No server is running.", "Start one with `wherewasi serve --host 0.0.0.0`, or from the tray."
        )
    code, secret = tokens.add_pairing_code(engine, read_only)
    # A browser sends no fragment to any server, so the code is in no log.
    return Pairing(code.id, f"{(url or servers[0]).rstrip('/')}/#pair={secret}", code.expires_at or 0)
